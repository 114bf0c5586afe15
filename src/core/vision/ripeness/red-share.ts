// The red share of a fruit's visible surface.
import {clip, type Xyxy} from '../../base/geometry/box.js'
import type {Pixels} from '../../media/image/photo.js'
import {sampleGrid} from './cells.js'
import {discountCover} from './cover.js'
import {findSurface, weightedMean} from './surface.js'

/** `neighbours` are the boxes of other fruit that reach into this one. `redGain` corrects the photo's white balance. */
export function redShare(pixels: Pixels, box: Xyxy, neighbours: readonly Xyxy[], redGain: number): number {
  const visible = clip(box, pixels)
  const grid = sampleGrid(pixels, visible, redGain)
  const patches = findSurface(grid, visible, neighbours)
  discountCover(grid, patches)
  return weightedMean(patches, ({cell}) => cell.redness)
}
