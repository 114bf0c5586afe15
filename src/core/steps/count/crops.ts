// A small square picture of each fruit, cut from the photo or frame in which it scored highest.
import {existsSync} from 'node:fs'
import {basename, dirname, join} from 'node:path'
import {InputError} from '../../base/errors.js'
import {centreOf, clamp} from '../../base/geometry/box.js'
import {moveBox, scaling} from '../../base/geometry/move.js'
import {grouped} from '../../base/grouped.js'
import type {Reporter} from '../../base/reporter.js'
import {type Pixels, pixelsToSharp, readPixels, scaledToLongSide} from '../../media/image/photo.js'
import {openVideo} from '../../media/video/open.js'
import type {Fruit, Item} from './tally.js'

/** A crop's side with the gap beside it, in pixels. */
export const CELL = 112
const SIDE = CELL - 2
/** A crop is this many times as wide as its fruit, which shows the neighbours that it may be confused with. */
const CONTEXT = 1.7
/** Larger frames and photos are scaled down to these. */
const LONGEST = {frame: 1920, photo: 4096}

function cropOf(pixels: Pixels, {box, image}: Fruit): Promise<Buffer> {
  const {xyxy} = moveBox(box, scaling(image, pixels))
  const length = Math.max(xyxy[2] - xyxy[0], xyxy[3] - xyxy[1])
  const side = clamp(Math.round(CONTEXT * length), 1, Math.min(pixels.width, pixels.height))
  const [x, y] = centreOf(xyxy).map((centre) => Math.round(centre - side / 2))
  const [left, top] = [clamp(x, 0, pixels.width - side), clamp(y, 0, pixels.height - side)]
  const [x0, y0, x1, y1] = xyxy.map((value, at) => ((value - (at % 2 ? top : left)) * SIDE) / side)
  const frame = `<rect x="${x0}" y="${y0}" width="${x1 - x0}" height="${y1 - y0}" fill="none" stroke="#fff"/>`
  return pixelsToSharp(pixels)
    .extract({left, top, width: side, height: side})
    .resize(SIDE, SIDE)
    .composite([
      {input: Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" width="${SIDE}" height="${SIDE}">${frame}</svg>`)},
    ])
    .jpeg({quality: 92, chromaSubsampling: '4:4:4'})
    .toBuffer()
}

/** Each picture that shows some of the item's fruit best, with that fruit. */
async function* picturesOf({path, frames, fruit, leftOut}: Item): AsyncGenerator<[Pixels, Fruit[]]> {
  const wanted = grouped([...fruit, ...leftOut], ({image}) => image.frame ?? basename(image.path))
  if (wanted.size === 0) return
  if (!frames) {
    for (const [name, shown] of wanted) {
      const {image} = shown[0]
      const size = scaledToLongSide(image, Math.min(LONGEST.photo, Math.max(image.width, image.height)))
      yield [await readPixels(join(dirname(path), String(name)), size), shown]
    }
    return
  }
  if (!existsSync(path)) throw new InputError(`${path} is not a file, so its frames cannot be read again`)
  for await (const {frame, photo} of (await openVideo({file: path}, {longSide: LONGEST.frame})).frames) {
    const shown = wanted.get(frame)
    if (shown) yield [photo, shown]
    if (wanted.delete(frame) && wanted.size === 0) return
  }
}

/** As JPEG files. What cannot be read again is warned of, and costs no count. */
export async function cropsOf(items: Item[], reporter: Reporter): Promise<Map<Fruit, Buffer>> {
  const crops = new Map<Fruit, Buffer>()
  for (const item of items) {
    try {
      for await (const [pixels, shown] of picturesOf(item)) {
        for (const fruit of shown) crops.set(fruit, await cropOf(pixels, fruit))
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      reporter.warn(`some fruit is not drawn: ${error.message}`)
    }
  }
  return crops
}
