// Detection on the frames of a video, a camera or a stream.
import type {Box, ImageEntry} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {rounded, type Size, scaleBox} from '../../base/geometry/box.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {decodeFrames} from '../../media/video/decode.js'
import {fileInput} from '../../media/video/ffmpeg.js'
import type {Frame} from '../../media/video/frame.js'
import {liveFrames} from '../../media/video/live.js'
import {probeVideo, type VideoFacts} from '../../media/video/probe.js'
import {type RawFormat, rawFrames} from '../../media/video/raw.js'
import {createRecorder} from '../../media/video/record.js'
import {classesOf, createDetector, type Detector} from '../../vision/detector/detector.js'
import {ModelError} from '../../vision/detector/model-error.js'
import {detectStream} from '../../vision/detector/stream.js'
import {isFruitSmall, isLarge} from '../../vision/detector/zoom.js'
import {gradeBoxes, gradedClasses} from '../../vision/ripeness/stages.js'
import {createTracker} from '../../vision/track/tracker.js'

/** Frames are decoded at least this large to be drawn on or graded, and to be tiled. */
const SIDE_TO_SHOW = 1280
const SIDE_TO_TILE = 8192
/** Frames with small fruit must outnumber those with larger by so many, before tiles are suggested. */
const SMALL_FRUIT_LEAD = 5

export type VideoSource = {file: string} | {live: string} | {raw: RawFormat; stream: AsyncIterable<Uint8Array>}

export interface VideoOptions {
  /** True by default. */
  track?: boolean
  stages?: boolean
  /** A file for the video with its boxes. */
  picture?: string
  /** Ends a live source. */
  signal?: AbortSignal
  threads?: number
  reporter?: Reporter
}

async function open(
  source: VideoSource,
  longSide: number,
  {threads, signal}: VideoOptions,
): Promise<VideoFacts & {frames: AsyncIterable<Frame>}> {
  if ('raw' in source) return {frames: rawFrames(source.stream, source.raw, signal)}
  if ('live' in source) return {frames: liveFrames(source.live, longSide, signal), taken: new Date().toISOString()}
  const facts = await probeVideo(source.file)
  return {
    ...facts,
    frames: decodeFrames({...facts, name: source.file, input: fileInput(source.file), longSide, threads}),
  }
}

/** Reading ahead would leave a live source's frames to grow stale. */
async function* oneByOne(detector: Detector, frames: AsyncIterable<Frame>) {
  for await (const shot of frames) yield {shot, detection: await detector.detect(shot.photo)}
}

/** Videos are not tiled unasked, so the user is told, once, where a photo would have been. */
function smallFruitWatch(path: string, size: number, reporter: Reporter) {
  let lead = 0
  return (boxes: Box[], frame: Size) => {
    if (lead === SMALL_FRUIT_LEAD || boxes.length === 0 || !isLarge(frame, size)) return
    const scored = boxes.map(({xyxy, score = 1}) => ({xyxy, score}))
    lead += isFruitSmall(scored, frame, {size, evidence: 0}) ? 1 : -1
    if (lead === SMALL_FRUIT_LEAD)
      reporter.warn(`the fruit in ${path} is so small that some is likely missed. --tile finds it, but is slower.`)
  }
}

/** An entry like `entry` for each frame. If the source fails, one with `error` comes last. */
export async function* detectVideo(
  {network, settings}: Detector,
  source: VideoSource,
  entry: ImageEntry,
  options: VideoOptions = {},
): AsyncGenerator<ImageEntry> {
  const {track = true, stages, picture, reporter = silent} = options
  const {size: modelSize, tile} = settings
  // Tiles would cost a video its frame rate, so they must be asked for.
  const detector = createDetector(network, {tile: false, ...settings, reporter})
  const longSide = tile ? SIDE_TO_TILE : Math.max(modelSize, stages || picture ? SIDE_TO_SHOW : 0)
  const classes = classesOf(detector)
  const tracker = track ? createTracker() : undefined
  const {path, split, group} = entry
  const video = {path, ...(split && {split}), ...(group && {group})}
  const watch = tile === undefined ? smallFruitWatch(path, modelSize, reporter) : undefined
  let fault: string | undefined
  const keepFault = (error: unknown) => {
    if (!(error instanceof InputError) || error instanceof ModelError) throw error
    fault = error.message
  }
  /** Ends quietly at a fault, so that the frames which are under way are not lost. */
  async function* untilFault(frames: AsyncIterable<Frame>) {
    try {
      yield* frames
    } catch (error) {
      keepFault(error)
    }
  }

  const opened = await open(source, longSide, options).catch(keepFault)
  let next = 0
  if (opened) {
    const {seconds, framesPerSecond, taken} = opened
    const recorder = picture
      ? createRecorder(picture, stages ? gradedClasses(classes) : classes, framesPerSecond)
      : undefined
    const frames = untilFault(opened.frames)
    try {
      for await (const {shot, detection} of 'file' in source
        ? detectStream(detector, frames, options)
        : oneByOne(detector, frames)) {
        const {frame, time, size, photo} = shot
        let boxes = (detection?.boxes ?? []).map(
          (box): Box => ({...box, xyxy: rounded(scaleBox(box.xyxy, photo, size))}),
        )
        watch?.(boxes, size)
        if (stages) boxes = gradeBoxes(photo, boxes, classes, size)
        if (tracker) boxes = tracker.track(photo, boxes, size)
        yield {...video, frame, time, ...size, ...(taken && {taken}), boxes}
        await recorder?.add(shot, boxes)
        if (seconds) reporter.progress(path, time, seconds, `${Math.floor(time)}/${Math.ceil(seconds)} s`)
        next = frame + 1
      }
    } finally {
      await recorder?.finish()
    }
  }
  if (fault) yield {...video, frame: next, width: 0, height: 0, error: fault}
}
