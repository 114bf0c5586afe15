// The one way that photos and frames take: read, detect, grade, track, draw.
// What only some runs need is imported late, as start-up is most of the time that one photo takes.
import {pMapIterable} from 'p-map'
import {type ImageEntry, withSize} from '../../base/documents/manifest.js'
import {moveBox, roundedBox, scaling} from '../../base/geometry/move.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {readDepth} from '../../media/image/depth.js'
import {isPixels} from '../../media/image/letterbox.js'
import {readPixels, scaledToLongSide} from '../../media/image/photo.js'
import type {Detector} from '../../vision/detector/detector.js'
import {faultOfPhoto} from '../../vision/detector/model-error.js'
import {readAhead} from '../../vision/detector/stream.js'
import {sequenceOf} from '../../vision/track/sequence.js'
import type {Tracker} from '../../vision/track/tracker.js'
import type {DrawingOptions} from './drawing.js'
import {readSource, type Shot, type Source} from './source.js'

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

/** Frames are decoded at least this large to be drawn on or graded, and to be tiled. */
const SIDE_TO_SHOW = 1280
const SIDE_TO_TILE = 8192

/** Gives the shot's image with what the step has found. */
type Step = (image: ImageEntry, photo: Shot['photo'], depth?: Shot['depth']) => Promise<ImageEntry>

function detecting(detector: Detector, isVideo: boolean): Step {
  // Tiles would cost a video its frame rate, so they must be asked for.
  const {tile = isVideo ? false : undefined} = detector.settings
  return async (image, photo, depth) => {
    const detection = await detector.detect(photo, {
      tile,
      depth: typeof depth === 'string' ? await readDepth(depth) : depth,
    })
    if (!isVideo) return {...image, ...detection}
    const {width, height, boxes, ...rest} = detection
    const toFrame = scaling({width, height}, image)
    return {...image, ...rest, boxes: boxes.map((box) => roundedBox(moveBox(box, toFrame)))}
  }
}

async function grading(classes: string[]): Promise<Step> {
  const {createColourCheck, gradePhoto} = await import('../../vision/ripeness/stages.js')
  const colours = createColourCheck(classes)
  return async (image, photo) => {
    const boxes = await gradePhoto(photo, image.boxes ?? [], classes, image)
    colours.add(image.boxes ?? [], boxes)
    colours.verify()
    return {...image, boxes}
  }
}

async function tracking(trackers: Map<string, Tracker>): Promise<Step> {
  const [{createTracker}, {FINE_SIDE}] = await Promise.all([
    import('../../vision/track/tracker.js'),
    import('../../vision/track/texture.js'),
  ])
  return async (image, photo) => {
    const tracker = trackers.get(sequenceOf(image)) ?? createTracker()
    trackers.set(sequenceOf(image), tracker)
    const pixels = isPixels(photo) ? photo : await readPixels(photo, scaledToLongSide(image, FINE_SIDE))
    return {...image, boxes: tracker.track(pixels, image.boxes ?? [], image)}
  }
}

/** A fault of one photo or frame costs that one only. */
function attempting(step: Step) {
  return async (shot: Shot): Promise<Shot> => {
    if (shot.image.error !== undefined) return shot
    try {
      return {...shot, image: await step(shot.image as ImageEntry, shot.photo, shot.depth)}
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
  const longSide = tile ? SIDE_TO_TILE : Math.max(size, stages || pictures ? SIDE_TO_SHOW : 0)
  const reading = await readSource(source, {longSide, signal, threads})
  const {seconds, framesPerSecond} = reading
  const drawing = pictures && (await import('./drawing.js')).createDrawing(pictures, options, framesPerSecond)

  const inOrder = (shots: typeof reading.shots, step: Step): AsyncIterable<Shot> => oneByOne(shots, attempting(step))
  // Reading ahead would leave a live source's frames to grow stale.
  const sideBySide: typeof inOrder = (shots, step) =>
    isVideo && !('file' in source.video)
      ? inOrder(shots, step)
      : pMapIterable(shots, attempting(step), readAhead(threads))

  let shots = sideBySide(reading.shots, detecting(detector, isVideo))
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
