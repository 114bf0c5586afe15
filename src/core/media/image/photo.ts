// Opening photos: always upright, 8-bit sRGB without alpha, whatever the file holds.
import sharp, {type Sharp} from 'sharp'
import {InputError, messageOf} from '../../base/errors.js'
import type {Size} from '../../base/geometry/box.js'
import {isCameraRawName} from './find.js'

/** A path, or the bytes of a file. */
export type PhotoFile = string | Uint8Array

/** Rows of red, green and blue bytes. */
export interface Pixels extends Size {
  data: Uint8Array
}

// Each photo is read once, so libvips's cache only costs time and memory. It also holds files open, which locks them on Windows.
sharp.cache(false)

/** The largest phone cameras make 200 million. */
export const MAX_PIXELS = 300_000_000

/** sharp's default `failOn` refuses ordinary photos from some Samsung phones. */
const INPUT = {failOn: 'truncated', autoOrient: true, limitInputPixels: MAX_PIXELS} as const

/** `exif` is the file's, where the pipeline starts from decoded pixels and so has none. */
type Use<T> = (photo: Sharp, exif?: Buffer) => Promise<T>

async function usePhoto<T>(file: PhotoFile, use: Use<T>): Promise<T> {
  // Most of these are TIFF files whose first picture is a thumbnail, which sharp would take for the photo.
  if (typeof file === 'string' && isCameraRawName(file)) throw new Error("it is a camera's raw file; export it as JPEG")
  const inSrgb = (photo: Sharp) => photo.removeAlpha().toColourspace('srgb')
  try {
    return await use(inSrgb(sharp(file, INPUT)))
  } catch (error) {
    // Asking only now costs other photos nothing.
    const reopened = await (await import('./other-formats.js')).reopen(file, INPUT)
    if (!reopened) throw error
    return use(inSrgb(reopened.photo), reopened.exif)
  }
}

/** Runs `use` on a pipeline that starts with the upright photo, and names the photo if it cannot be decoded. */
export async function withPhoto<T>(file: PhotoFile, use: Use<T>): Promise<T> {
  try {
    return await usePhoto(file, use)
  } catch (error) {
    const name = typeof file === 'string' ? file : 'the photo'
    const reason = messageOf(error)
      .split('\n')[0]
      .replace('pixel limit', `the limit of ${MAX_PIXELS / 1e6} megapixels`)
    throw new InputError(`${name} cannot be read as a photo: ${reason}`)
  }
}

/** The upright size, from the header alone. */
export async function measurePhoto(file: PhotoFile): Promise<Size> {
  return withPhoto(file, async (photo) => (await photo.metadata()).autoOrient)
}

/** Decodes a photo, scaled to exactly `size` if one is given. */
export async function readPixels(file: PhotoFile, size?: Size): Promise<Pixels> {
  return withPhoto(file, async (photo) => {
    if (size) photo.resize(size.width, size.height, {fit: 'fill', kernel: 'linear'})
    const {data, info} = await photo.raw().toBuffer({resolveWithObject: true})
    return {data, width: info.width, height: info.height}
  })
}

export function pixelsToSharp({data, width, height}: Pixels): Sharp {
  return sharp(data, {raw: {width, height, channels: 3}, limitInputPixels: MAX_PIXELS})
}

export async function resizePixels(pixels: Pixels, {width, height}: Size): Promise<Pixels> {
  if (width === pixels.width && height === pixels.height) return pixels
  const data = await pixelsToSharp(pixels).resize(width, height, {fit: 'fill', kernel: 'linear'}).raw().toBuffer()
  return {data, width, height}
}

/** The size with the same proportions whose longer side is `longSide`. */
export function scaledToLongSide({width, height}: Size, longSide: number): Size {
  const scale = longSide / Math.max(width, height)
  return {width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale))}
}
