// Photos that sharp does not decode as they are: HEIC, BMP, and a JPEG that lacks its end marker.
import {statSync} from 'node:fs'
import {readFile} from 'node:fs/promises'
import sharp, {type Metadata, type Sharp, type SharpOptions} from 'sharp'
import {readPiece} from '../../base/files/piece.js'
import {END_OF_JPEG, hasJpegEnd} from './jpeg.js'
import type {PhotoFile, Pixels} from './photo.js'

type Options = SharpOptions & {limitInputPixels: number}

/**
 * RGBA pixels as an uncompressed TIFF. sharp converts colours only from a profile that is embedded in a file,
 * and this is the cheapest file that can hold one.
 */
function tiffWithProfile({data, width, height}: Pixels, profile: Buffer): Buffer {
  const [SHORT, LONG, BYTES] = [3, 4, 7]
  const header = Buffer.alloc(256)
  const tags = [
    [256, LONG, 1, width],
    [257, LONG, 1, height],
    [258, SHORT, 1, 8], // bits in a sample
    [262, SHORT, 1, 2], // RGB
    [273, LONG, 1, header.length], // where the pixels start
    [277, SHORT, 1, 4], // samples in a pixel
    [279, LONG, 1, data.length],
    [338, SHORT, 1, 2], // the fourth sample is alpha
    [34675, BYTES, profile.length, header.length + data.length],
  ]
  let at = header.writeUInt16LE(tags.length, header.writeUInt32LE(8, header.write('II*\0')))
  for (const [tag, type, count, value] of tags) {
    at = header.writeUInt16LE(type, header.writeUInt16LE(tag, at))
    at = header.writeUInt32LE(value, header.writeUInt32LE(count, at))
  }
  return Buffer.concat([header, data, profile])
}

/** A HEIC may name its colours by a number in place of a profile. 12 is Display P3, in ITU-T H.273. */
const NAMES_P3 = Buffer.from('colrnclx\0\x0c')

async function profileOf(bytes: Buffer, {icc}: Metadata): Promise<Buffer | undefined> {
  if (icc || !bytes.includes(NAMES_P3)) return icc
  const sample = sharp({create: {width: 1, height: 1, channels: 3, background: 'black'}})
  return (await sharp(await sample.withIccProfile('p3').png().toBuffer()).metadata()).icc
}

function fromRgba({data, width, height}: Pixels, {limitInputPixels}: Options): Sharp {
  return sharp(data, {raw: {width, height, channels: 4}, limitInputPixels})
}

async function openHeic(bytes: Buffer, metadata: Metadata, options: Options): Promise<Sharp> {
  const {decodeHeic} = await import('./heic.js')
  const [pixels, profile] = [await decodeHeic(bytes), await profileOf(bytes, metadata)]
  return profile ? sharp(tiffWithProfile(pixels, profile), {...options, unlimited: true}) : fromRgba(pixels, options)
}

async function openBmp(bytes: Buffer, options: Options): Promise<Sharp> {
  const {decode} = await import('bmp-ts')
  return fromRgba(decode(bytes, {toRGBA: true, maxResolutionInMP: options.limitInputPixels / 1e6}), options)
}

async function openUnended(jpeg: Buffer, options: Options): Promise<Sharp> {
  const ended = Buffer.concat([jpeg, END_OF_JPEG])
  // If pixels are missing too, the decoder meets the marker early. It only warns of that, and not when it also shrinks.
  await sharp(ended, {...options, failOn: 'warning'})
    .extractChannel(0)
    .raw()
    .toBuffer()
  return sharp(ended, options)
}

/** A second try at a photo that sharp failed on. Undefined if it is none of these kinds. */
export async function reopen(file: PhotoFile, options: Options): Promise<{photo: Sharp; exif?: Buffer} | undefined> {
  if (typeof file === 'string' && !statSync(file, {throwIfNoEntry: false})?.isFile()) return undefined
  const bytes = async () => (typeof file === 'string' ? readFile(file) : Buffer.from(file))
  const metadata = await sharp(file, options)
    .metadata()
    .catch(() => undefined)
  if (metadata?.compression === 'hevc')
    return {photo: await openHeic(await bytes(), metadata, options), exif: metadata.exif}
  if (metadata?.format === 'jpeg') {
    const jpeg = await bytes()
    if (!hasJpegEnd(jpeg)) return {photo: await openUnended(jpeg, options)}
  }
  const start = typeof file === 'string' ? readPiece(file, 2, () => 0) : Buffer.from(file.subarray(0, 2))
  return start.toString() === 'BM' ? {photo: await openBmp(await bytes(), options)} : undefined
}
