// Keeps worker threads one batch ahead of training.
import {startPool} from '../../../base/system/pool.js'
import type {LoaderSetup} from './compose.js'
import type {Group} from './group.js'

export interface Loader {
  /** The groups of the next `batches` batches. */
  next(batches: number): Promise<Group[]>
  release(): Promise<void>
}

export function startLoader(setup: LoaderSetup, firstImage: number, threads: number): Loader {
  const groupsInBatch = setup.settings.batch / setup.shape.images
  const pool = startPool<number, Group>(
    new URL('./worker.js', import.meta.url),
    Math.min(threads, groupsInBatch),
    setup,
  )
  const ordered: Promise<Group>[] = []
  let nextImage = firstImage

  function orderUpTo(count: number): void {
    while (ordered.length < count) {
      const group = pool.run(nextImage)
      // A fault is thrown when its group is taken, not while it waits here.
      group.catch(() => {})
      ordered.push(group)
      nextImage += setup.shape.images
    }
  }

  orderUpTo(groupsInBatch)
  return {
    next(batches) {
      orderUpTo((batches + 1) * groupsInBatch)
      return Promise.all(ordered.splice(0, batches * groupsInBatch))
    },
    release: () => pool.close(),
  }
}
