// A few pictures of each plot with what was counted in them, to check by eye.
import {basename} from 'node:path'
import type {Box, ImageEntry} from '../../../base/documents/manifest.js'
import {measurePhoto, readPixels, scaledToLongSide} from '../../../media/image/photo.js'
import {frameAt} from '../../../media/video/still.js'
import {boxedPhoto, embedded} from '../../report/boxed-photo.js'
import {html, type Markup} from '../../report/html.js'
import type {File, Part, Week} from './week.js'

export interface Sample {
  file: File
  /** Of a photo in which nothing was found, nothing is kept. */
  image?: Omit<ImageEntry, 'boxes'>
  boxes: Box[]
}

const LONG_SIDE = 560
/** The width that the boxes' lines are in proportion to. */
const DRAWN_SIDE = 320

function samplesIn(file: File): Sample[] {
  const {fruit, stills, frames, error} = file.item
  if (error) return []
  if (!frames) {
    // A fruit that is tracked through photos may have its box in another.
    const own = fruit.filter(({image}) => basename(image.path) === basename(file.path))
    return [{file, image: own[0]?.image, boxes: own.map(({box}) => box)}]
  }
  const votes = new Map(fruit.map(({box}) => [box.id, box.class]))
  return stills.map(({boxes = [], ...image}) => ({
    file,
    image,
    boxes: boxes.flatMap((box) => (votes.has(box.id) ? {...box, class: votes.get(box.id) as string} : [])),
  }))
}

/** From the fullest picture to the emptiest, as false and missed fruit show most at those ends. */
export function chooseSamples({files}: Part, count: number): Sample[] {
  const samples = files.flatMap(samplesIn).sort((a, b) => b.boxes.length - a.boxes.length)
  const shares = count === 1 ? [0.5] : Array.from({length: count}, (_, index) => index / (count - 1))
  return [...new Set(shares.flatMap((share) => samples[Math.round(share * (samples.length - 1))] ?? []))]
}

async function pixelsOf({file: {item}, image}: Sample) {
  if (item.frames) return item.path.includes('://') ? undefined : frameAt(item.path, image?.time ?? 0, LONG_SIDE)
  return readPixels(item.path, scaledToLongSide(await measurePhoto(item.path), LONG_SIDE))
}

/** Undefined if the file can no longer be read. */
export async function drawSample({shown}: Week, sample: Sample): Promise<Markup | undefined> {
  const {file, image, boxes} = sample
  const reading = pixelsOf(sample)
  const address = await embedded(reading)
  const pixels = address && (await reading)
  if (!address || !pixels) return undefined
  const size = scaledToLongSide(pixels, DRAWN_SIDE)
  const byClass = shown.map(({name, style}) => ({name, style, own: boxes.filter((box) => box.class === name)}))
  const styled = byClass.flatMap(({style, own}) => own.map(({xyxy}) => ({xyxy, style})))
  const name = `${basename(file.path)}${image?.time === undefined ? '' : ` at ${image.time.toFixed(1)} s`}`
  const counts = byClass.flatMap(({name, own}) => (own.length > 0 ? `${own.length} ${name}` : [])).join(', ')
  return html`<figure><svg viewBox="0 0 ${size.width} ${size.height}" role="img" aria-label="${name}">${boxedPhoto(address, image ?? pixels, size, styled)}</svg>
    <figcaption><b>${counts || 'no fruit'}</b><br>${name}</figcaption></figure>`
}
