// Pictures of photos with their boxes, for people to look at.
import pMap from 'p-map'
import type {Sharp} from 'sharp'
import {type Box, type ImageEntry, type Manifest, photoPath} from '../../base/documents/manifest.js'
import {SIGNATURE} from '../../base/files/derived.js'
import {writeAtomically} from '../../base/files/write.js'
import type {Size} from '../../base/geometry/box.js'
import {moveBox, scaling} from '../../base/geometry/move.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {defaultThreads} from '../../base/system/threads.js'
import {MOST_LABELS, overlaySvg} from './overlay.js'
import {type PhotoFile, type Pixels, pixelsToSharp, readPixels, scaledToLongSide} from './photo.js'
import {makePictureFolder, planPictures} from './pictures.js'

/** Larger photos are drawn at this size. */
const LONGEST_SIDE = 4096

export interface DrawOptions {
  /** Replaces files that are not earlier pictures. The manifest's photos are never replaced. */
  force?: boolean
  threads?: number
  reporter?: Reporter
}

/** `frame` is the size that the boxes refer to. */
export function withBoxes(pixels: Pixels, boxes: Box[], frame: Size, classes: string[]): Sharp {
  const scaled = boxes.map((box) => moveBox(box, scaling(frame, pixels)))
  return pixelsToSharp(pixels).composite([{input: Buffer.from(overlaySvg(scaled, classes, pixels))}])
}

export async function drawPicture(photo: PhotoFile, image: ImageEntry, classes: string[], path: string) {
  const size = scaledToLongSide(image, Math.min(LONGEST_SIDE, Math.max(image.width, image.height)))
  const pixels = await readPixels(photo, size)
  const jpeg = await withBoxes(pixels, image.boxes ?? [], image, classes)
    .withExif({IFD0: {Software: SIGNATURE}})
    .jpeg({quality: 85, chromaSubsampling: '4:4:4', optimiseCoding: false})
    .toBuffer()
  await writeAtomically(path, jpeg)
}

/** Writes a picture of each photo that has no error, but of no video's frames, into `folder`, and returns their paths. */
export async function drawManifest(manifest: Manifest, folder: string, options: DrawOptions = {}): Promise<string[]> {
  const {force, threads = defaultThreads(), reporter = silent} = options
  const paths = await planPictures(manifest, folder, force)
  const pictures = manifest.images.flatMap((image, at) =>
    image.error || image.frame !== undefined ? [] : {image, path: paths[at]},
  )
  await makePictureFolder(folder, paths)
  let done = 0
  const draw = async ({image, path}: (typeof pictures)[number]) => {
    await drawPicture(photoPath(manifest, image), image, manifest.classes, path)
    reporter.progress('Drawing', ++done, pictures.length)
    return path
  }
  const written = await pMap(pictures, draw, {concurrency: threads})
  if (pictures.some(({image}) => (image.boxes?.length ?? 0) > MOST_LABELS)) {
    reporter.note(`Only the first ${MOST_LABELS} boxes of a picture are labelled.`)
  }
  reporter.note(`Drew ${written.length} ${written.length === 1 ? 'picture' : 'pictures'} in ${folder}.`)
  return written
}
