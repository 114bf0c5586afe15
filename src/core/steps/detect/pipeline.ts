// The one way that photos and frames take: read, detect, grade, track, draw.
// What only some runs need is imported late, as start-up is most of the time that one photo takes.
import {pMapIterable} from 'p-map'
import {type ImageEntry, withSize} from '../../base/documents/manifest.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {isPixels} from '../../media/image/letterbox.js'
import {readPixels, scaledToLongSide} from '../../media/image/photo.js'
import type {Detector} from '../../vision/detector/detector.js'
import {faultOfPhoto} from '../../vision/detector/model-error.js'
import {readAhead} from '../../vision/detector/stream.js'
import {sequenceOf} from '../../vision/track/sequence.js'
import type {Tracker} from '../../vision/track/tracker.js'
import {detectSteps} from './detecting.js'
import type {DrawingOptions} from './drawing.js'
import {readSource, type Shot, type Source, type Step} from './source.js'

export interface PipelineOptions extends DrawingOptions {
  stages?: boolean
  /** By default videos are tracked, and photos are not. */
  track?: boolean
  /** By sequence. They outlast a source, as a video may stand between two photos of a folder. */
  trackers: Map<string, Tracker>
  /** The file to draw into, by the path of the photo or video. */
  pictures?: Map<string, string>
  /** Those of the output. Boxes of any other are dropped last, so that they still count in a track's vote. */
  classes: string[]
  signal?: AbortSignal
  threads?: number
  reporter?: Reporter
}

/** Frames are decoded at least this large to be drawn on or graded, or if they are live and may need tiles. */
const SIDE_TO_SHOW = 1280
const SIDE_TO_TILE = 8192

async function grading(classes: string[]): Promise<Step> {
  const {createColourCheck, gradePhoto} = await import('../../vision/ripeness/stages.js')
  const colours = createColourCheck(classes)
  return async ({image, photo}) => {
    const boxes = await gradePhoto(photo, image.boxes ?? [], classes, withSize(image))
    colours.add(image.boxes ?? [], boxes)
    colours.verify()
    return {image: {...image, boxes}}
  }
}

async function tracking(trackers: Map<string, Tracker>): Promise<Step> {
  const [{createTracker}, {FINE_SIDE}] = await Promise.all([
    import('../../vision/track/tracker.js'),
    import('../../vision/track/texture.js'),
  ])
  return async ({photo, weak, ...shot}) => {
    const {boxes = [], ...image} = withSize(shot.image)
    const tracker = trackers.get(sequenceOf(image)) ?? createTracker()
    trackers.set(sequenceOf(image), tracker)
    const pixels = isPixels(photo) ? photo : await readPixels(photo, scaledToLongSide(image, FINE_SIDE))
    return {image: {...image, ...tracker.track(pixels, {...image, boxes, weak})}}
  }
}

/** A fault of one photo or frame costs that one only. */
function attempting(step: Step) {
  return async (shot: Shot): Promise<Shot> => {
    if (shot.image.error !== undefined) return shot
    try {
      return {...shot, ...(await step(shot))}
    } catch (error) {
      const {boxes, ...image} = shot.image
      return {...shot, image: {...image, error: faultOfPhoto(error)}}
    }
  }
}

async function* oneByOne(shots: Iterable<Shot> | AsyncIterable<Shot>, step: (shot: Shot) => Promise<Shot>) {
  for await (const shot of shots) yield await step(shot)
}

/** An entry for each photo or frame of the source, in order and as soon as it is ready. */
export async function* runPipeline(
  detector: Detector,
  source: Source,
  options: PipelineOptions,
): AsyncGenerator<ImageEntry> {
  const isVideo = 'video' in source
  const {stages, track = isVideo, trackers, pictures, classes, signal, threads, reporter = silent} = options
  const {size, tile} = detector.settings
  const isLive = isVideo && !('file' in source.video)
  const needsDetail = stages || pictures || (isLive && tile === undefined)
  const longSide = tile ? SIDE_TO_TILE : Math.max(size, needsDetail ? SIDE_TO_SHOW : 0)
  const reading = await readSource(source, {longSide, signal, threads})
  const {seconds, framesPerSecond} = reading
  const drawing = pictures && (await import('./drawing.js')).createDrawing(pictures, options, framesPerSecond)

  const inOrder = (shots: typeof reading.shots, step: Step): AsyncIterable<Shot> => oneByOne(shots, attempting(step))
  // Reading ahead would leave a live source's frames to grow stale.
  const sideBySide: typeof inOrder = (shots, step) =>
    isLive ? inOrder(shots, step) : pMapIterable(shots, attempting(step), readAhead(threads))

  const {chooseZoom, detect} = detectSteps(detector, track)
  let shots = sideBySide(isVideo && tile === undefined ? inOrder(reading.shots, chooseZoom) : reading.shots, detect)
  if (stages) shots = sideBySide(shots, await grading(detector.network.facts.classes))
  if (track) shots = inOrder(shots, await tracking(trackers))
  try {
    for await (const {image, photo} of shots) {
      const entry = withSize(image)
      if (entry.boxes) entry.boxes = entry.boxes.filter((box) => classes.includes(box.class))
      yield entry
      if (entry.boxes) await drawing?.add(entry, photo)
      const {path, time = 0} = entry
      if (seconds) reporter.progress(path, time, seconds, `${Math.floor(time)}/${Math.ceil(seconds)} s`)
    }
  } finally {
    await drawing?.finish()
  }
}
