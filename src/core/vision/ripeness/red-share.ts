// The red share of a fruit's visible surface, by counting its red pixels.
import type {Box} from '../../base/documents/manifest.js'
import {clip, iou} from '../../base/geometry/box.js'
import type {Pixels} from '../../media/image/photo.js'
import {ramp, sampleGrid} from './cells.js'
import {discountCover} from './cover.js'
import {findSurface, liesWithin, weightedMean} from './surface.js'
import {redGain} from './white-balance.js'

/** Whether the other box may show a different fruit, in front of this one. A crowd or a much weaker guess does not. */
function isNeighbour(other: Box, box: Box): boolean {
  const overlap = iou(other.xyxy, box.xyxy)
  if (overlap === 0 || overlap >= 0.5 || other.ignore) return false
  return (other.score ?? 1) >= (box.score ?? 1) / 2 && !liesWithin(box.xyxy, other.xyxy)
}

/**
 * People count a faint blush as red, and pale shoulders as not. So 9% of redness is their 1/6, and 82% their 3/4,
 * which are the limits of the stages. Fitted on fruit that people sorted by its red share.
 */
const asPeopleJudge = (redness: number) =>
  (2 * ramp(redness, 0.015, 0.09) + 7 * ramp(redness, 0.09, 0.82) + 3 * ramp(redness, 0.82, 0.98)) / 12

/**
 * A function that gives the ripeness of any of `fruit`, which are all the fruit in these pixels.
 * If a network's figure is passed too, it starts from the mean of the two, which errs less than either (bench/detection/picking.js).
 */
export function ripenessMeter(pixels: Pixels, fruit: Box[]): (box: Box, byNetwork?: number) => number {
  const gain = redGain(
    pixels,
    fruit.map(({xyxy}) => xyxy),
  )
  return (box, byNetwork) => {
    const visible = clip(box.xyxy, pixels)
    const grid = sampleGrid(pixels, visible, gain)
    const neighbours = fruit.filter((other) => isNeighbour(other, box)).map(({xyxy}) => xyxy)
    const patches = findSurface(grid, visible, neighbours)
    discountCover(grid, patches)
    const counted = weightedMean(patches, ({cell}) => cell.redness)
    return Math.round(1000 * asPeopleJudge((counted + (byNetwork ?? counted)) / 2)) / 1000
  }
}
