// What the report takes from the photos themselves. One that cannot be read costs only its own pictures.
import {type ImageEntry, photoPath} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {clamp, intersectionArea, type Size, type Xyxy} from '../../base/geometry/box.js'
import {type Pixels, pixelsToSharp, readPixels, scaledToLongSide} from '../../media/image/photo.js'
import {html, type Markup} from './html.js'
import type {Mistake} from './mistakes.js'

const CROP_SIZE = 200
/** Enough for a small fruit to be recognised, and little enough for a 200-megapixel photo to fit in memory. */
const LONGEST_SIDE = 4096

async function pixelsOf(root: string, image: ImageEntry, size: Size): Promise<Pixels | undefined> {
  return readPixels(photoPath({root}, image), size).catch((error) => {
    if (error instanceof InputError) return undefined
    throw error
  })
}

/** Mean luma (BT.601), from 0 to 100. */
export async function brightnessOf(root: string, image: ImageEntry): Promise<number | undefined> {
  const pixels = await pixelsOf(root, image, {width: 32, height: 32})
  if (!pixels) return undefined
  const total = pixels.data.reduce((total, value, index) => total + value * [0.299, 0.587, 0.114][index % 3], 0)
  return Math.round(total / (32 * 32) / 2.55)
}

/** A square about the box with as much again around it, moved or cut to stay within the photo. */
function regionAround([left, top, right, bottom]: Xyxy, photo: Size): Xyxy {
  const side = Math.max(2 * (right - left), 2 * (bottom - top), 64)
  const [width, height] = [Math.min(side, photo.width), Math.min(side, photo.height)]
  const x = clamp((left + right - width) / 2, 0, photo.width - width)
  const y = clamp((top + bottom - height) / 2, 0, photo.height - height)
  return [x, y, x + width, y + height]
}

async function cropOf(pixels: Pixels, region: Xyxy, scale: number): Promise<string> {
  const [left, top, right, bottom] = region.map((value, side) =>
    clamp(Math.round(value * scale), 0, (side % 2 ? pixels.height : pixels.width) - (side < 2 ? 1 : 0)),
  )
  const jpeg = await pixelsToSharp(pixels)
    .extract({left, top, width: Math.max(1, right - left), height: Math.max(1, bottom - top)})
    .resize(CROP_SIZE, CROP_SIZE, {fit: 'inside'})
    .jpeg({quality: 75})
    .toBuffer()
  return `data:image/jpeg;base64,${jpeg.toString('base64')}`
}

function placed([left, top, right, bottom]: Xyxy): Markup {
  const [x, y, width, height] = [left, top, right - left, bottom - top].map((value) => Number(value.toFixed(1)))
  return html`x="${x}" y="${y}" width="${Math.max(0, width)}" height="${Math.max(0, height)}"`
}

function outline(kind: 'label' | 'prediction', xyxy: Xyxy): Markup {
  return html`<rect class="edge" ${placed(xyxy)}/><rect class="${kind}" ${placed(xyxy)}/>`
}

/** A picture of each mistake, all of which are in one photo, with the labels around it. */
export async function drawMistakes(root: string, mistakes: Mistake[]): Promise<[Mistake, Markup][]> {
  const {image, truth} = mistakes[0].photo
  const size = scaledToLongSide(image, Math.min(LONGEST_SIDE, Math.max(image.width, image.height)))
  const pixels = await pixelsOf(root, image, size)
  const draw = async (mistake: Mistake): Promise<[Mistake, Markup]> => {
    const region = regionAround(mistake.box.xyxy, image)
    const crop = pixels && (await cropOf(pixels, region, size.width / image.width))
    const neighbours = truth.filter((box) => box !== mistake.box && intersectionArea(box.xyxy, region) > 0)
    const viewBox = [region[0], region[1], region[2] - region[0], region[3] - region[1]].join(' ')
    const picture = html`<svg viewBox="${viewBox}" role="img" aria-label="${mistake.text}">
      ${crop && html`<image href="${crop}" ${placed(region)} preserveAspectRatio="none"/>`}
      <g opacity="0.7">${neighbours.map(({xyxy}) => outline('label', xyxy))}</g>
      ${truth.includes(mistake.box) && outline('label', mistake.box.xyxy)}
      ${mistake.prediction && outline('prediction', mistake.prediction.xyxy)}</svg>`
    return [mistake, picture]
  }
  return Promise.all(mistakes.map(draw))
}
