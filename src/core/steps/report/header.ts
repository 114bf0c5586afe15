// What the evaluation report says first: the three figures that a grower asks for.
import type {Evaluation} from '../../base/documents/evaluation.js'
import {sum} from '../../base/statistics.js'
import {counted} from '../../base/wording.js'
import * as wording from '../../vision/metrics/wording.js'
import {html, htmlTable, type Markup, wideCard} from './html.js'

function percent(part: number, whole: number, signDisplay?: 'exceptZero'): string {
  return whole > 0 ? (part / whole).toLocaleString('en', {style: 'percent', signDisplay}) : '-'
}

function headline(name: string, value: string, detail: string): Markup {
  return html`<div class="headline">${name}<b>${value}</b><small>${detail}</small></div>`
}

/** As in precision and recall, a fruit found as the wrong class is both missed and a false alarm. */
function leadingFigures({classes, confusion}: Evaluation): Markup[] {
  const targets = sum(classes.map(({boxes}) => boxes))
  const predicted = sum(classes.map(({counting}) => counting.predicted))
  const found = sum(classes.map((_, index) => confusion[index][index]))
  const misnamed = targets - found - sum(classes.map((_, index) => confusion[index][classes.length]))
  const aside = misnamed > 0 ? `, including ${misnamed} given the wrong class` : ''
  return [
    headline('Missed fruit', percent(targets - found, targets), `${targets - found} of ${targets} labelled${aside}`),
    headline(
      'False alarms',
      percent(predicted - found, predicted),
      `${predicted - found} of the model's ${counted(predicted, 'box', 'boxes')}${aside}`,
    ),
    headline(
      'Counting error',
      percent(predicted - targets, targets, 'exceptZero'),
      `${predicted} counted where there are ${targets}`,
    ),
  ]
}

function errorsCard({classes, confusion}: Evaluation): Markup {
  const rows = classes.map(({name, boxes, counting: {predicted, meanAbsoluteError}}, index) => {
    const found = confusion[index][index]
    const error = percent(predicted - boxes, boxes, 'exceptZero')
    return [name, boxes, predicted, boxes - found, predicted - found, error, meanAbsoluteError.toFixed(1)]
  })
  return wideCard(
    'Errors in each class',
    htmlTable([['class', 'true', 'counted', 'missed', 'false alarms', 'error of total', 'error per photo'], ...rows]),
    "Misses and false alarms can cancel in a total. The last column is by how many fruit one photo's count is off, on average.",
  )
}

export function header(evaluation: Evaluation): Markup {
  const {reason, missing} = evaluation
  return html`<header><h1>${wording.subjectOf(evaluation)}</h1>
    <p>On ${wording.describeLabels(evaluation.labels)}; ${wording.describeThreshold(evaluation)}.</p>
    ${reason && html`<p class="warning">${reason}</p>`}
    ${
      missing.length > 0 &&
      html`<details class="warning"><summary>Photos missing from these figures: ${missing.length}</summary>
      <ul>${missing.map(({path, error}) => html`<li>${path}: ${error}</li>`)}</ul></details>`
    }
    <div class="headlines leading">${leadingFigures(evaluation)}</div>${errorsCard(evaluation)}</header>`
}

export function scoresCard(evaluation: Evaluation): Markup {
  const {bootstrap} = evaluation
  const scores = wording.headlines(evaluation).map(({name, value, interval}) => headline(name, value, interval))
  return wideCard(
    'Over all classes',
    html`<div class="headlines">${scores}</div>`,
    bootstrap
      ? `Under each figure is its 95% interval, from redrawing the ${bootstrap.units} ${bootstrap.unit}s.`
      : 'There are too few photos, or groups of them, for intervals.',
  )
}
