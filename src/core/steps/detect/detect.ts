// The whole of the detect step: from what the user named to predictions.
// What only some runs need is imported late, as start-up is most of the time that one photo takes.

import {readFile} from 'node:fs/promises'
import type {PathOrJson} from '../../base/documents/document.js'
import {createManifest, type ImageEntry, type Manifest, photoPath} from '../../base/documents/manifest.js'
import type {ManifestStream} from '../../base/documents/stream.js'
import {InputError} from '../../base/errors.js'
import {MAX_TEXT_BYTES} from '../../base/files/limit.js'
import {isVideoName} from '../../base/files/video-names.js'
import {silent} from '../../base/reporter.js'
import {counted} from '../../base/wording.js'
import {classesOf, type DetectOptions, type Detector, loadDetector} from '../../vision/detector/detector.js'
import {settleClasses} from '../../vision/track/sequence.js'
import type {Tracker} from '../../vision/track/tracker.js'
import {detectPhotoEntries} from './photos.js'
import {type Plan, type PlanOptions, planDetection} from './plan.js'

export interface DetectPhotosOptions extends DetectOptions, PlanOptions {
  /** Grades each fruit's maturity. */
  stages?: boolean
  /** Ends a camera or a stream. */
  signal?: AbortSignal
}

/** The most that an entry or a box usually takes in JSON. */
const BYTES_EACH = 100

/** Neighbouring photos go together, so that they are decoded side by side. Each video goes alone. */
function batchesOf({media, live}: Plan): ({video: ImageEntry} | {photos: ImageEntry[]})[] {
  const batches: ReturnType<typeof batchesOf> = []
  for (const entry of media.images) {
    const last = batches.at(-1)
    if (live || isVideoName(entry.path)) batches.push({video: entry})
    else if (last && 'photos' in last) last.photos.push(entry)
    else batches.push({photos: [entry]})
  }
  return batches
}

async function* detectAll(detector: Detector, plan: Plan, classes: string[], options: DetectPhotosOptions) {
  const {media, live, pictures} = plan
  const {reporter = silent} = options
  const trackers = options.track ? new Map<string, Tracker>() : undefined
  let [done, tiled] = [0, 0]
  try {
    for (const batch of batchesOf(plan)) {
      if ('video' in batch) {
        const {detectVideo} = await import('./videos.js')
        const source = live ?? {file: photoPath(media, batch.video)}
        yield* detectVideo(detector, source, batch.video, {...options, picture: pictures?.get(batch.video.path)})
        reporter.progress('Detecting', ++done, media.images.length)
        continue
      }
      const photos = {...media, images: batch.photos}
      for await (const image of detectPhotoEntries(detector, photos, {...options, pictures, classes, trackers})) {
        if (image.tiles) tiled++
        reporter.progress('Detecting', ++done, media.images.length)
        yield image
      }
    }
  } finally {
    await detector.release()
  }
  if (tiled > 0 && !options.tile)
    reporter.note(`Tiled ${counted(tiled, 'large photo')} with small fruit. --no-tile is faster.`)
  if (pictures) reporter.note(`Drew the boxes in ${options.draw}.`)
}

/** Predictions as they are made: an entry for each photo and each frame. Memory does not grow with their number. */
export async function streamDetections(
  inputs: PathOrJson[],
  model: PathOrJson,
  options: DetectPhotosOptions = {},
): Promise<ManifestStream & {media: Manifest}> {
  const plan = await planDetection(inputs, options)
  const {media, live} = plan
  const hasVideo = media.images.some(({path}) => isVideoName(path))
  const photoCount = live || hasVideo ? undefined : media.images.length
  const needsFfmpeg = live ? !options.raw || options.draw : hasVideo
  if (needsFfmpeg) await (await import('../../media/video/ffmpeg.js')).ffmpegBuild()
  const detector = await loadDetector(model, {lowLatency: live !== undefined, photoCount, ...options})
  if (media.shard)
    media.shard.model = (await import('../../base/hash.js')).shortHash(await readFile(detector.settings.model))
  if (options.draw)
    await (await import('../../media/image/pictures.js')).makePictureFolder(options.draw, plan.pictures?.values() ?? [])
  let head = createManifest({root: media.root, classes: classesOf(detector), predicted: detector.settings, images: []})
  if (options.stages) head = await (await import('../../vision/ripeness/stages.js')).gradeManifest(head, options)
  return {head, media, isLive: live !== undefined, images: detectAll(detector, plan, head.classes, options)}
}

/** Photos, videos, a camera or a stream, as one manifest. */
export async function detectPhotos(
  inputs: PathOrJson[],
  model: PathOrJson,
  options: DetectPhotosOptions = {},
): Promise<Manifest> {
  const {head, media, images: coming} = await streamDetections(inputs, model, options)
  const images: ImageEntry[] = []
  let bytes = 0
  for await (const image of coming) {
    images.push(image)
    bytes += image.path.length + BYTES_EACH * (1 + (image.boxes?.length ?? 0))
    if (bytes > MAX_TEXT_BYTES)
      throw new InputError('these are too many boxes for one document\n  Use --jsonl or --shard.')
  }
  settleClasses(images)
  if (!media.shard) return {...head, images}
  // The frames of a video share its place.
  const places = new Map(media.images.map(({path}, at) => [path, media.shard?.positions[at]]))
  const positions = images.map(({path}) => places.get(path) ?? 0)
  return {...head, shard: {...media.shard, positions}, images}
}
