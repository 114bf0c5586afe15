// The one threshold behind precision, recall, the confusion matrix and the counts. It is never fitted on test.
import type {Evaluation} from '../../base/documents/evaluation.js'
import {DEFAULT_THRESHOLD} from '../../base/documents/model.js'
import {rankByClass} from '../../vision/metrics/ranking.js'
import {bestThreshold, tallyAt} from '../../vision/metrics/threshold.js'
import {type Scoring, type ScoringOptions, scorePairs} from './scoring.js'

type Choice = Pick<Evaluation, 'threshold' | 'thresholdFrom'>
type Detector = Pick<Scoring, 'model' | 'predicted'>

function given({model, predicted}: Detector, {confidence}: ScoringOptions): Choice | undefined {
  if (confidence !== undefined) return {threshold: confidence, thresholdFrom: 'option'}
  const threshold = predicted?.threshold ?? DEFAULT_THRESHOLD
  // Another tool's model carries the default, and no score on val.
  const isFitted = threshold !== DEFAULT_THRESHOLD || model?.valMap50 !== undefined
  return isFitted ? {threshold, thresholdFrom: 'model'} : undefined
}

export function needsFitting(detector: Detector, options: ScoringOptions): boolean {
  return given(detector, options) === undefined
}

function fitted({valPairs, classes}: Scoring): Choice {
  const rankings = rankByClass(scorePairs(valPairs, classes).photos, classes)
  if (tallyAt(rankings, 0).found === 0) return {threshold: DEFAULT_THRESHOLD, thresholdFrom: 'default'}
  return {threshold: bestThreshold(rankings), thresholdFrom: 'val'}
}

export function chooseThreshold(scoring: Scoring, options: ScoringOptions): Choice {
  const choice = given(scoring, options) ?? fitted(scoring)
  const cutOff = scoring.predicted?.confidence ?? 0
  return choice.threshold < cutOff ? {threshold: cutOff, thresholdFrom: 'cut-off'} : choice
}
