// What can be known of a photo without decoding it.
import {existsSync, statSync} from 'node:fs'
import {readFile} from 'node:fs/promises'
import {InputError} from '../../base/errors.js'
import {readPiece} from '../../base/files/piece.js'
import type {Size} from '../../base/geometry/box.js'
import {END_OF_JPEG, hasJpegEnd} from './jpeg.js'
import {readPixels, withPhoto} from './photo.js'

export interface PhotoHeader extends Size {
  /** As sharp names it: `jpeg`, `png`, `heif` and so on. */
  format: string
  /** EXIF's, from 1 to 8. The width and height are the upright photo's. */
  orientation: number
}

/** A HEIF is a row of parts that each start with their length. 0 and 1 stand for lengths that are stored otherwise. */
function hasWholeParts(path: string): boolean {
  const {size} = statSync(path)
  let at = 0
  while (at + 4 <= size) {
    const length = readPiece(path, 4, () => at).readUInt32BE()
    if (length < 8) return true
    at += length
  }
  return at <= size
}

/** False if a copy may have been cut short, in the formats whose header does not show that. */
async function endsProperly(path: string, format: string): Promise<boolean> {
  const tail = () => readPiece(path, 16, (size) => size - 16)
  if (format === 'jpeg') return tail().includes(END_OF_JPEG) || hasJpegEnd(await readFile(path))
  if (format === 'heif') return hasWholeParts(path)
  return format !== 'png' || tail().includes('IEND')
}

/** Refuses a file that is empty, no photo or cut short. */
export async function readHeader(path: string): Promise<PhotoHeader> {
  const metadata = await withPhoto(path, (photo) => photo.metadata()).catch((error) => {
    const size = existsSync(path) ? statSync(path).size : undefined
    throw size ? error : new InputError(`${path} is ${size === 0 ? 'an empty file' : 'not there'}`)
  })
  const {autoOrient, format, orientation = 1} = metadata
  if (!(await endsProperly(path, format))) await readPixels(path, {width: 8, height: 8})
  return {...autoOrient, format, orientation}
}
