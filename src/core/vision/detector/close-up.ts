// Our networks learn from crops, so a fruit that fills the photo is beyond them, and gets several boxes on its parts.
// A second look at half the size sees it whole.

import type {ScoredBox} from '../../base/documents/manifest.js'
import {area, intersectionArea, type Size} from '../../base/geometry/box.js'

/** As shares of the input, up to 640 px: a box that may be a part, one that is surely a whole, and a part of that whole. */
const SUSPECT = 0.42
const WHOLE = 0.55
const PART = 0.25
/** A smaller network has seen whole photos. */
export const SMALLEST_CROPPED_SIZE = 256

interface Look {
  size: number
  /** The score from which a box is believed. */
  evidence: number
  /** The boxes at another size, down to that score at least. */
  findAt(size: number): Promise<ScoredBox[]>
}

export async function withCloseUps(found: ScoredBox[], photo: Size, {size, evidence, findAt}: Look) {
  const scale = size / Math.min(size, 640) / Math.max(photo.width, photo.height)
  const share = ({xyxy}: ScoredBox) => scale * Math.max(xyxy[2] - xyxy[0], xyxy[3] - xyxy[1])
  if (!found.some((box) => box.score >= evidence && share(box) > SUSPECT)) return found
  const wholes = (await findAt(size / 2)).filter((box) => box.score >= 2 * evidence && share(box) > WHOLE)
  const isPart = (box: ScoredBox) =>
    share(box) > PART && wholes.some(({xyxy}) => intersectionArea(box.xyxy, xyxy) > 0.6 * area(box.xyxy))
  return [...wholes, ...found.filter((box) => !isPart(box))].sort((a, b) => b.score - a.score)
}
