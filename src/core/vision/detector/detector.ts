// Photos in, boxes out.

import type {PathOrJson} from '../../base/documents/document.js'
import type {ScoredBox} from '../../base/documents/manifest.js'
import {thresholdOf} from '../../base/documents/thresholds.js'
import {area, clamp, type Size} from '../../base/geometry/box.js'
import {roundedBox} from '../../base/geometry/move.js'
import {copyOfDepth, type DepthFrame} from '../../media/image/depth.js'
import {type Capture, captureFrom} from '../../media/image/exif.js'
import {isGrey} from '../../media/image/grey.js'
import {
  copyOf,
  type Fit,
  type Letterbox,
  letterbox,
  type Photo,
  toPhotoBox,
  toPlanes,
} from '../../media/image/letterbox.js'
import {type OpenedModel, openModel} from '../../weights/export/open-model.js'
import {readCandidates} from './candidates.js'
import {SMALLEST_CROPPED_SIZE, withCloseUps} from './close-up.js'
import {withFields} from './fruit-fields.js'
import type {Network, Output} from './network.js'
import {suppress} from './nms.js'
import {networkFrom} from './open-network.js'
import {
  checkOptions,
  chosenClasses,
  type DetectOptions,
  type DetectSettings,
  fieldsFor,
  settingsFor,
} from './options.js'
import {type Enlargeable, findAtZoom, type Look, type Subject, type Tiling, zoomIn} from './zoom.js'

export type {DetectOptions} from './options.js'

/** The upright photo's size, and its boxes, best first. */
export interface Detection extends Size, Capture {
  boxes: ScoredBox[]
  /** How many it was cut into, if any. */
  tiles?: number
  /** If asked for: the boxes that were left out, down to half the model's threshold. */
  weak?: ScoredBox[]
  /** For a `frame`, the zoom that it needed. */
  zoom?: number
}

export interface PhotoOptions extends Pick<DetectOptions, 'tile'> {
  /** Aligned with the photo. With the detector's `intrinsics`, it gives each fruit a place and a size. */
  depth?: DepthFrame
  /** Also gives the `weak` boxes, which help a tracker. */
  weak?: boolean
  /** Says that the photo is a frame of a video, whose `zoom` is wanted for the next frames. */
  frame?: Enlargeable
  /** Tiles the photo at this multiple of the model's size, without looking whether that pays. */
  zoom?: number
}

export interface Detector {
  network: Network
  settings: DetectSettings
  /** Those that it gives boxes of. */
  classes: string[]
  /** A path, the bytes of a file, or raw RGB pixels. Buffers are copied at once, so a camera may reuse them. */
  detect(photo: Photo, options?: PhotoOptions): Promise<Detection>
  /** The three stages of `detect`, without tiles or a second look. */
  prepare(photo: Photo): Promise<Letterbox>
  infer(prepared: Letterbox): Promise<Output>
  boxes(output: Output, prepared: Letterbox): Promise<ScoredBox[]>
  release(): Promise<void>
}

/** An end-to-end network picks 300 of its anchors, and fails on fewer. An input 32 px high has them from this width. */
const NARROWEST_STRIP = 480

function fitFor({fixedSize, foreign}: Network, size: number): Fit {
  return fixedSize ?? (foreign?.endToEnd && size < NARROWEST_STRIP ? {width: size, height: size} : size)
}

/** The box may have been cut at the photo's edge, and nothing of a fruit lies outside its box. */
function withOutlineInside(box: ScoredBox): ScoredBox {
  const inside = (value: number, at: number) => clamp(value, box.xyxy[at % 2], box.xyxy[2 + (at % 2)])
  return box.outline ? {...box, outline: box.outline.map((ring) => ring.map(inside))} : box
}

export function createDetector(network: Network, options: DetectOptions = {}): Detector {
  const settings = settingsFor(network, options)
  const {size, confidence} = settings
  const classes = chosenClasses(options.classes, network.facts.classes)
  const cutOffs = {threshold: confidence, thresholds: settings.confidences}
  const endToEnd = network.foreign?.endToEnd
  const fit = fitFor(network, size)
  // It does not follow --confidence, so that `detect` and `evaluate` tile the same photos alike.
  const evidence = Math.max(0.05, network.facts.threshold / 2)
  let warnedOfCap = false
  let watchesForGrey = network.facts.classes.includes('ripe')
  let lastTiled: Promise<unknown> = Promise.resolve()

  async function candidatesIn(output: Output, prepared: Letterbox, lowest: number): Promise<ScoredBox[]> {
    const candidates = readCandidates(network, output, lowest)
    if (endToEnd && candidates.length === output.dims[1] && !warnedOfCap) {
      options.reporter?.warn(`this model gives at most ${candidates.length} boxes a photo, and a photo reached that`)
      warnedOfCap = true
    }
    const inside = candidates.map((box) => roundedBox(toPhotoBox(box, prepared))).filter(({xyxy}) => area(xyxy) > 0)
    // An end-to-end network has already chosen among the boxes of each class.
    const nmsIou = endToEnd && settings.nmsPerClass ? 1 : settings.nmsIou
    const kept = suppress(inside, prepared.photo, {...settings, nmsIou})
    if (!network.fields?.length) return kept.map(({cell, ...box}) => box)
    const byCell = new Map(candidates.map((candidate) => [candidate.cell, candidate]))
    const described = await withFields(
      network,
      output,
      kept.flatMap(({cell}) => byCell.get(cell) ?? []),
      prepared.pixels,
    )
    return described.map((box) => withOutlineInside(roundedBox(toPhotoBox(box, prepared))))
  }

  /** The outline, the points and `visible` are also read for depth, and kept only if they were asked for. */
  async function placed(boxes: ScoredBox[], photo: Size, depth?: DepthFrame): Promise<ScoredBox[]> {
    if (!depth && !options.intrinsics) return boxes
    const located = depth ? (await import('../depth/locate.js')).locateBoxes(boxes, photo, depth, options) : boxes
    return located.map(({outline, points, visible, cutXyz, ...box}) => ({
      ...box,
      ...(options.points && cutXyz && {cutXyz}),
      ...(options.points && points && {points}),
      ...(options.points && visible !== undefined && {visible}),
      ...(options.outlines && outline && {outline}),
    }))
  }

  /** Classes are dropped after NMS, so that a fruit never falls to its second-best class. */
  const isPrinted = (box: ScoredBox) => box.score >= thresholdOf(cutOffs, box.class) && classes.includes(box.class)
  const toBoxes = (found: ScoredBox[]): ScoredBox[] =>
    found
      .filter(isPrinted)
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
    if (!network.facts.secondPass || network.fixedSize || size < SMALLEST_CROPPED_SIZE) return found
    const findAt = async (smaller: number) => findWithEvidence(await letterbox(source, smaller, network.stride))
    return withCloseUps(found, prepared.photo, {size, evidence, findAt})
  }

  const tiling: Tiling = {
    size,
    evidence,
    // Larger tiles waste less on overlaps, but other people's networks may cap their boxes or attend to the whole input.
    side: network.foreign || network.fixedSize ? size : 2 * size,
    overlap: size / 4,
    isFixed: network.foreign !== undefined || network.fixedSize !== undefined,
    async find(part) {
      const unscaled = tiling.isFixed ? fit : Math.max(part.width, part.height)
      return findWithEvidence(await letterbox(part, unscaled, network.stride))
    },
    suppress: (boxes, photo) => suppress(boxes, photo, settings),
  }

  async function lookCloser(subject: Subject, {tile = settings.tile, zoom}: PhotoOptions): Promise<Look> {
    if (tile === false || zoom !== undefined) return findAtZoom(subject, zoom ?? 1, tiling)
    // One photo at a time, as each is held at its full size.
    const looking = lastTiled.then(() => zoomIn(subject, tiling, tile))
    lastTiled = looking.catch(() => {})
    return looking
  }

  const detector: Detector = {
    network,
    settings,
    classes,
    prepare: async (photo) => letterbox(copyOf(photo), fit, network.stride),
    infer: ({pixels}) => network.runPixels?.(pixels) ?? network.run(toPlanes(pixels), pixels),
    boxes: async (output, prepared) => toBoxes(await candidatesIn(output, prepared, confidence)),
    async detect(original, given = {}) {
      const {weak, frame} = given
      const photo = copyOf(original)
      const depth = given.depth && copyOfDepth(given.depth)
      const prepared = await letterbox(photo, fit, network.stride)
      if (watchesForGrey && isGrey(prepared)) {
        options.reporter?.warn('a photo is grey. Without colour, more fruit is missed, and its ripeness is a guess.')
        watchesForGrey = false
      }
      const whole = await findOnWhole(photo, prepared)
      const {found, zoom, tiles} = await lookCloser({source: photo, photo: prepared.photo, whole, frame}, given)
      return {
        ...prepared.photo,
        ...captureFrom(prepared.exif),
        ...(tiles && {tiles}),
        ...(frame && {zoom}),
        boxes: await placed(toBoxes(found), prepared.photo, depth),
        ...(weak && {weak: found.filter((box) => !isPrinted(box))}),
      }
    },
    release: () => network.release(),
  }
  return detector
}

export async function loadDetector(input: PathOrJson, options: DetectOptions = {}): Promise<Detector> {
  return detectorOf(await openModel(input), options)
}

export async function detectorOf({path, model, facts}: OpenedModel, options: DetectOptions = {}): Promise<Detector> {
  checkOptions(options)
  const network = await networkFrom(model, facts, {...options, path, fields: fieldsFor(options)})
  try {
    return createDetector(network, options)
  } catch (error) {
    await network.release()
    throw error
  }
}
