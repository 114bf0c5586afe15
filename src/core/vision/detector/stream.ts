// Detection over many photos, with the next ones decoded while the network runs.
import {pMapIterable} from 'p-map'
import {
  createManifest,
  type ImageEntry,
  type Listing,
  type Manifest,
  photoPath,
  withoutBoxes,
  withSize,
} from '../../base/documents/manifest.js'
import {silent} from '../../base/reporter.js'
import {defaultThreads} from '../../base/system/threads.js'
import type {Photo} from '../../media/image/letterbox.js'
import {classesOf, type Detection, type DetectOptions, type Detector} from './detector.js'
import {faultOfPhoto} from './model-error.js'

/** Anything that carries a photo: a manifest's entry, a frame of a video. */
export interface Shot {
  photo: Photo
}

/** Either the detection, or why the photo could not be read. */
export type Outcome<T> = {shot: T} & (
  | {detection: Detection; error?: undefined}
  | {detection?: undefined; error: string}
)

/** A photo under way keeps at most one core busy. Spare ones fill the waits, but would spill onto cores left to others. */
export function readAhead(threads = defaultThreads()) {
  const concurrency = threads < defaultThreads() ? threads : 2 * threads
  return {concurrency, backpressure: 2 * concurrency}
}

/** An outcome for each shot, in order and as soon as it is ready. Only a few shots are held at once. */
export function detectStream<T extends Shot>(
  detector: Pick<Detector, 'detect'>,
  shots: Iterable<T> | AsyncIterable<T>,
  {threads}: {threads?: number} = {},
): AsyncIterable<Outcome<T>> {
  const attempt = async (shot: T): Promise<Outcome<T>> => {
    try {
      return {shot, detection: await detector.detect(shot.photo)}
    } catch (error) {
      return {shot, error: faultOfPhoto(error)}
    }
  }
  return pMapIterable(shots, attempt, readAhead(threads))
}

/** The photos with predicted boxes. A photo that cannot be read gets `error` in their place. */
export async function detectManifest(
  detector: Detector,
  manifest: Listing,
  {threads, reporter = silent}: Pick<DetectOptions, 'threads' | 'reporter'> = {},
): Promise<Manifest> {
  const shots = manifest.images.map((entry) => ({entry, photo: photoPath(manifest, entry)}))
  const images: ImageEntry[] = []
  for await (const {shot, detection, error} of detectStream(detector, shots, {threads})) {
    images.push(withSize({...withoutBoxes(shot.entry), ...(detection ?? {error})}))
    reporter.progress('Detecting', images.length, shots.length)
  }
  const {root, shard} = manifest
  return createManifest({
    root,
    classes: classesOf(detector),
    predicted: detector.settings,
    ...(shard && {shard}),
    images,
  })
}
