import {lazyPackage} from '../../base/system/lazy.js'

const exifReader = lazyPackage<typeof import('exif-reader')>('exif-reader')

/** When a photo was taken, by the camera's own clock, so with no time zone. */
export function takenFrom(exif: Buffer | undefined): string | undefined {
  try {
    const taken = exif && exifReader()(exif).Photo?.DateTimeOriginal
    // A clock that was never set gives zeros.
    return taken && taken.getUTCFullYear() > 1970 ? taken.toISOString().slice(0, 19) : undefined
  } catch {
    // Damaged EXIF does not spoil the photo.
    return undefined
  }
}
