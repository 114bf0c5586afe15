// Fitting a photo to a network's input: scaled with its proportions kept, and centred on grey.
import {statSync} from 'node:fs'
import {InputError} from '../../base/errors.js'
import {readPiece} from '../../base/files/piece.js'
import {clip, type Size} from '../../base/geometry/box.js'
import {type Located, moveBox} from '../../base/geometry/move.js'
import {isStoredUpright} from './exif.js'
import {readJpegHeader} from './jpeg.js'
import {type PhotoFile, type Pixels, resizePixels, scaledToLongSide, withPhoto} from './photo.js'

/** The grey that YOLO networks are trained with. */
export const PADDING = 114
/** How far our networks shrink their input, whose sides must therefore be multiples of it. */
export const STRIDE = 32

export type Photo = PhotoFile | Pixels

/** A long side, with no more padding than the stride needs; or the exact size of a network that takes only one. */
export type Fit = number | Size

export interface Letterbox {
  /** The upright photo, before scaling. */
  photo: Size
  /** Where the photo lies in the network's input. */
  window: Size & {left: number; top: number}
  /** The network's input. */
  pixels: Pixels
  exif?: Buffer
}

export function isPixels(photo: Photo): photo is Pixels {
  return typeof photo === 'object' && 'width' in photo
}

export function checkPixels({data, width, height}: Pixels): void {
  if (data?.BYTES_PER_ELEMENT !== 1)
    throw new InputError('pixels need their bytes in `data`, as a Uint8Array or a Buffer')
  if (data.length === width * height * 3 && [width, height].every((side) => Number.isInteger(side) && side > 0)) return
  const advice = data.length === width * height * 4 ? '\n  Give RGB, without alpha.' : ''
  throw new InputError(`${data.length} bytes are not ${width}×${height} pixels of three bytes each${advice}`)
}

/** For a caller that may write into its buffer again before the photo has been read. */
export function copyOf(photo: Photo): Photo {
  if (typeof photo === 'string') return photo
  if (photo instanceof Uint8Array) return new Uint8Array(photo)
  if (!photo || !isPixels(photo))
    throw new InputError('a photo is a path, the bytes of a file, or {data, width, height}')
  checkPixels(photo)
  return {data: new Uint8Array(photo.data), width: photo.width, height: photo.height}
}

function scaledSize(photo: Size, fit: Fit): Size {
  if (typeof fit === 'number') return scaledToLongSide(photo, fit)
  const scale = Math.min(fit.width / photo.width, fit.height / photo.height)
  return scaledToLongSide(photo, scale * Math.max(photo.width, photo.height))
}

/** Enough for the header of a photo without a large thumbnail. */
const HEADER_BYTES = 16_384

/** For a JPEG that needs no rotation. Asking sharp would cost a sixth of the time that decoding one megapixel takes. */
function quickMetadata(file: PhotoFile): {autoOrient: Size; exif?: Buffer} | undefined {
  if (typeof file === 'string' && !statSync(file, {throwIfNoEntry: false})?.isFile()) return undefined
  const start = typeof file === 'string' ? readPiece(file, HEADER_BYTES, () => 0) : file.subarray(0, HEADER_BYTES)
  const {width = 0, height = 0, exif} = readJpegHeader(Buffer.from(start.buffer, start.byteOffset, start.length)) ?? {}
  return width > 0 && height > 0 && isStoredUpright(exif) ? {autoOrient: {width, height}, exif} : undefined
}

async function scale(source: Photo, fit: Fit): Promise<{photo: Size; scaled: Pixels; exif?: Buffer}> {
  if (!isPixels(source)) {
    return withPhoto(source, async (pipeline, ownExif) => {
      const {autoOrient: photo, exif = ownExif} = quickMetadata(source) ?? (await pipeline.metadata())
      const {width, height} = scaledSize(photo, fit)
      const data = await pipeline.resize(width, height, {fit: 'fill', kernel: 'linear'}).raw().toBuffer()
      return {photo, scaled: {data, width, height}, exif}
    })
  }
  checkPixels(source)
  const photo = {width: source.width, height: source.height}
  return {photo, scaled: await resizePixels(source, scaledSize(photo, fit))}
}

function pad(scaled: Pixels, {width, height}: Size, left: number, top: number): Pixels {
  if (width === scaled.width && height === scaled.height) return scaled
  const data = new Uint8Array(width * height * 3).fill(PADDING)
  const rowLength = scaled.width * 3
  for (let row = 0; row < scaled.height; row++) {
    data.set(scaled.data.subarray(row * rowLength, (row + 1) * rowLength), ((top + row) * width + left) * 3)
  }
  return {data, width, height}
}

export async function letterbox(source: Photo, fit: Fit, stride = STRIDE): Promise<Letterbox> {
  const {photo, scaled, exif} = await scale(source, fit)
  const {width, height} = scaled
  const roundUp = (side: number) => Math.ceil(side / stride) * stride
  const input = typeof fit === 'number' ? {width: roundUp(width), height: roundUp(height)} : fit
  const [left, top] = [Math.floor((input.width - width) / 2), Math.floor((input.height - height) / 2)]
  return {photo, window: {left, top, width, height}, pixels: pad(scaled, input, left, top), exif}
}

/** Planes of red, green and blue from 0 to 1: the NCHW layout, for one photo. */
export function toPlanes({data, width, height}: Pixels): Float32Array {
  const area = width * height
  const planes = new Float32Array(3 * area)
  for (let pixel = 0; pixel < area; pixel++) {
    planes[pixel] = data[3 * pixel] / 255
    planes[area + pixel] = data[3 * pixel + 1] / 255
    planes[2 * area + pixel] = data[3 * pixel + 2] / 255
  }
  return planes
}

/** A box in the network's input, as a box in the photo. A point may lie beyond the photo's edge, but the box does not. */
export function toPhotoBox<Box extends Located>(box: Box, {photo, window}: Pick<Letterbox, 'photo' | 'window'>): Box {
  const [across, down] = [photo.width / window.width, photo.height / window.height]
  const moved = moveBox(box, (x, y) => [(x - window.left) * across, (y - window.top) * down])
  return {...moved, xyxy: clip(moved.xyxy, photo)}
}
