// What a caller may ask of a detector, checked before any work, and the settings that predictions then record.
import {classNamed} from '../../base/documents/classes.js'
import type {Manifest} from '../../base/documents/manifest.js'
import {type Confidence, thresholdOf, withConfidence} from '../../base/documents/thresholds.js'
import {UsageError} from '../../base/errors.js'
import {splitNames} from '../../base/lists.js'
import {type CameraOptions, checkCamera} from '../depth/camera.js'
import type {FruitField, Network} from './network.js'
import type {NetworkOptions} from './open-network.js'

export const DEFAULT_NMS_IOU = 0.5

export interface DetectOptions extends Omit<NetworkOptions, 'path' | 'fields'>, CameraOptions {
  /** The lowest score to keep, for every class or for some by name. The model's own thresholds by default. */
  confidence?: Confidence
  /** Keeps only these classes. */
  classes?: string[]
  /** The long side that photos are scaled to. The model's own by default. */
  size?: number
  nmsIou?: number
  /** Lets boxes of different classes overlap. */
  nmsPerClass?: boolean
  /** Detects on overlapping tiles too. By default, only a large photo with small fruit is tiled. */
  tile?: boolean
  /** Gives each box its `outline`. It is an error if the model has none. */
  outlines?: boolean
  /** Gives each box its `points`, and `visible` if the model has that too. It is an error if it has no points. */
  points?: boolean
  /** Gives each box its `ripeness`, if the model has it. */
  ripeness?: boolean
}

export type DetectSettings = NonNullable<Manifest['predicted']>

const [SMALLEST_SIZE, LARGEST_SIZE] = [32, 8192]

export function checkOptions({size, nmsIou, intrinsics, depthScale}: DetectOptions): void {
  if (size !== undefined && !(Number.isInteger(size) && size >= SMALLEST_SIZE && size <= LARGEST_SIZE)) {
    throw new UsageError(`size is a whole number of pixels from ${SMALLEST_SIZE} to ${LARGEST_SIZE}, not ${size}`)
  }
  if (nmsIou !== undefined && !(typeof nmsIou === 'number' && nmsIou >= 0 && nmsIou <= 1)) {
    throw new UsageError(`nmsIou is an overlap from 0 to 1, such as 0.45, not ${nmsIou}`)
  }
  if (intrinsics || depthScale !== undefined) checkCamera({intrinsics, depthScale}, true)
}

/** What the network should give besides boxes. Depth is read inside the outline, along the axis that the points give. */
export function fieldsFor({outlines, points, ripeness, intrinsics}: DetectOptions): FruitField[] {
  const wanted = {
    outline: outlines || intrinsics,
    points: points || intrinsics,
    visible: points || intrinsics,
    ripeness,
  }
  return (Object.keys(wanted) as FruitField[]).filter((field) => wanted[field])
}

/** The classes that `names` pick from those that are `known`, in the order of those. */
export function chosenClasses(names: string[] | undefined, known: string[]): string[] {
  if (names === undefined) return [...new Set(known)]
  if (names.length === 0) throw new UsageError('--classes names no class')
  const chosen = splitNames(names, (name) => known.includes(name)).map((name) => classNamed(name, known, '--classes'))
  return [...new Set(known)].filter((name) => chosen.includes(name))
}

function checkFields({fields = [], path = 'the model'}: Network, {outlines, points}: DetectOptions): void {
  const lacking =
    outlines && !fields.includes('outline') ? 'outlines' : points && !fields.includes('points') && 'points'
  if (!lacking) return
  throw new UsageError(
    `${path} gives no ${lacking}\n  Leave out --${lacking}, or use a model that was trained with them.`,
  )
}

export function settingsFor(network: Network, options: DetectOptions): DetectSettings {
  checkOptions(options)
  checkFields(network, options)
  const {facts, fixedSize, path = facts.arch} = network
  const ownSize = fixedSize ? Math.max(fixedSize.width, fixedSize.height) : facts.size
  const {size = ownSize, nmsIou = DEFAULT_NMS_IOU, nmsPerClass = false, tile} = options
  if (fixedSize && size !== ownSize) {
    throw new UsageError(
      `${path} takes ${fixedSize.width}×${fixedSize.height} only, not a size of ${size}\n  Leave out --size, or export the model with a free size.`,
    )
  }
  const asked = withConfidence(facts, options.confidence, facts.classes)
  const confidences = chosenClasses(options.classes, facts.classes).map(
    (name) => [name, thresholdOf(asked, name)] as const,
  )
  const confidence = Math.min(...confidences.map(([, value]) => value))
  return {
    model: path,
    confidence,
    ...(confidences.some(([, value]) => value > confidence) && {confidences: Object.fromEntries(confidences)}),
    threshold: facts.threshold,
    ...(facts.thresholds && {thresholds: facts.thresholds}),
    size,
    nmsIou,
    nmsPerClass,
    ...(tile !== undefined && {tile}),
  }
}
