// The photos that a list of files, folders, globs and sources names, as one list.
import {basename, dirname, join, resolve} from 'node:path'
import type {PathOrJson} from '../../base/documents/document.js'
import {type Listed, type Listing, onlySplit, photoPath, type Split} from '../../base/documents/manifest.js'
import {InputError, UsageError} from '../../base/errors.js'
import {isDrawn} from '../../base/files/derived.js'
import {commonFolder, portableRelative} from '../../base/files/paths.js'
import {isVideoName} from '../../base/files/video-names.js'
import {listFiles} from '../../base/files/walk.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {counted} from '../../base/wording.js'
import {isPhotoName, otherPictures} from '../../media/image/find.js'
import {type Argument, expandArguments} from './arguments.js'

export interface GatherOptions {
  split?: Split
  /** Takes the videos in folders too, each as one entry. */
  videos?: boolean
  threads?: number
  reporter?: Reporter
}

/** Photos are not opened here: their size comes with their boxes. */
function unopened(root: string, paths: string[]): Listing {
  return {root: resolve(root), images: paths.map((path) => ({path}))}
}

/** With the pictures that we cannot read, so that each is reported as missing. */
async function findMedia(folder: string, {videos, reporter = silent}: GatherOptions): Promise<string[]> {
  const files = await listFiles(folder, undefined, (made) => reporter.note(`Left out ${made}, which strawberry made.`))
  const others = new Set(otherPictures(files))
  // In a folder, a .ts file is likelier to be a program than a video.
  const isVideo = (path: string) => isVideoName(path) && !path.endsWith('.ts') && !isDrawn(join(folder, path))
  return files.filter((path) => isPhotoName(path) || others.has(path) || (videos && isVideo(path)))
}

async function withoutLivePhotoVideos(manifest: Listing, reporter: Reporter): Promise<Listing> {
  if (!manifest.images.some(({path}) => isVideoName(path))) return manifest
  const {livePhotoVideos} = await import('../../media/video/live-photos.js')
  const videos = await livePhotoVideos(manifest.images.map((image) => photoPath(manifest, image)))
  if (videos.size > 0) reporter.note(`Left out the video of ${counted(videos.size, 'Live Photo')}.`)
  return {...manifest, images: manifest.images.filter((image) => !videos.has(photoPath(manifest, image)))}
}

async function partOf({kind, input}: Argument, {split, videos, ...options}: GatherOptions): Promise<Listing> {
  if (kind === 'photo') {
    if (split) throw new UsageError(`--split needs a dataset or a manifest, but ${input} is a photo`)
    return unopened(dirname(input), [basename(input)])
  }
  // A folder's labels are read only for their splits, so that a fault in them does not stop detection.
  if (kind === 'folder' && !split) return unopened(input, await findMedia(input, {videos, ...options}))
  const {loadSource} = await import('../dataset/load.js')
  const source = await loadSource(input, {...options, keepUnreadable: true})
  return split ? onlySplit(source, split) : source
}

/** In the order given, and each photo once. */
export async function gatherPhotos(inputs: PathOrJson[], options: GatherOptions = {}): Promise<Listing> {
  const parts: Listing[] = []
  for (const argument of await expandArguments(inputs, options.reporter ?? silent)) {
    parts.push(await partOf(argument, options))
  }
  if (parts.every(({images}) => images.length === 0)) {
    const names = inputs.map((input) => (typeof input === 'string' ? input : input.name)).join(', ')
    throw new InputError(`there are no ${options.split ? `${options.split} ` : ''}photos in ${names}`)
  }
  const root = commonFolder(parts.map((part) => part.root))
  const byPath = new Map<string, Listed>()
  for (const part of parts) {
    for (const image of part.images) {
      const path = part.root === root ? image.path : portableRelative(root, photoPath(part, image))
      if (!byPath.has(path)) byPath.set(path, {...image, path})
    }
  }
  return withoutLivePhotoVideos({root, images: [...byPath.values()]}, options.reporter ?? silent)
}
