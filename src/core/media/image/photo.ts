// Opening photos: always upright, 8-bit sRGB without alpha, whatever the file holds.
import sharp, {type Sharp} from 'sharp'
import {InputError, messageOf} from '../../base/errors.js'
import type {Size} from '../../base/geometry/box.js'

/** A path, or the bytes of a file. */
export type PhotoFile = string | Uint8Array

/** Rows of red, green and blue bytes. */
export interface Pixels extends Size {
  data: Uint8Array
}

/** BMP cannot be decoded. It is listed so that such a photo is reported, and not passed over. */
export const PHOTO_EXTENSIONS = ['jpg', 'jpeg', 'jfif', 'png', 'webp', 'tif', 'tiff', 'heic', 'heif', 'avif', 'bmp']

/** The largest phone cameras make 200 million. */
export const MAX_PIXELS = 300_000_000

/** sharp's default `failOn` refuses ordinary photos from some Samsung phones. */
const INPUT = {failOn: 'truncated', autoOrient: true, limitInputPixels: MAX_PIXELS} as const

async function isHeic(file: PhotoFile): Promise<boolean> {
  const metadata = await sharp(file, INPUT)
    .metadata()
    .catch(() => undefined)
  return metadata?.compression === 'hevc'
}

async function usePhoto<T>(file: PhotoFile, use: (photo: Sharp) => Promise<T>): Promise<T> {
  try {
    return await use(sharp(file, INPUT).removeAlpha().toColourspace('srgb'))
  } catch (error) {
    // sharp reads a HEIC's header but not its pixels. Asking only now costs other photos nothing.
    if (!(await isHeic(file))) throw error
    const {decodeHeic} = await import('./heic.js')
    const {data, width, height} = await decodeHeic(file)
    return use(sharp(data, {raw: {width, height, channels: 4}, limitInputPixels: MAX_PIXELS}).removeAlpha())
  }
}

/** Runs `use` on a pipeline that starts with the upright photo, and names the photo if it cannot be decoded. */
export async function withPhoto<T>(file: PhotoFile, use: (photo: Sharp) => Promise<T>): Promise<T> {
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
