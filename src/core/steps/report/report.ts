// An evaluation as one page that opens offline.
import pMap from 'p-map'
import type {Evaluation} from '../../base/documents/evaluation.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {defaultThreads} from '../../base/system/threads.js'
import {counted} from '../../base/wording.js'
import {outcomesOf} from '../../vision/metrics/outcomes.js'
import type {ScoredPhoto} from '../../vision/metrics/photo.js'
import {rankByClass} from '../../vision/metrics/ranking.js'
import * as wording from '../../vision/metrics/wording.js'
import {breakdownCards, countCard} from './breakdowns.js'
import {confusionCard, f1Card, mainClasses, precisionRecallCard} from './curves.js'
import {gallerySection, SLIDER_SCRIPT} from './gallery.js'
import {card, html, htmlTable, type Markup, section} from './html.js'
import {writePage} from './page.js'
import {brightnessOf} from './pictures.js'
import {trainingSection} from './training.js'

export interface ReportInput {
  evaluation: Evaluation
  photos: ScoredPhoto[]
  /** What the photos' paths start from. */
  root: string
}

function header(evaluation: Evaluation): Markup {
  const {reason, missing, bootstrap} = evaluation
  const headline = ({name, value, interval}: ReturnType<typeof wording.headlines>[number]) =>
    html`<div class="headline">${name}<b>${value}</b><small>${interval}</small></div>`
  const intervals = bootstrap
    ? `Under each figure is its 95% interval, from redrawing the ${bootstrap.units} ${bootstrap.unit}s.`
    : 'There are too few photos, or groups of them, for intervals.'
  return html`<header><h1>${wording.subjectOf(evaluation)}</h1>
    <p>On ${wording.describeLabels(evaluation.labels)}; ${wording.describeThreshold(evaluation)}. ${intervals}</p>
    ${reason && html`<p class="warning">${reason}</p>`}
    ${
      missing.length > 0 &&
      html`<details class="warning"><summary>Photos missing from these figures: ${missing.length}</summary>
      <ul>${missing.map(({path, error}) => html`<li>${path}: ${error}</li>`)}</ul></details>`
    }
    <div class="headlines">${wording.headlines(evaluation).map(headline)}</div></header>`
}

function footer({model, predictions, labels, settings}: Evaluation): Markup {
  const facts = [
    model && `Model: ${model.path} (${model.arch}, ${model.precision})`,
    predictions && `Predictions: ${predictions}`,
    labels.path && `Labels: ${labels.path}`,
    settings &&
      `At ${settings.size} px, suppressing ${settings.nmsPerClass ? 'within' : 'across'} classes at IoU ${settings.nmsIou}`,
  ]
  return html`<footer>${facts.map((fact) => fact && html`<p>${fact}</p>`)}</footer>`
}

export async function writeReport(
  folder: string,
  {evaluation, photos, root}: ReportInput,
  {threads = defaultThreads(), reporter = silent}: {threads?: number; reporter?: Reporter} = {},
): Promise<void> {
  let done = 0
  const judge = async (photo: ScoredPhoto) => {
    const brightness = await brightnessOf(root, photo.image)
    reporter.progress('Reading photos for the report', ++done, photos.length)
    return {...photo, brightness, outcomes: outcomesOf(photo, evaluation.threshold)}
  }
  const judged = await pMap(photos, judge, {concurrency: threads})
  const unread = judged.filter(({brightness}) => brightness === undefined)
  if (unread.length > 0) {
    reporter.warn(
      `the report has no pictures of ${counted(unread.length, 'unreadable photo')}, such as ${unread[0].image.path}.`,
    )
  }
  const rankings = rankByClass(
    photos,
    evaluation.classes.map(({name}) => name),
  )
  const body = [
    header(evaluation),
    section('Accuracy', [
      precisionRecallCard(evaluation, rankings),
      f1Card(evaluation, rankings),
      confusionCard(evaluation),
      card('By class', htmlTable(wording.classRows(evaluation))),
      card("By COCO's sizes", htmlTable(wording.sizeRows(evaluation))),
      card('Counting error', htmlTable(wording.countRows(evaluation)), 'Per photo is the mean absolute error.'),
    ]),
    section('Where it does well, and where badly', breakdownCards(judged)),
    section(
      'Counts in each photo',
      mainClasses(evaluation).map(({name}) => countCard(judged, name)),
    ),
    evaluation.model && (await trainingSection(evaluation.model.path, reporter)),
    await gallerySection({evaluation, photos, rankings, root, threads}),
    footer(evaluation),
  ]
  const title = `${wording.subjectOf(evaluation)}: evaluation`
  await writePage(folder, {command: 'evaluate', title, body, script: SLIDER_SCRIPT}, reporter)
}
