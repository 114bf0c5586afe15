// A user's photo behind rendered plants. Its own labels stay with it, as far as the plants leave them in view.
import type {Box} from '../../base/documents/manifest.js'
import {area, clip, rounded, type Size} from '../../base/geometry/box.js'
import {moveBox} from '../../base/geometry/move.js'
import type {Random} from '../../base/random.js'
import {type Pixels, pixelsToSharp, readPixels} from '../../media/image/photo.js'
import type {Rendering} from '../../vision/render/render.js'

export interface Background extends Size {
  file: string
  boxes: Box[]
  labelled?: string[]
}

/** A labelled fruit of which less shows would teach a box that is far too large. */
const MIN_SHOWN = 0.6
const MAX_ZOOM = 1.8

/** A random crop that fills the picture, with the boxes moved onto it. */
export async function cropBackground(photo: Background, size: Size, random: Random) {
  const scale = Math.max(size.width / photo.width, size.height / photo.height) * random.uniform(1, MAX_ZOOM)
  const scaled = {width: Math.ceil(photo.width * scale), height: Math.ceil(photo.height * scale)}
  const [left, top] = [random.index(scaled.width - size.width), random.index(scaled.height - size.height)]
  const crop = pixelsToSharp(await readPixels(photo.file, scaled)).extract({left, top, ...size})
  const pixels: Pixels = {...size, data: await crop.raw().toBuffer()}
  return {pixels, boxes: photo.boxes.map((box) => moveBox(box, (x, y) => [x * scale - left, y * scale - top]))}
}

export function stillShown(boxes: Box[], {pixels, showsWall}: Rendering): Box[] {
  return boxes.flatMap((box): Box[] => {
    const xyxy = rounded(clip(box.xyxy, pixels))
    const [left, top, right, bottom] = xyxy.map(Math.round)
    let shown = 0
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) if (showsWall(y * pixels.width + x)) shown++
    }
    if (shown === 0) return []
    // Where it is in space belongs to the photo's camera, and the rest only to a fruit that nothing new hides.
    const {id, xyz, cutXyz, ...kept} = box
    if (shown === (right - left) * (bottom - top) && area(clip(box.xyxy, pixels)) === area(box.xyxy))
      return [{...kept, xyxy}]
    return [{class: box.class, xyxy, ...((box.ignore || shown < MIN_SHOWN * area(box.xyxy)) && {ignore: true})}]
  })
}
