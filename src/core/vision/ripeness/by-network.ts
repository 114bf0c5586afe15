// A network's ripeness for boxes that it did not find itself, such as those that people drew.
import type {PathOrJson} from '../../base/documents/document.js'
import type {Box} from '../../base/documents/manifest.js'
import {area, centreOf, clip, fromCentre, iou, type Size, type Xyxy} from '../../base/geometry/box.js'
import {moveBox, scaling, shifting} from '../../base/geometry/move.js'
import {sum} from '../../base/statistics.js'
import {toPhotoBox} from '../../media/image/letterbox.js'
import type {Pixels} from '../../media/image/photo.js'
import {openModel} from '../../weights/export/open-model.js'
import {columnOf, readCandidates} from '../detector/candidates.js'
import {detectorOf} from '../detector/detector.js'
import type {Output} from '../detector/network.js'
import {cutTile} from '../detector/tiles.js'

/** Each box is shown in a crop this many times its size, scaled to this many pixels, where fruit is easiest to see. */
const [CONTEXT, INPUT] = [2.5, 160]
/** Cells whose own box overlaps the given one less than this are looking at something else. */
const LEAST_IOU = 0.4
/** Below this score the network sees no fruit there, and its ripeness would be a guess. */
const LOWEST_SCORE = 0.02

export interface RipenessNetwork {
  /** `frame` is the size that the box refers to. Undefined where the network sees no fruit. */
  ripenessOf(pixels: Pixels, box: Box, frame: Size): Promise<number | undefined>
  release(): Promise<void>
}

/** Undefined if the model has no such output. */
export async function openRipenessNetwork(model: PathOrJson, threads?: number): Promise<RipenessNetwork | undefined> {
  const opened = await openModel(model)
  if (!opened.facts.outputs?.ripeness) return undefined
  const {network, prepare, infer, release} = await detectorOf(opened, {
    size: INPUT,
    ripeness: true,
    device: 'cpu',
    threads,
  })
  return {
    release,
    async ripenessOf(pixels, {xyxy}, frame) {
      const box = moveBox({xyxy}, scaling(frame, pixels))
      const side = CONTEXT * Math.sqrt(area(box.xyxy))
      const view = clip(fromCentre(...centreOf(box.xyxy), side, side), pixels).map(Math.round) as Xyxy
      if (area(view) === 0) return undefined
      const target = moveBox(box, shifting(-view[0], -view[1])).xyxy
      const prepared = await prepare(cutTile(pixels, view))
      const output = await infer(prepared)
      // No NMS: the cells that see one fruit are averaged, which is steadier than the best of them.
      const votes = readCandidates(network, output, LOWEST_SCORE).flatMap((cell) => {
        const overlap = iou(toPhotoBox(cell, prepared).xyxy, target)
        const [ripeness] = columnOf(output.named?.ripeness as Output, cell.cell)
        return overlap < LEAST_IOU ? [] : {ripeness, weight: cell.score * overlap ** 4}
      })
      if (votes.length === 0) return undefined
      return sum(votes.map(({ripeness, weight}) => ripeness * weight)) / sum(votes.map(({weight}) => weight))
    },
  }
}
