// A photo in an export, in a form that every tool shows the same way up.
import {constants, copyFile} from 'node:fs/promises'
import {extname} from 'node:path'
import {readHeader} from '../../../media/image/header.js'
import {withPhoto} from '../../../media/image/photo.js'

const EXTENSIONS: Record<string, string[] | undefined> = {jpeg: ['.jpg', '.jpeg'], png: ['.png'], webp: ['.webp']}

/**
 * Copies a photo to `stem` plus an extension that fits its content, which it returns.
 * Many tools ignore EXIF, and browsers show neither TIFF nor HEIC, so such photos become upright JPEGs.
 */
export async function exportPhoto(path: string, stem: string): Promise<string> {
  const {format, orientation} = await readHeader(path)
  const extensions = EXTENSIONS[format]
  if (!extensions || orientation > 1) {
    await withPhoto(path, (photo) => photo.jpeg({quality: 95, chromaSubsampling: '4:4:4'}).toFile(`${stem}.jpg`))
    return '.jpg'
  }
  const extension = extensions.includes(extname(path).toLowerCase()) ? extname(path) : extensions[0]
  // Never a link: other tools repair the photos of a dataset in place.
  await copyFile(path, stem + extension, constants.COPYFILE_FICLONE)
  return extension
}
