// The labels that each prediction lies on, found without trying every pair in a crowded photo.
import type {Box} from '../../base/documents/manifest.js'
import {area, intersectionArea, iou} from '../../base/geometry/box.js'

/** A prediction that overlaps a label less than this never finds it. */
export const LEAST_IOU = 0.5

export interface Overlap {
  /** The label's index. */
  label: number
  amount: number
}

/** The most overlap first, and of equals the later label, as in pycocotools. */
export const bestFirst = (a: Overlap, b: Overlap) => b.amount - a.amount || b.label - a.label

/** An ignored box may hold many fruit, so what counts there is the share of the prediction that lies inside it. */
function overlapOf(prediction: Box, label: Box): number {
  if (!label.ignore) return iou(prediction.xyxy, label.xyxy)
  const inside = intersectionArea(prediction.xyxy, label.xyxy)
  return inside && inside / area(prediction.xyxy)
}

function firstAtOrAbove(sorted: Float64Array, value: number): number {
  let low = 0
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1
    if (sorted[middle] < value) low = middle + 1
    else high = middle
  }
  return low
}

/**
 * For each prediction, the labels of any class that it overlaps enough, best first.
 * At an IoU of a half a box holds the other's centre, so only the labels with their centre in its columns are tried.
 */
export function findOverlaps(predictions: Box[], truth: Box[]): Overlap[][] {
  const centreOf = (label: number) => (truth[label].xyxy[0] + truth[label].xyxy[2]) / 2
  const ignored = [...truth.keys()].filter((label) => truth[label].ignore)
  const plain = [...truth.keys()].filter((label) => !truth[label].ignore).sort((a, b) => centreOf(a) - centreOf(b))
  const centres = new Float64Array(plain.map(centreOf))
  return predictions.map((prediction) => {
    const overlaps: Overlap[] = []
    const consider = (label: number) => {
      const amount = overlapOf(prediction, truth[label])
      if (amount >= LEAST_IOU) overlaps.push({label, amount})
    }
    // A pixel to spare on each side, for rounding.
    const end = prediction.xyxy[2] + 1
    for (let at = firstAtOrAbove(centres, prediction.xyxy[0] - 1); at < plain.length && centres[at] <= end; at++) {
      consider(plain[at])
    }
    ignored.forEach(consider)
    return overlaps.length < 2 ? overlaps : overlaps.sort(bestFirst)
  })
}
