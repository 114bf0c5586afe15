// Rendered scenes of strawberry plants, written to a folder with a manifest of their exact labels.
import {existsSync} from 'node:fs'
import {readdir} from 'node:fs/promises'
import {join, resolve} from 'node:path'
import pMap from 'p-map'
import {writeDocument} from '../../base/documents/document.js'
import {
  createManifest,
  type ImageEntry,
  type Manifest,
  manifestDocument,
  photoPath,
} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {seededRandom} from '../../base/random.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {startPool} from '../../base/system/pool.js'
import {defaultThreads} from '../../base/system/threads.js'
import {counted} from '../../base/wording.js'
import {RENDERED_CLASSES} from '../../vision/render/labels.js'
import type {Background} from './background.js'
import type {Task} from './worker.js'

export interface SynthOptions {
  count: number
  /** The folder for `images/` and `manifest.json`. */
  out: string
  seed?: number
  /** The pictures' width in pixels, 640 by default. Their height is three quarters of it. */
  size?: number
  /** Labelled photos, which show behind the plants in half of the scenes. Those in val and test are not used. */
  backgrounds?: Manifest
  /** Also write each scene's depth picture to `depth/`. */
  depth?: boolean
  /** Write into a folder that holds other files. */
  force?: boolean
  threads?: number
  reporter?: Reporter
}

const PHOTO_SHARE = 0.5
/** The focal length ÷ the width of a common depth camera's picture: a field of view of 70°. */
const DEPTH_FOCAL = 0.71

function backgroundsOf(source: Manifest): Background[] {
  const photos = source.images.flatMap((image) => {
    const {width, height, boxes, labelled, split = 'train'} = image
    return boxes && split === 'train' ? [{file: photoPath(source, image), width, height, boxes, labelled}] : []
  })
  if (photos.length === 0) throw new InputError('the backgrounds have no labelled photos outside val and test')
  return photos
}

export async function assertEmptyFolder(folder: string): Promise<void> {
  if (existsSync(folder) && (await readdir(folder)).some((name) => !name.startsWith('.'))) {
    throw new InputError(`${folder} already holds files\n  Choose another --out, or pass --force to write there.`)
  }
}

/** The same seed gives the same scenes, and a larger count only adds to them. */
export async function synthesise(options: SynthOptions): Promise<Manifest> {
  const {count, out, seed = 0, size: width = 640, threads = defaultThreads(), reporter = silent} = options
  const photos = options.backgrounds ? backgroundsOf(options.backgrounds) : []
  if (!options.force) await assertEmptyFolder(out)
  const folder = resolve(out)
  const size = {width, height: Math.round(0.75 * width)}
  const depthFocal = options.depth ? Math.round(DEPTH_FOCAL * width) : undefined

  const workers = Math.min(threads, count)
  const pool = startPool<Task, ImageEntry>(new URL('./worker.js', import.meta.url), workers)
  let done = 0
  const render = async (index: number) => {
    const random = seededRandom('background', seed, index)
    const background = random.chance(PHOTO_SHARE) ? photos[random.index(photos.length)] : undefined
    const image = await pool.run({folder, seed, index, size, background, depthFocal})
    reporter.progress('Rendering', ++done, count)
    return image
  }
  const images = await pMap(Array(count).keys(), render, {concurrency: 2 * workers}).finally(pool.close)

  const classes = [...new Set([...RENDERED_CLASSES, ...(options.backgrounds?.classes ?? [])])]
  const manifest = createManifest({root: folder, classes, images})
  await writeDocument(manifestDocument, manifest, join(folder, 'manifest.json'))
  reporter.note(`Wrote ${counted(count, 'scene')} to ${out}.`)
  if (depthFocal) {
    const intrinsics = [depthFocal, depthFocal, (size.width - 1) / 2, (size.height - 1) / 2]
    reporter.note(`Their depth is in ${join(out, 'depth')}, with --intrinsics ${intrinsics.join(',')}.`)
  }
  return manifest
}
