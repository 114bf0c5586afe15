// A whole photo, small enough to embed, with boxes that stay sharp in print.
import {InputError} from '../../base/errors.js'
import type {Size, Xyxy} from '../../base/geometry/box.js'
import {type Pixels, pixelsToSharp} from '../../media/image/photo.js'
import {html, type Markup} from './html.js'
import type {Stroke} from './plot.js'

/** The picture as a JPEG's address, or undefined if it cannot be read. */
export async function embedded(reading: Promise<Pixels | undefined>): Promise<string | undefined> {
  const pixels = await reading.catch((error) => {
    if (error instanceof InputError) return undefined
    throw error
  })
  const jpeg = pixels && (await pixelsToSharp(pixels).jpeg({quality: 70}).toBuffer())
  return jpeg && `data:image/jpeg;base64,${jpeg.toString('base64')}`
}

/** The content of an SVG of `size`, to which the photo is scaled from `frame`, the size that its boxes refer to. */
export function boxedPhoto(address: string, frame: Size, size: Size, boxes: {xyxy: Xyxy; style: Stroke}[]): Markup {
  const scale = size.width / frame.width
  const rectangle = ({xyxy: [left, top, right, bottom], style}: (typeof boxes)[number]) => {
    const [x, y, width, height] = [left, top, right - left, bottom - top].map((value) =>
      Math.max(0, value * scale).toFixed(1),
    )
    const place = html`x="${x}" y="${y}" width="${width}" height="${height}" fill="none"`
    return html`<rect ${place} stroke="#fff" stroke-width="2.8"/><rect ${place} stroke="${style.stroke}" stroke-width="1.6" stroke-dasharray="${style.strokeDasharray}"/>`
  }
  return html`<image href="${address}" width="${size.width}" height="${size.height}" preserveAspectRatio="none"/>${boxes.map(rectangle)}`
}
