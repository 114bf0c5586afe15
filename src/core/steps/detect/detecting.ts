// The pipeline's detect step. A photo finds its own zoom. A video looks for one now and then, and keeps it in between.
import type {ScoredBox} from '../../base/documents/manifest.js'
import {moveBox, roundedBox, scaling} from '../../base/geometry/move.js'
import {readDepth} from '../../media/image/depth.js'
import type {Detector} from '../../vision/detector/detector.js'
import type {Enlargeable} from '../../vision/detector/zoom.js'
import type {Shot, Step} from './source.js'

/** A fruit takes longer than so many frames to cross the picture, and a look this seldom costs little. */
const FRAMES_PER_LOOK = 20

/** `weak` keeps the boxes under the confidence too, for the tracker. */
export function detectSteps(detector: Detector, weak: boolean): {chooseZoom: Step; detect: Step} {
  async function detected({image, photo, depth, zoom}: Shot, frame?: Enlargeable): Promise<Partial<Shot>> {
    const options = {weak, zoom, frame, depth: typeof depth === 'string' ? await readDepth(depth) : depth}
    const {weak: weakBoxes, zoom: chosen, ...detection} = await detector.detect(photo, options)
    if (image.frame === undefined) return {image: {...image, ...detection}, weak: weakBoxes}
    const {width = 0, height = 0} = image
    const inFrame = (box: ScoredBox) => roundedBox(moveBox(box, scaling(detection, {width, height})))
    const found = {...detection, width, height, boxes: detection.boxes.map(inFrame)}
    return {image: {...image, ...found}, weak: weakBoxes?.map(inFrame), zoom: chosen}
  }

  let frames = 0
  let zoom: number | undefined
  return {
    /** Takes frames one by one as they are decoded, since it may ask for the last one again, larger. */
    async chooseZoom(shot) {
      if (frames++ % FRAMES_PER_LOOK > 0) return {zoom}
      const found = await detected(shot, shot.original)
      zoom = found.zoom
      return found
    },
    detect: async (shot) => (shot.image.boxes ? {} : detected(shot)),
  }
}
