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
import {copyOfDepth, type DepthFrame} from '../../media/image/depth.js'
import {copyOf, type Photo} from '../../media/image/letterbox.js'
import type {Detection, DetectOptions, Detector} from './detector.js'
import {faultOfPhoto} from './model-error.js'

/** Anything that carries a photo: a manifest's entry, a frame of a video. */
export interface Shot {
  photo: Photo
  depth?: DepthFrame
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

/** The next shot is taken before this one is started on, so its buffer must be copied first. */
async function* held<T extends Shot | Photo>(shots: Iterable<T> | AsyncIterable<T>) {
  for await (const shot of shots) {
    const {photo, depth}: Shot = shot && typeof shot === 'object' && 'photo' in shot ? shot : {photo: shot}
    const copy = async () => ({photo: copyOf(photo), depth: depth && copyOfDepth(depth)})
    // A fault is thrown when the copy is awaited, and costs that shot only.
    const copying = copy()
    copying.catch(() => {})
    yield {shot, copying}
  }
}

/** An outcome for each photo or shot, in order and as soon as it is ready. Only a few are held at once. */
export function detectStream<T extends Shot | Photo>(
  detector: Pick<Detector, 'detect'>,
  shots: Iterable<T> | AsyncIterable<T>,
  {threads}: {threads?: number} = {},
): AsyncIterable<Outcome<T>> {
  const attempt = async ({shot, copying}: {shot: T; copying: Promise<Shot>}): Promise<Outcome<T>> => {
    try {
      const {photo, depth} = await copying
      return {shot, detection: await detector.detect(photo, {depth})}
    } catch (error) {
      return {shot, error: faultOfPhoto(error)}
    }
  }
  return pMapIterable(held(shots), attempt, readAhead(threads))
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
    classes: detector.classes,
    predicted: detector.settings,
    ...(shard && {shard}),
    images,
  })
}
