// How far two sets of detections in one photo differ, without labels.

import type {ScoredBox} from '../../base/documents/manifest.js'
import {iou} from '../../base/geometry/box.js'
import {sum} from '../../base/statistics.js'

/** The rest is background, whose scores can move far without changing any result. */
const COMPARED = 50
/** More than are compared, so that a box that falls a few places is still found. */
const SEARCHED = 200

/** Each of the best boxes counts, by its score, what it differs in place and score from the nearest of `others`. */
function missedBy(best: ScoredBox[], others: ScoredBox[]): number {
  const searched = others.slice(0, SEARCHED)
  const misses = best.slice(0, COMPARED).map(({xyxy, score, class: name}) => {
    const rivals = searched.filter((other) => other.class === name)
    return score * Math.min(1, ...rivals.map((other) => 1 - iou(xyxy, other.xyxy) + Math.abs(score - other.score)))
  })
  return sum(misses)
}

/** Zero for equal detections. It grows with boxes that moved, were lost or appeared. */
export function disagreement(first: ScoredBox[], second: ScoredBox[]): number {
  const [a, b] = [first, second].map((boxes) => boxes.toSorted((one, other) => other.score - one.score))
  return missedBy(a, b) + missedBy(b, a)
}
