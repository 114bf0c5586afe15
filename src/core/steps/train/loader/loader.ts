// Keeps worker threads ahead of training.
import {InputError} from '../../../base/errors.js'
import type {Reporter} from '../../../base/reporter.js'
import type {Device} from '../../../base/system/devices.js'
import {startPool} from '../../../base/system/pool.js'
import type {Composed, LoaderSetup} from './compose.js'
import type {MicroBatch} from './micro-batch.js'

export interface Loader {
  /** The micro-batches of the next `batches` batches. */
  next(batches: number): Promise<MicroBatch[]>
  release(): Promise<void>
}

/** A GPU takes a batch faster than a thread makes one. Each thread holds a copy of the labels, so there are no more than this. */
const GPU_FEEDERS = 8

export function startLoader(
  setup: LoaderSetup,
  firstImage: number,
  {device, threads, reporter}: {device: Device; threads: number; reporter: Reporter},
): Loader {
  const perBatch = setup.settings.batch / setup.shape.images
  const ahead = device === 'cpu' ? perBatch : Math.max(perBatch, GPU_FEEDERS)
  const pool = startPool<number, Composed>(new URL('./worker.js', import.meta.url), Math.min(threads, ahead), setup)
  const ordered: Promise<Composed>[] = []
  const faults = new Set<string>()
  let nextImage = firstImage

  function orderUpTo(count: number): void {
    while (ordered.length < count) {
      const microBatch = pool.run(nextImage)
      // A fault is thrown when its micro-batch is taken, not while it waits here.
      microBatch.catch(() => {})
      ordered.push(microBatch)
      nextImage += setup.shape.images
    }
  }

  orderUpTo(ahead)
  return {
    async next(batches) {
      orderUpTo(batches * perBatch + ahead)
      const composed = await Promise.all(ordered.splice(0, batches * perBatch))
      for (const fault of composed.flatMap((each) => each.faults)) {
        if (!faults.has(fault)) reporter.warn(`left out of training: ${fault}`)
        faults.add(fault)
      }
      const photos = setup.photos.length - setup.scenes
      if (faults.size > photos / 2)
        throw new InputError(
          `${faults.size} of the ${photos} training photos cannot be read\n  Check that they are whole, and still in their place.`,
        )
      return composed.map(({batch}) => batch)
    },
    release: () => pool.close(),
  }
}
