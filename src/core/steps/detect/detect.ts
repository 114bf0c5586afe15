// The whole of the detect step: from what the user named to predictions.
// What only some runs need is imported late, as start-up is most of the time that one photo takes.

import type {PathOrJson} from '../../base/documents/document.js'
import {createManifest, type ImageEntry, type Listing, type Manifest} from '../../base/documents/manifest.js'
import type {ManifestStream} from '../../base/documents/stream.js'
import {InputError, UsageError} from '../../base/errors.js'
import {MAX_TEXT_BYTES} from '../../base/files/limit.js'
import {isVideoName} from '../../base/files/video-names.js'
import {silent} from '../../base/reporter.js'
import {counted} from '../../base/wording.js'
import {checkCamera, isCentred} from '../../vision/depth/camera.js'
import {type DetectOptions, type Detector, detectorOf} from '../../vision/detector/detector.js'
import {chosenClasses} from '../../vision/detector/options.js'
import {settleClasses} from '../../vision/track/sequence.js'
import {openModel} from '../../weights/export/open-model.js'
import {type PipelineOptions, runPipeline} from './pipeline.js'
import {type Plan, type PlanOptions, planDetection} from './plan.js'
import {sourcesOf} from './source.js'

export interface DetectPhotosOptions extends DetectOptions, PlanOptions {
  /** Grades each fruit's maturity. */
  stages?: boolean
  /** Ends a camera or a stream. */
  signal?: AbortSignal
  /** Told of each picture or video that could not be drawn, which costs no prediction. By default it is a warning. */
  onDrawingFault?(message: string): void
}

/** The most that an entry or a box usually takes in JSON. */
const BYTES_EACH = 100

async function* detectAll(detector: Detector, plan: Plan, classes: string[], options: DetectPhotosOptions) {
  const {media, pictures} = plan
  const {reporter = silent} = options
  let isAllDrawn = true
  const onDrawingFault = (message: string) => {
    isAllDrawn = false
    if (options.onDrawingFault) options.onDrawingFault(message)
    else reporter.warn(message)
  }
  const settings: PipelineOptions = {...options, pictures, classes, onDrawingFault, trackers: new Map()}
  const tiled = new Set<string>()
  let done = 0
  let unchecked = options.intrinsics
  const advance = () => reporter.progress('Detecting', ++done, media.images.length)
  try {
    for (const source of sourcesOf(plan)) {
      for await (const image of runPipeline(detector, source, settings)) {
        if ('photos' in source) advance()
        if (image.tiles) tiled.add(image.path)
        if (unchecked && image.boxes && !isCentred(unchecked, image)) {
          reporter.warn(
            `cx and cy are far from the middle of ${image.width}×${image.height}. If the intrinsics are for another size, every position is wrong.`,
          )
          unchecked = undefined
        }
        yield image
      }
      if ('video' in source) advance()
    }
  } finally {
    await detector.release()
  }
  if (tiled.size > 0 && !options.tile)
    reporter.note(`Tiled ${counted(tiled.size, 'file')} with small fruit. --no-tile is faster.`)
  if (pictures && isAllDrawn) reporter.note(`Drew the boxes in ${options.draw}.`)
}

/** Depth and intrinsics are of no use without each other. */
function checkDepth({depth, raw, intrinsics, depthScale}: DetectPhotosOptions): void {
  if (depth !== undefined || raw?.format.depth) checkCamera({intrinsics, depthScale})
  else if (intrinsics || depthScale !== undefined)
    throw new UsageError('--intrinsics and --depth-scale go with --depth or --raw-depth')
}

/** The classes to detect, and those to put out. With stages, `--classes` names either the model's classes or stages. */
async function planClasses(known: string[], {classes, stages, reporter = silent}: DetectPhotosOptions) {
  if (!stages) return {output: chosenClasses(classes, known)}
  const {fruitToGrade, gradedClasses} = await import('../../vision/ripeness/stages.js')
  fruitToGrade(known, reporter)
  const graded = gradedClasses(known)
  const named = classes && chosenClasses(classes, [...graded, ...known])
  if (named?.every((name) => known.includes(name)))
    return {detected: named, output: graded.filter((name) => named.includes(name) || !known.includes(name))}
  return {output: chosenClasses(named, graded)}
}

/** Predictions as they are made: an entry for each photo and each frame. None is kept once it has been taken. */
export async function streamDetections(
  inputs: PathOrJson[],
  model: PathOrJson,
  options: DetectPhotosOptions = {},
): Promise<ManifestStream & {media: Listing}> {
  checkDepth(options)
  const plan = await planDetection(inputs, options)
  const {media, live} = plan
  const hasVideo = media.images.some(({path}) => isVideoName(path))
  const photoCount = live || hasVideo ? undefined : media.images.length
  const needsFfmpeg = live ? !options.raw || options.draw : hasVideo
  if (needsFfmpeg) await (await import('../../media/video/ffmpeg.js')).ffmpegBuild()
  const opened = await openModel(model)
  const {detected, output: classes} = await planClasses(opened.facts.classes, options)
  const detector = await detectorOf(opened, {
    lowLatency: live !== undefined,
    photoCount,
    ripeness: options.stages,
    ...options,
    classes: detected,
  })
  if (media.shard) media.shard.model = (await import('../../base/hash.js')).shortHash(opened.content)
  if (options.draw)
    await (await import('../../media/image/pictures.js')).makePictureFolder(options.draw, plan.pictures?.values() ?? [])
  const head = createManifest({root: media.root, classes, predicted: detector.settings, images: []})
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
