// Detection over many photos, with the next ones decoded while the network runs.
import {pMapIterable} from 'p-map'
import {InputError} from '../../base/errors.js'
import {defaultThreads} from '../../base/system/threads.js'
import type {Photo} from '../../media/image/letterbox.js'
import type {Detection, Detector} from './detector.js'
import {ModelError} from './model-error.js'

/** Anything that carries a photo: a manifest's entry, a frame of a video. */
export interface Shot {
  photo: Photo
}

/** Either the detection, or why the photo could not be read. */
export type Outcome<T> = {shot: T} & (
  | {detection: Detection; error?: undefined}
  | {detection?: undefined; error: string}
)

/** An outcome for each shot, in order and as soon as it is ready. Only a few shots are held at once. */
export function detectStream<T extends Shot>(
  detector: Pick<Detector, 'detect'>,
  shots: Iterable<T> | AsyncIterable<T>,
  {threads = defaultThreads()}: {threads?: number} = {},
): AsyncIterable<Outcome<T>> {
  const attempt = async (shot: T): Promise<Outcome<T>> => {
    try {
      return {shot, detection: await detector.detect(shot.photo)}
    } catch (error) {
      if (error instanceof InputError && !(error instanceof ModelError)) return {shot, error: error.message}
      throw error
    }
  }
  // A photo under way keeps at most one core busy. Spare ones fill the waits, but would spill onto cores left to others.
  const concurrency = threads < defaultThreads() ? threads : 2 * threads
  return pMapIterable(shots, attempt, {concurrency, backpressure: 2 * concurrency})
}
