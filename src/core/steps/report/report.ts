// An evaluation as one page that opens offline.
import pMap from 'p-map'
import type {Evaluation} from '../../base/documents/evaluation.js'
import {readBrowserFile} from '../../base/files/browser.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {defaultThreads} from '../../base/system/threads.js'
import {counted} from '../../base/wording.js'
import {outcomesOf} from '../../vision/metrics/outcomes.js'
import type {ScoredPhoto} from '../../vision/metrics/photo.js'
import {rankByClass} from '../../vision/metrics/ranking.js'
import * as wording from '../../vision/metrics/wording.js'
import {breakdownCards, countCard} from './breakdowns.js'
import {confusionCard, f1Card, mainClasses, precisionRecallCard} from './curves.js'
import {gallerySection} from './gallery.js'
import {header, scoresCard} from './header.js'
import {card, html, htmlTable, type Markup, section, wideCard} from './html.js'
import {writePage} from './page.js'
import {brightnessOf} from './pictures.js'
import {trainingSection} from './training.js'

export interface ReportInput {
  evaluation: Evaluation
  photos: ScoredPhoto[]
  /** What the photos' paths start from. */
  root: string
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
    return {...photo, brightness, outcomes: outcomesOf(photo, evaluation)}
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
    await gallerySection({evaluation, photos, rankings, root, threads}),
    section('Scores', [
      scoresCard(evaluation),
      wideCard('By class', htmlTable(wording.classRows(evaluation)), 'P is precision, and R is recall.'),
      precisionRecallCard(evaluation, rankings),
      f1Card(evaluation, rankings),
      card("By COCO's sizes", htmlTable(wording.sizeRows(evaluation))),
      confusionCard(evaluation),
      ...wording.shapeTables(evaluation).map((rows) => wideCard('Beyond boxes', htmlTable(rows))),
    ]),
    section('Where it does well, and where badly', breakdownCards(judged)),
    section(
      'Counts in each photo',
      mainClasses(evaluation).map(({name}) => countCard(judged, name)),
    ),
    evaluation.model && (await trainingSection(evaluation.model.path, reporter)),
    footer(evaluation),
  ]
  const title = `${wording.subjectOf(evaluation)}: evaluation`
  await writePage(
    folder,
    {command: 'evaluate', title, body, script: await readBrowserFile('threshold-slider.js')},
    reporter,
  )
}
