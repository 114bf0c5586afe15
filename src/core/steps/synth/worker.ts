// Runs in a worker thread: renders one scene, and writes its picture.
import {join} from 'node:path'
import sharp from 'sharp'
import type {ImageEntry} from '../../base/documents/manifest.js'
import {writeAtomically} from '../../base/files/write.js'
import type {Size} from '../../base/geometry/box.js'
import {seededRandom} from '../../base/random.js'
import {pixelsToSharp} from '../../media/image/photo.js'
import {Renderer} from '../../vision/render/render.js'
import {randomScene} from '../../vision/render/scenes.js'
import {type Background, cropBackground, stillShown} from './background.js'

export interface Task {
  folder: string
  seed: number
  index: number
  size: Size
  background?: Background
  /** The focal length in pixels, if a depth picture is wanted. */
  depthFocal?: number
}

/** Some industrial cameras see no colour. */
const GREY_SHARE = 0.04
const SHARPENED_SHARE = 0.3

let renderer: Renderer | undefined

function depthPng(metres: Float32Array, size: Size): Promise<Buffer> {
  // As from a depth camera, 0 is no reading.
  const millimetres = Uint16Array.from(metres, (depth) => (depth < 65 ? Math.round(1000 * depth) : 0))
  return sharp(millimetres, {raw: {...size, channels: 1}})
    .toColourspace('grey16')
    .png({compressionLevel: 1})
    .toBuffer()
}

export default async function writeScene({
  folder,
  seed,
  index,
  size,
  background,
  depthFocal,
}: Task): Promise<ImageEntry> {
  const random = seededRandom('scene', seed, index)
  const photo = background && (await cropBackground(background, size, random))
  const scene = randomScene(random, {...size, focal: depthFocal, hasPhoto: photo !== undefined})
  renderer ??= new Renderer(size)
  const rendering = renderer.render(scene, {photo: photo?.pixels, seed: random.index(2 ** 31)})
  const boxes = [...rendering.boxes.map(({id, ...box}) => box), ...stillShown(photo?.boxes ?? [], rendering)]

  const name = `scene-${seed}-${String(index + 1).padStart(6, '0')}`
  if (depthFocal) await writeAtomically(join(folder, 'depth', `${name}.png`), await depthPng(rendering.depth(), size))
  const picture = pixelsToSharp(rendering.pixels).greyscale(random.chance(GREY_SHARE))
  if (random.chance(SHARPENED_SHARE)) picture.sharpen()
  const jpeg = picture.jpeg({quality: 60 + random.index(36), optimiseCoding: false})
  await writeAtomically(join(folder, 'images', `${name}.jpg`), await jpeg.toBuffer())
  return {path: `images/${name}.jpg`, ...size, ...(background?.labelled && {labelled: background.labelled}), boxes}
}
