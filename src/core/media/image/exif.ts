// When and where a photo was taken.
import type {Exif} from 'exif-reader'
import sharp from 'sharp'
import type {ImageEntry} from '../../base/documents/manifest.js'
import {lazyPackage} from '../../base/system/lazy.js'

const exifReader = lazyPackage<typeof import('exif-reader')>('exif-reader')

export type Capture = Pick<ImageEntry, 'taken' | 'gps'>

/** By the camera's own clock, so with no time zone. A clock that was never set gives zeros. */
function takenFrom({Photo}: Exif): Capture['taken'] {
  const time = Photo?.DateTimeOriginal ?? Photo?.DateTimeDigitized
  return time && time.getUTCFullYear() > 1970 ? time.toISOString().slice(0, 19) : undefined
}

/** EXIF stores degrees, minutes and seconds. Some cameras write 0/0 for the parts that they do not use. */
function toDegrees(parts: number[] | undefined, isNegative: boolean): number {
  const [degrees = Number.NaN, minutes, seconds] = [parts ?? []].flat()
  const angle = degrees + (minutes || 0) / 60 + (seconds || 0) / 3600
  // Seven decimals are about a centimetre.
  return Number((isNegative ? -angle : angle).toFixed(7))
}

/** A receiver without a fix writes zeros, or the status V for void. */
function gpsFrom({GPSInfo: tags}: Exif): Capture['gps'] {
  if (!tags || tags.GPSStatus === 'V') return undefined
  const latitude = toDegrees(tags.GPSLatitude, tags.GPSLatitudeRef === 'S')
  const longitude = toDegrees(tags.GPSLongitude, tags.GPSLongitudeRef === 'W')
  const isPlace = Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 && (latitude !== 0 || longitude !== 0)
  return isPlace ? [latitude, longitude] : undefined
}

/** Holds only the fields that the EXIF has. */
export function captureFrom(exif: Buffer | undefined): Capture {
  if (!exif) return {}
  try {
    const tags = exifReader()(exif)
    const [taken, gps] = [takenFrom(tags), gpsFrom(tags)]
    return {...(taken && {taken}), ...(gps && {gps})}
  } catch {
    // Damaged EXIF does not spoil the photo.
    return {}
  }
}

/** False also for EXIF that is damaged, of which the decoder may still make something. */
export function isStoredUpright(exif: Buffer | undefined): boolean {
  try {
    const tags = exif ? exifReader()(exif).Image : {}
    return Boolean(tags) && (tags?.Orientation ?? 1) === 1
  } catch {
    return false
  }
}

/** From the file's header alone. A file that is missing or unreadable has neither field. */
export async function readCapture(path: string): Promise<Capture> {
  const metadata = await sharp(path, {limitInputPixels: false})
    .metadata()
    .catch(() => undefined)
  return captureFrom(metadata?.exif)
}
