// The quick score that training takes after each epoch, and quantisation after each trial.

import type {Manifest} from '../../base/documents/manifest.js'
import type {Thresholds} from '../../base/documents/thresholds.js'
import {InputError} from '../../base/errors.js'
import {createDetector, type DetectOptions} from '../../vision/detector/detector.js'
import type {Network} from '../../vision/detector/network.js'
import {detectManifest} from '../../vision/detector/stream.js'
import {meanAveragePrecision} from '../../vision/metrics/average-precision.js'
import {fitThresholds} from '../../vision/metrics/class-thresholds.js'
import {LOWEST_SCORE} from '../../vision/metrics/photo.js'
import {rankByClass} from '../../vision/metrics/ranking.js'
import {ratesOf, tallyAt} from '../../vision/metrics/threshold.js'
import {scorePairs, sharedClasses} from './scoring.js'

/** Precision and recall are taken at `threshold`. */
export interface Validation extends Required<Thresholds> {
  map50: number
  map: number
  precision: number
  recall: number
  /** Those that have boxes. */
  classes: Record<string, {ap50: number; boxes: number}>
}

export function ap50ByClass(classes: Validation['classes']): Record<string, number> {
  return Object.fromEntries(Object.entries(classes).map(([name, {ap50}]) => [name, ap50]))
}

interface ValidateOptions extends Omit<DetectOptions, 'confidence'> {
  /** Thresholds to stay near while val has few boxes. */
  inherited?: Partial<Thresholds>
}

/** Scores all the manifest's photos. One that cannot be read is left out, with a warning. */
export async function validateNetwork(
  network: Network,
  labels: Manifest,
  {reporter, inherited, ...options}: ValidateOptions = {},
): Promise<Validation> {
  const detector = createDetector(network, {tile: false, ...options, confidence: LOWEST_SCORE})
  const {images, classes} = await detectManifest(detector, labels, options)
  const judged = sharedClasses(labels, labels.images, classes, 'the model')
  const pairs = labels.images.map((label, index) => ({label, predicted: images[index]}))
  const {photos, missing} = scorePairs(pairs, judged)
  for (const {path, error} of missing) reporter?.warn(`${path} is left out of validation: ${error}`)
  if (photos.length === 0) throw new InputError('there is no photo to validate on')
  const rankings = rankByClass(photos, judged)
  const {ap50 = 0, ap = 0} = meanAveragePrecision(rankings) ?? {}
  const thresholds = fitThresholds(rankings, inherited)
  const {precision, recall} = ratesOf(tallyAt(rankings, thresholds.threshold))
  const byClass = rankings
    .filter(({targets}) => targets.length > 0)
    .map((ranking) => [ranking.name, {ap50: meanAveragePrecision([ranking])?.ap50 ?? 0, boxes: ranking.targets.length}])
  return {map50: ap50, map: ap, precision, recall, ...thresholds, classes: Object.fromEntries(byClass)}
}
