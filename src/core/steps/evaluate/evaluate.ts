// Scores a model, or predictions, against labels.

import {extname, resolve} from 'node:path'
import {formatOf, type PathOrJson, readJson} from '../../base/documents/document.js'
import type {Evaluation} from '../../base/documents/evaluation.js'
import {modelDocument} from '../../base/documents/model.js'
import {InputError} from '../../base/errors.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {sum} from '../../base/statistics.js'
import {counted, someOf} from '../../base/wording.js'
import type {ScoredPhoto} from '../../vision/metrics/photo.js'
import {kindOfModel} from '../../weights/runs/locate-model.js'
import {seenInTraining} from '../../weights/runs/trained-on.js'
import {folded} from '../dataset/naming.js'
import {checkReportFolder} from '../report/destination.js'
import {examplesOf} from './examples.js'
import {hashOfLabels} from './fingerprint.js'
import {scoringOfPredictions} from './from-predictions.js'
import {measure} from './measure.js'
import {type Scoring, type ScoringOptions, scorePairs, usedClasses} from './scoring.js'
import {chooseThreshold, cutOffsOf} from './threshold.js'

export interface EvaluateOptions extends ScoringOptions {
  /** A folder for a page of charts and of the worst mistakes. */
  report?: string
  /** Replace a page there that is not ours. */
  force?: boolean
}

/** Predictions that were cut off above this lack the low scores that AP needs. */
const HIGHEST_CUT_OFF = 0.01

/** Weights come in a file of their own kind, or in a run's folder. A pipe such as /dev/stdin has no extension. */
function holdsJson(input: PathOrJson): boolean {
  const kind = kindOfModel(input)
  return kind === 'document' || (kind === 'checkpoint' && ['.jsonl', ''].includes(extname(String(input)).toLowerCase()))
}

async function scoringOf(input: PathOrJson, options: ScoringOptions): Promise<Scoring & {predictions?: string}> {
  const json = holdsJson(input) ? await readJson(input) : undefined
  if (json && formatOf(json) !== modelDocument.format) {
    const predictions = typeof input === 'string' ? resolve(input) : undefined
    return {...(await scoringOfPredictions(input, json, options)), predictions}
  }
  const {scoringOfModel} = await import('./from-model.js')
  return scoringOfModel(json ?? input, options)
}

function whyNoAp(photos: ScoredPhoto[], cutOff: number): string | undefined {
  if (cutOff > HIGHEST_CUT_OFF) {
    return `AP needs the low scores too, but the predictions were cut off at ${cutOff}. Detect with --confidence 0.001, or evaluate the model itself.`
  }
  if (photos.every(({truth}) => truth.every((box) => box.ignore))) return 'These photos have no labelled box to find.'
  return undefined
}

function warnOfDoubts({split, predicted, pairs, classes}: Scoring, photos: ScoredPhoto[], reporter: Reporter) {
  if (split === 'train') reporter.warn('scores on train say little about new photos.')
  const boxes = pairs.flatMap((pair) => pair.predicted?.boxes ?? [])
  const scored = new Set(classes.map(folded))
  const foreign = [...new Set(boxes.map((box) => box.class))].filter((name) => !scored.has(folded(name)))
  if (foreign.length > 0) reporter.note(`Not scored, as the labels lack the class: ${someOf(foreign)}.`)
  const lowest = boxes.reduce((least, {score = 1}) => Math.min(least, score), 1)
  if (!predicted && lowest > HIGHEST_CUT_OFF && photos.some(({predictions}) => predictions.length > 0)) {
    reporter.warn(`no prediction scores below ${lowest}. If lower ones were left out, AP is too low.`)
  }
}

/** Photos that could not be scored are listed in `missing`, and count in no figure. */
export async function evaluate(input: PathOrJson, options: EvaluateOptions = {}): Promise<Evaluation> {
  const {report, force, reporter = silent} = options
  if (report !== undefined && !force) await checkReportFolder(report, 'evaluate')
  const scoring = await scoringOf(input, options)
  const {model, predictions, predicted, labelsPath, split, classes} = scoring
  const {photos, missing} = scorePairs(scoring.pairs, classes)
  if (photos.length === 0) {
    const why = missing[0] ? `${missing[0].path}: ${missing[0].error}` : 'None has labels. Check --data.'
    throw new InputError(`no photo can be scored\n  ${why}`)
  }
  reporter.note(`Scoring ${counted(photos.length, 'photo')} ${split ? `of the ${split} split` : 'outside any split'}.`)
  warnOfDoubts(scoring, photos, reporter)
  const labelled = scoring.pairs.map(({label}) => label)
  const seen = model && split !== 'train' ? await seenInTraining(model, scoring.labels.root, labelled) : []
  if (seen.length > 0) {
    reporter.warn(
      `the model was trained on ${counted(seen.length, 'photo')} of these, which flatters it: ${someOf(seen)}.`,
    )
  }

  const unscored = usedClasses(labelled).filter((name) => !classes.includes(name))
  if (unscored.length > 0) {
    reporter.warn(
      `the figures leave out the labels' ${someOf(unscored, 10)}, which the detector lacks. If it has them under other names, use strawberry dataset --rename old=new.`,
    )
  }

  const {thresholdFrom, ...thresholds} = chooseThreshold(scoring, options)
  const reason = whyNoAp(photos, Math.max(0, ...Object.values(cutOffsOf(scoring).thresholds ?? {})))
  if (reason) reporter.warn(reason)
  const measured = measure(photos, {classes, thresholds, withAp: !reason})
  const boxes = sum(measured.classes.map((each) => each.boxes))
  const evaluation: Evaluation = {
    format: 'strawberry.evaluation',
    version: 1,
    model: model && (({trainedOn, ...facts}) => facts)(model),
    predictions,
    labels: {
      path: labelsPath,
      split: split ?? null,
      fold: scoring.labels.fold,
      photos: photos.length,
      boxes,
      fingerprint: hashOfLabels(photos),
      unscored: unscored.length > 0 ? unscored : undefined,
    },
    settings: predicted && (({model, threshold, thresholds, confidences, ...settings}) => settings)(predicted),
    reason,
    thresholdFrom,
    missing,
    seenInTraining: seen.length > 0 ? seen : undefined,
    ...measured,
    examples: examplesOf(photos, thresholds, scoring.labels.root),
  }
  if (report !== undefined) {
    const {writeReport} = await import('../report/report.js')
    await writeReport(report, {evaluation, photos, root: scoring.labels.root}, options)
  }
  return evaluation
}
