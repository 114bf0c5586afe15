// Photos in, boxes out.

import type {PathOrJson} from '../../base/documents/document.js'
import type {Manifest, ScoredBox} from '../../base/documents/manifest.js'
import {UsageError} from '../../base/errors.js'
import {area, type Size} from '../../base/geometry/box.js'
import {roundedBox} from '../../base/geometry/move.js'
import {type Capture, captureFrom} from '../../media/image/exif.js'
import {type Fit, type Letterbox, letterbox, type Photo, toPhotoBox, toPlanes} from '../../media/image/letterbox.js'
import {type OpenedModel, openModel} from '../../weights/export/open-model.js'
import {readCandidates} from './candidates.js'
import {SMALLEST_CROPPED_SIZE, withCloseUps} from './close-up.js'
import {type Network, type NetworkOptions, networkFrom, type Output} from './network.js'
import {suppress} from './nms.js'
import {findOnTiles, isFruitSmall, isLarge} from './zoom.js'

export const DEFAULT_NMS_IOU = 0.5

export interface DetectOptions extends Omit<NetworkOptions, 'path'> {
  /** The lowest score to keep. The model's own threshold by default. */
  confidence?: number
  /** The long side that photos are scaled to. The model's own by default. */
  size?: number
  nmsIou?: number
  /** Lets boxes of different classes overlap. */
  nmsPerClass?: boolean
  /** Detects on overlapping tiles too. By default, only a large photo with small fruit is tiled. */
  tile?: boolean
}

export type DetectSettings = NonNullable<Manifest['predicted']>

/** The upright photo's size, and its boxes, best first. */
export interface Detection extends Size, Capture {
  boxes: ScoredBox[]
  /** How many it was cut into, if any. */
  tiles?: number
}

export interface Detector {
  network: Network
  settings: DetectSettings
  /** A path, the bytes of a file, or raw RGB pixels. */
  detect(photo: Photo, overrides?: Pick<DetectOptions, 'tile'>): Promise<Detection>
  /** The three stages of `detect`, without tiles or a second look. */
  prepare(photo: Photo): Promise<Letterbox>
  infer(prepared: Letterbox): Promise<Output>
  boxes(output: Output, prepared: Letterbox): ScoredBox[]
  release(): Promise<void>
}

function settingsFor({facts, fixedSize, path = facts.arch}: Network, options: DetectOptions): DetectSettings {
  const ownSize = fixedSize ? Math.max(fixedSize.width, fixedSize.height) : facts.size
  const {confidence = facts.threshold, size = ownSize, nmsIou = DEFAULT_NMS_IOU, nmsPerClass = false} = options
  if (fixedSize && size !== ownSize) {
    throw new UsageError(
      `${path} takes ${fixedSize.width}×${fixedSize.height} only, not a size of ${size}\n  Leave out --size, or export the model with a free size.`,
    )
  }
  const tile = options.tile === undefined ? {} : {tile: options.tile}
  return {model: path, confidence, threshold: facts.threshold, size, nmsIou, nmsPerClass, ...tile}
}

/** An end-to-end network picks 300 of its anchors, and fails on fewer. An input 32 px high has them from this width. */
const NARROWEST_STRIP = 480

function fitFor({fixedSize, endToEnd}: Network, size: number): Fit {
  return fixedSize ?? (endToEnd && size < NARROWEST_STRIP ? {width: size, height: size} : size)
}

export function createDetector(network: Network, options: DetectOptions = {}): Detector {
  const settings = settingsFor(network, options)
  const {size, confidence} = settings
  const fit = fitFor(network, size)
  // It does not follow --confidence, so that `detect` and `evaluate` tile the same photos alike.
  const evidence = Math.max(0.05, network.facts.threshold / 2)
  let warnedOfCap = false
  let lastTiled: Promise<unknown> = Promise.resolve()

  function candidatesIn(output: Output, prepared: Letterbox, lowest: number): ScoredBox[] {
    const candidates = readCandidates(network, output, lowest)
    if (network.endToEnd && candidates.length === output.dims[1] && !warnedOfCap) {
      options.reporter?.warn(`this model gives at most ${candidates.length} boxes a photo, and a photo reached that`)
      warnedOfCap = true
    }
    const inside = candidates.map((box) => roundedBox(toPhotoBox(box, prepared))).filter(({xyxy}) => area(xyxy) > 0)
    // An end-to-end network has already chosen among the boxes of each class.
    const nmsIou = network.endToEnd && settings.nmsPerClass ? 1 : settings.nmsIou
    return suppress(inside, prepared.photo, {...settings, nmsIou})
  }

  const toBoxes = (found: ScoredBox[]): ScoredBox[] =>
    found
      .filter(({score}) => score >= confidence)
      // Rounded up, so that no score falls below the confidence that it passed.
      .map(({class: name, xyxy, score, ...rest}) => ({
        class: name,
        xyxy,
        score: Math.min(1, Math.ceil(score * 1e6) / 1e6),
        ...rest,
      }))

  const findWithEvidence = async (prepared: Letterbox) =>
    candidatesIn(await detector.infer(prepared), prepared, Math.min(confidence, evidence))

  async function findOnWhole(source: Photo, prepared: Letterbox): Promise<ScoredBox[]> {
    const found = await findWithEvidence(prepared)
    const isOurs = network.facts.seed !== undefined
    if (!isOurs || network.fixedSize || size < SMALLEST_CROPPED_SIZE) return found
    const findAt = async (smaller: number) => findWithEvidence(await letterbox(source, smaller, network.stride))
    return withCloseUps(found, prepared.photo, {size, evidence, findAt})
  }

  async function withTiles(
    source: Photo,
    photo: Size,
    whole: ScoredBox[],
    tile?: boolean,
  ): Promise<Pick<Detection, 'boxes' | 'tiles'>> {
    const tiling = {size, evidence, find: async (part: Photo) => findWithEvidence(await detector.prepare(part))}
    if (!tile && !isFruitSmall(whole, photo, tiling)) return {boxes: toBoxes(whole)}
    // One photo at a time, as each is held at its full size.
    const tiled = lastTiled.then(() => findOnTiles(source, photo, whole, tiling))
    lastTiled = tiled.catch(() => {})
    const {found, tiles} = await tiled
    return tiles ? {tiles, boxes: toBoxes(suppress(found, photo, settings))} : {boxes: toBoxes(whole)}
  }

  const detector: Detector = {
    network,
    settings,
    prepare: (photo) => letterbox(photo, fit, network.stride),
    infer: ({pixels}) => network.runPixels?.(pixels) ?? network.run(toPlanes(pixels), pixels),
    boxes: (output, prepared) => toBoxes(candidatesIn(output, prepared, confidence)),
    async detect(photo, {tile = settings.tile} = {}) {
      const prepared = await detector.prepare(photo)
      const whole = await findOnWhole(photo, prepared)
      const found =
        (tile ?? isLarge(prepared.photo, size))
          ? await withTiles(photo, prepared.photo, whole, tile)
          : {boxes: toBoxes(whole)}
      return {...prepared.photo, ...captureFrom(prepared.exif), ...found}
    },
    release: () => network.release(),
  }
  return detector
}

export async function loadDetector(input: PathOrJson, options: DetectOptions = {}): Promise<Detector> {
  return detectorOf(await openModel(input), options)
}

export async function detectorOf({path, model, facts}: OpenedModel, options: DetectOptions = {}): Promise<Detector> {
  return createDetector(await networkFrom(model, facts, {...options, path}), options)
}

export function classesOf({network}: Detector): string[] {
  return [...new Set(network.facts.classes)]
}
