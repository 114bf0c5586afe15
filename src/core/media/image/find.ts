// Telling photos by their names.
import {extname} from 'node:path'
import {listFiles} from '../../base/files/walk.js'

const PHOTO = /\.(jpe?g|jpe|jfif|jif|mpo|png|webp|tiff?|hei[cf]|hif|avif|bmp|dib)$/i
const CAMERA_RAW = /\.(dng|cr[23w]|nef|nrw|arw|sr[2fw]|raf|orf|rw[2l]|pef|gpr|3fr|iiq|x3f)$/i
const OTHER_PICTURE = /\.(gif|jp[2xf]|j2[ck]|jpeg2000|jxl|jxr|p[bgpnf]m|tga|exr|hdr|psd|pcx|qoi)$/i

export const isPhotoName = (path: string) => PHOTO.test(path)
export const isCameraRawName = (path: string) => CAMERA_RAW.test(path)

/**
 * The pictures among these files that are in none of the formats of `isPhotoName`, which must not be passed over in silence.
 * One that has a photo of the same name beside it, as a camera's raw file has, is only another form of that photo.
 */
export function otherPictures(paths: string[]): string[] {
  const others = paths.filter((path) => CAMERA_RAW.test(path) || OTHER_PICTURE.test(path))
  if (others.length === 0) return []
  const stemOf = (path: string) => path.slice(0, -extname(path).length).toLowerCase()
  const photos = new Set(paths.filter(isPhotoName).map(stemOf))
  return others.filter((path) => !photos.has(stemOf(path)))
}

/** The photos in a folder and below it: sorted, relative to it, with `/`. */
export async function findPhotos(folder: string): Promise<string[]> {
  return (await listFiles(folder)).filter(isPhotoName)
}
