// How precision and recall trade against each other, and which classes are taken for which.
import * as Plot from '@observablehq/plot'
import type {Evaluation} from '../../base/documents/evaluation.js'
import {thresholdOf} from '../../base/documents/thresholds.js'
import {sum} from '../../base/statistics.js'
import {curveTracer, RECALL_LEVELS} from '../../vision/metrics/average-precision.js'
import type {Ranking} from '../../vision/metrics/ranking.js'
import {ratesOf, tallyAt} from '../../vision/metrics/threshold.js'
import {card, html, htmlTable, type Markup, wideCard} from './html.js'
import {lineChart, type Series, STROKES} from './plot.js'

export const THRESHOLD_STEPS = Array.from({length: 99}, (_, step) => (step + 1) / 100)

/** The classes with the most boxes, as many as a chart can tell apart, in the labels' order. */
export function mainClasses({classes}: Evaluation) {
  const present = classes.map(({name, boxes}, index) => ({name, boxes, index})).filter(({boxes}) => boxes > 0)
  return present
    .sort((a, b) => b.boxes - a.boxes)
    .slice(0, STROKES.length)
    .sort((a, b) => a.index - b.index)
}

export function precisionRecallCard(evaluation: Evaluation, rankings: Ranking[]): Markup {
  const series = mainClasses(evaluation).map(({name, index}): Series => {
    const [curve = []] = curveTracer(rankings[index])() ?? []
    return {name, points: curve.map((precision, level) => [RECALL_LEVELS[level], precision])}
  })
  const axes = {x: {label: 'recall', domain: [0, 1]}, y: {label: 'precision', domain: [0, 1]}}
  const caption = evaluation.reason ? 'The curves end early without the low scores.' : 'The area below is AP50.'
  return card('Precision and recall', lineChart('Precision against recall', series, axes), caption)
}

export function f1Card(evaluation: Evaluation, rankings: Ranking[]): Markup {
  const series = mainClasses(evaluation).map(
    ({name, index}): Series => ({
      name,
      points: THRESHOLD_STEPS.map((threshold) => [threshold, ratesOf(tallyAt([rankings[index]], threshold)).f1]),
    }),
  )
  const drawing = lineChart('F1 against the threshold', series, {
    x: {label: 'threshold', domain: [0, 1]},
    y: {label: 'F1', domain: [0, 1]},
    marks: series.map(({name}, index) =>
      Plot.ruleX([thresholdOf(evaluation, name)], {...STROKES[index], strokeOpacity: 0.6}),
    ),
  })
  return card('F1 by threshold', drawing, 'The upright lines mark the thresholds in use.')
}

export function confusionCard({classes, confusion}: Evaluation): Markup {
  const names = classes.map(({name}) => name)
  const rows = confusion.map((counts, row) => {
    const total = Math.max(1, sum(counts))
    const cells = counts.map((count, column) =>
      row === names.length && column === row
        ? ''
        : html`<span class="cell" style="--share: ${(count / total).toFixed(2)}">${count}</span>`,
    )
    return [names[row] ?? html`<i>no label</i>`, ...cells]
  })
  const matrix = htmlTable([['', ...names, html`<i>missed</i>`], ...rows])
  return wideCard(
    'Confusion',
    html`<div class="confusion">${matrix}</div>`,
    'A row for each label, a column for each prediction. Darker is a larger share of the row.',
  )
}
