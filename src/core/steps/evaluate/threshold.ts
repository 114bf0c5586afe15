// The thresholds behind precision, recall, the confusion matrix and the counts. They are never fitted on test.
import {folded} from '../../base/documents/classes.js'
import type {Evaluation} from '../../base/documents/evaluation.js'
import {DEFAULT_THRESHOLD} from '../../base/documents/model.js'
import {type Thresholds, thresholdOf, withConfidence} from '../../base/documents/thresholds.js'
import {rankByClass} from '../../vision/metrics/ranking.js'
import {bestThreshold, tallyAt} from '../../vision/metrics/threshold.js'
import {type Scoring, type ScoringOptions, scorePairs} from './scoring.js'

type Choice = Pick<Evaluation, 'threshold' | 'thresholds' | 'thresholdFrom'>
type Detector = Pick<Scoring, 'model' | 'predicted'>

function modelsOwn({model, predicted}: Detector): Choice | undefined {
  const {threshold = DEFAULT_THRESHOLD, thresholds} = predicted ?? {}
  // Another tool's model carries the default, and no score on val.
  const isFitted = threshold !== DEFAULT_THRESHOLD || thresholds !== undefined || model?.valMap50 !== undefined
  return isFitted ? {threshold, thresholds, thresholdFrom: 'model'} : undefined
}

export function needsFitting(detector: Detector, {confidence}: ScoringOptions): boolean {
  return typeof confidence !== 'number' && modelsOwn(detector) === undefined
}

function fitted({valPairs, classes}: Scoring): Choice {
  const rankings = rankByClass(scorePairs(valPairs, classes).photos, classes)
  if (tallyAt(rankings, 0).found === 0) return {threshold: DEFAULT_THRESHOLD, thresholdFrom: 'default'}
  return {threshold: bestThreshold(rankings), thresholdFrom: 'val'}
}

/** The detector may spell a class otherwise than the labels do. */
function respelt({threshold, thresholds = {}}: Thresholds, classes: string[]): Thresholds {
  const byName = new Map(Object.entries(thresholds).map(([name, value]) => [folded(name), value]))
  return {
    threshold,
    thresholds: Object.fromEntries(classes.map((name) => [name, byName.get(folded(name)) ?? threshold])),
  }
}

/** The scores below which the predictions were left out. */
export function cutOffsOf({predicted, classes}: Scoring): Thresholds {
  return respelt({threshold: predicted?.confidence ?? 0, thresholds: predicted?.confidences}, classes)
}

export function chooseThreshold(scoring: Scoring, options: ScoringOptions): Choice {
  const {classes} = scoring
  const own = needsFitting(scoring, options) ? fitted(scoring) : modelsOwn(scoring)
  const chosen = withConfidence(respelt(own ?? {threshold: 0}, classes), options.confidence, classes)
  const cutOffs = cutOffsOf(scoring)
  const values = classes.map((name) => Math.max(thresholdOf(chosen, name), thresholdOf(cutOffs, name)))
  const isRaised = values.some((value, index) => value > thresholdOf(chosen, classes[index]))
  const thresholdFrom = isRaised ? 'cut-off' : options.confidence === undefined && own ? own.thresholdFrom : 'option'
  if (new Set(values).size === 1) return {threshold: values[0], thresholdFrom}
  const thresholds = Object.fromEntries(classes.map((name, index) => [name, values[index]]))
  return {threshold: Math.max(chosen.threshold, cutOffs.threshold), thresholds, thresholdFrom}
}
