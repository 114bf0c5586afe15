import {extname} from 'node:path'
import {listFiles} from '../../base/files/walk.js'
import {PHOTO_EXTENSIONS} from './photo.js'

export function isPhotoName(path: string): boolean {
  return PHOTO_EXTENSIONS.includes(extname(path).slice(1).toLowerCase())
}

/** The photos in a folder and below it: sorted, relative to it, with `/`. */
export async function findPhotos(folder: string): Promise<string[]> {
  return (await listFiles(folder)).filter(isPhotoName)
}
