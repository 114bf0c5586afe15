// Where the pictures that we draw go, and what they may replace.
import {existsSync, readdirSync, realpathSync, statSync} from 'node:fs'
import {join, posix, resolve} from 'node:path'
import {type Listed, type Listing, photoPath} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {DERIVED_MARK, isDrawn, MARKS} from '../../base/files/derived.js'
import {isWithin} from '../../base/files/paths.js'
import {isVideoName} from '../../base/files/video-names.js'
import {assertWritable, writeAtomically} from '../../base/files/write.js'

function sharedDepth(paths: string[][]): number {
  let depth = 0
  const isShared = (parts: string[]) => depth < parts.length - 1 && parts[depth] === paths[0][depth]
  while (paths.length > 0 && paths.every(isShared)) depth++
  return depth
}

/** Each photo's path below the folder that they all share, as a JPEG, or a video's as an MP4. No two are alike, and none leads upwards. */
function pictureNames({images, shard}: Listing): string[] {
  const paths = images.map(({path}) => path.split(/[\\/]/).filter((part) => !/^(\.{0,2}|\w:)$/.test(part)))
  // Shards draw into one folder, and must agree on its layout.
  const depth = shard ? 0 : sharedDepth(paths)
  const uses = new Map<string, number>()
  return paths.map((parts) => {
    const {dir, name, base} = posix.parse(parts.slice(depth).join('/'))
    let stem = posix.join(dir, name || 'photo')
    for (let earlier = uses.get(stem.toLowerCase()); earlier; earlier = uses.get(stem.toLowerCase())) {
      uses.set(stem.toLowerCase(), earlier + 1)
      stem = `${stem}-${earlier + 1}`
    }
    uses.set(stem.toLowerCase(), 1)
    return `${stem}.${isVideoName(base) ? 'mp4' : 'jpg'}`
  })
}

/** The path of each photo's picture. Earlier pictures may be replaced, other files by force, and the photos never. */
export async function planPictures(manifest: Listing, folder: string, force = false): Promise<string[]> {
  const refuse = (fault: string, advice = '') =>
    new InputError(`${fault}\n  Choose another folder for --draw${advice}.`)
  const isOneVideo = /\.mp4$/i.test(folder) && manifest.images.length === 1 && isVideoName(manifest.images[0].path)
  if (!isOneVideo && statSync(folder, {throwIfNoEntry: false})?.isDirectory() === false)
    throw refuse(`${folder} is a file`)
  const paths = isOneVideo ? [folder] : pictureNames(manifest).map((name) => join(folder, name))
  const taken = paths.filter((path) => existsSync(path))
  if (taken.length === 0) return paths
  const photos = manifest.images.map((image) => photoPath(manifest, image)).filter((path) => existsSync(path))
  const realPhotos = new Set(photos.map((path) => realpathSync.native(path)))
  for (const path of taken) {
    if (realPhotos.has(realpathSync.native(path)))
      throw refuse(`${path} is one of the ${isVideoName(path) ? 'videos' : 'photos'}`)
    await assertWritable(path)
    if (!force && !isDrawn(path)) throw refuse(`${path} already exists`, ', or pass --force to replace it')
  }
  return paths
}

/** Without the mark, pictures drawn inside a dataset would pass for its photos. `paths` are those planned. */
export async function makePictureFolder(folder: string, [first]: Iterable<string>): Promise<void> {
  if (first === folder || (existsSync(folder) && readdirSync(folder).length > 0)) return
  await writeAtomically(join(folder, DERIVED_MARK), MARKS.draw)
}

/** Leaves out what an earlier run drew into `folder`, which may lie among the photos. */
export async function withoutPictures(manifest: Listing, folder: string): Promise<Listing> {
  const images: Listed[] = []
  for (const image of manifest.images) {
    const path = photoPath(manifest, image)
    if (!isWithin(resolve(folder), path) || !isDrawn(path)) images.push(image)
  }
  return images.length > 0 ? {...manifest, images} : manifest
}
