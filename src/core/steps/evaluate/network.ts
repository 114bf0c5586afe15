// The quick score that training takes after each epoch, and quantisation after each trial.

import type {Manifest} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {createDetector, type DetectOptions} from '../../vision/detector/detector.js'
import type {Network} from '../../vision/detector/network.js'
import {detectManifest} from '../../vision/detector/stream.js'
import {meanAveragePrecision} from '../../vision/metrics/average-precision.js'
import {LOWEST_SCORE} from '../../vision/metrics/photo.js'
import {rankByClass} from '../../vision/metrics/ranking.js'
import {bestThreshold, ratesOf, tallyAt} from '../../vision/metrics/threshold.js'
import {scorePairs, sharedClasses} from './scoring.js'

export interface Validation {
  map50: number
  map: number
  precision: number
  recall: number
  /** The score that gives the best F1. Precision and recall are taken there. */
  threshold: number
}

/** Scores all the manifest's photos. One that cannot be read is left out, with a warning. */
export async function validateNetwork(
  network: Network,
  labels: Manifest,
  {reporter, ...options}: Omit<DetectOptions, 'confidence'> = {},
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
  const threshold = bestThreshold(rankings)
  const {precision, recall} = ratesOf(tallyAt(rankings, threshold))
  return {map50: ap50, map: ap, precision, recall, threshold}
}
