// Offline augmentation: changed copies of the training photos, written to a folder and added to the manifest.
import {join, resolve} from 'node:path'
import pMap from 'p-map'
import {withDigest} from '../../base/documents/digest.js'
import {writeDocument} from '../../base/documents/document.js'
import {type ImageEntry, type Manifest, manifestDocument, photoPath} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {portableRelative} from '../../base/files/paths.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {startPool} from '../../base/system/pool.js'
import {defaultThreads} from '../../base/system/threads.js'
import {claimFolder, copyName, removeStaleCopies} from './copies.js'
import {moveLabels} from './geometry.js'
import {chooseOperations, type Operation, type RecipeName} from './operations.js'
import type {Task} from './worker.js'

export interface AugmentOptions {
  /** `rtf`, unless `operations` are given. */
  recipe?: RecipeName
  /** One more copy for each. */
  operations?: readonly Operation[]
  seed?: number
  /** The folder for the copies and for `manifest.json`: `augmented` by default. */
  out?: string
  /** Write into a folder that holds other files. */
  force?: boolean
  threads?: number
  reporter?: Reporter
}

/** Copies the photos in train, and those that have no split yet. Copies are never copied again. */
export async function augmentManifest(source: Manifest, options: AugmentOptions = {}): Promise<Manifest> {
  const {seed = 0, out = 'augmented', force = false, threads = defaultThreads(), reporter = silent} = options
  const operations = chooseOperations(options.recipe, options.operations)
  const originals = source.images.filter(({split, original}) => !original && (split ?? 'train') === 'train')
  if (originals.length === 0) {
    throw new InputError('the source has no training photos to augment\n  Make some with strawberry split --ratios.')
  }
  await claimFolder(out, force)
  const folder = resolve(out)
  const tasks = originals.map(
    ({path, width, height}): Task => ({
      file: photoPath(source, {path}),
      size: {width, height},
      keys: [seed, path.normalize()],
      copies: operations.map((operation) => ({
        operation,
        file: join(folder, copyName(portableRelative(folder, photoPath(source, {path})), operation)),
      })),
    }),
  )
  await runTasks(tasks, threads, reporter)

  const copies = originals.flatMap((image, index) =>
    tasks[index].copies.map(
      ({operation, file}): ImageEntry => ({
        ...moveLabels(image, operation),
        path: portableRelative(source.root, file),
        original: image.path,
      }),
    ),
  )
  const written = new Set(copies.map((copy) => photoPath(source, copy)))
  const images = [...source.images.filter((image) => !written.has(photoPath(source, image))), ...copies]
  // Without `splitting`, split does not take the saved manifest for its own.
  const {splitting: _, ...manifest} = {...source, images}
  await writeDocument(manifestDocument, withDigest(manifest, 'augment'), join(folder, 'manifest.json'))
  await removeStaleCopies(folder, new Set(images.map((image) => photoPath(source, image))))
  reporter.note(`Wrote ${copies.length} copies of ${originals.length} photos to ${out}.`)
  if (originals.some(({split}) => !split)) {
    reporter.note('Photos without a split were copied too. Those that later go to val or test lose their copies.')
  }
  return manifest
}

async function runTasks(tasks: Task[], threads: number, reporter: Reporter): Promise<void> {
  const size = Math.min(threads, tasks.length)
  const pool = startPool<Task, void>(new URL('./worker.js', import.meta.url), size)
  let done = 0
  const run = async (task: Task) => {
    await pool.run(task)
    reporter.progress('Augmenting', ++done, tasks.length)
  }
  try {
    await pMap(tasks, run, {concurrency: size})
  } finally {
    await pool.close()
  }
}
