// Keeps worker threads one batch ahead of training.
import {startPool} from '../../../base/system/pool.js'
import type {LoaderSetup} from './compose.js'
import type {MicroBatch} from './micro-batch.js'

export interface Loader {
  /** The micro-batches of the next `batches` batches. */
  next(batches: number): Promise<MicroBatch[]>
  release(): Promise<void>
}

export function startLoader(setup: LoaderSetup, firstImage: number, threads: number): Loader {
  const perBatch = setup.settings.batch / setup.shape.images
  const pool = startPool<number, MicroBatch>(
    new URL('./worker.js', import.meta.url),
    Math.min(threads, perBatch),
    setup,
  )
  const ordered: Promise<MicroBatch>[] = []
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

  orderUpTo(perBatch)
  return {
    next(batches) {
      orderUpTo((batches + 1) * perBatch)
      return Promise.all(ordered.splice(0, batches * perBatch))
    },
    release: () => pool.close(),
  }
}
