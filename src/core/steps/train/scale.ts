// At what scale a run sees its photos.

import {clamp} from '../../base/geometry/box.js'
import type {Reporter} from '../../base/reporter.js'
import {quantile} from '../../base/statistics.js'
import {boxSides} from './anchors.js'
import type {TrainingPhoto} from './loader/photos.js'

/** The finest cells are 8 px wide, and fruit much smaller than this is rarely found. */
const SMALLEST_FRUIT = 10
/** The share of boxes that may be smaller, as a few far or half-hidden fruit always are. */
const SMALL_SHARE = 0.25
const MAX_SIZE = 4096

/** The size at which enough fruit is large enough, or else at which the photos are no longer shrunk. */
function sizeNeeded(photos: TrainingPhoto[]): number {
  const sides = boxSides(photos, 1).map(([width, height]) => Math.sqrt(width * height))
  const small = quantile(sides, SMALL_SHARE)
  const longest = photos.reduce((most, {width, height}) => Math.max(most, width, height), 0)
  return Math.min(SMALLEST_FRUIT / small, longest, MAX_SIZE)
}

/** A size that was not asked for grows until small fruit can be seen. Only training on crops can afford that. */
export function chooseSize(photos: TrainingPhoto[], usual: number, canGrow: boolean, reporter: Reporter): number {
  const needed = sizeNeeded(photos)
  if (needed <= usual) return usual
  const size = 32 * Math.ceil(needed / 32)
  const fault = `at ${usual} px, over a quarter of the boxes are under ${SMALLEST_FRUIT} px`
  if (canGrow) reporter.note(`Training on crops of the photos at ${size} px, because ${fault}.`)
  else reporter.warn(`${fault}, and will mostly be missed. --size ${size} keeps them.`)
  return canGrow ? size : usual
}

/** A collage shows crops, so its canvas may be smaller than a photo. Smaller images give more updates in the same time. */
export function collageCanvas(size: number): number {
  return Math.min(size, clamp(32 * Math.round((0.7 * size) / 32), 160, 384))
}
