// Pairing photos with the depth frames in a folder, by name.
import {resolve} from 'node:path'
import {type Listed, type Listing, photoPath} from '../../base/documents/manifest.js'
import {InputError, UsageError} from '../../base/errors.js'
import {isVideoName} from '../../base/files/video-names.js'
import {listFiles} from '../../base/files/walk.js'
import {grouped} from '../../base/grouped.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {counted, someOf} from '../../base/wording.js'

/** A path without its extension, from its name alone to all of it: `1`, `row2/1`, `farm/row2/1`. */
function endingsOf(path: string): string[] {
  const parts = path
    .replace(/\.[^./\\]*$/, '')
    .normalize()
    .toLowerCase()
    .split(/[\\/]/)
  return parts.map((_, more) => parts.slice(-1 - more).join('/'))
}

/** The photos, less any depth frames that lay among them, and the depth frame of each by the photo's path. */
export async function pairWithDepth(media: Listing, folder: string, reporter: Reporter = silent) {
  const video = media.images.find(({path}) => isVideoName(path))
  if (video) {
    throw new UsageError(
      `--depth goes with photos, but ${video.path} is a video\n  Pipe frames in with --raw and --raw-depth.`,
    )
  }
  const names = (await listFiles(folder)).filter((path) => /\.png$/i.test(path))
  const frames = new Set(names.map((path) => resolve(folder, path)))
  const images = media.images.filter((image) => !frames.has(photoPath(media, image)))
  if (images.length === 0) {
    throw new InputError(
      `the photos are PNGs inside ${folder}, so they cannot be told from its depth frames\n  Name the folder that holds only those.`,
    )
  }
  const byEnding = new Map(names.map((path) => [endingsOf(path).at(-1), resolve(folder, path)]))
  const frameOf = (image: Listed) =>
    endingsOf(photoPath(media, image))
      .map((ending) => byEnding.get(ending))
      .findLast(Boolean)
  const depths = new Map<string, string>()
  // One frame never serves two photos, such as row1/0001.jpg and row2/0001.jpg.
  for (const [frame, photos] of grouped(images, frameOf))
    if (frame && photos.length === 1) depths.set(photos[0].path, frame)
  const unpaired = images.map(({path}) => path).filter((path) => !depths.has(path))
  if (depths.size === 0) {
    throw new InputError(
      `${folder} has no depth frame for ${someOf(unpaired)}\n  Each needs a 16-bit PNG of the same name, in the same subfolder. It has ${names.length > 0 ? someOf(names) : 'no PNG'}.`,
    )
  }
  if (unpaired.length > 0) {
    reporter.warn(`${folder} has no depth frame for ${counted(unpaired.length, 'photo')}: ${someOf(unpaired)}.`)
  }
  return {media: {...media, images}, depths}
}
