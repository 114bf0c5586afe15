// The facts of another tool's ONNX export of YOLOv5, YOLOv8, YOLO11 or YOLO26, read from its metadata and shapes.
import {TensorProto_DataType as DataType, type ModelProto} from 'onnx-buf'
import {DEFAULT_THRESHOLD, type ModelFacts} from '../../base/documents/model.js'
import {InputError} from '../../base/errors.js'
import {metadataOf} from './metadata.js'
import {parseClassNames} from './python-names.js'
import {fixedSizeOf, outputsOf} from './signature.js'

/** What YOLO networks are trained at, unless they say otherwise. */
const USUAL_SIZE = 640
const LARGEST_SIZE = 8192
const MOST_CLASSES = 10_000

function sizeOf(model: ModelProto): number {
  const fixed = fixedSizeOf(model)
  if (fixed) return Math.max(fixed.width, fixed.height)
  const [height, width = height] = (metadataOf(model).imgsz?.match(/\d+/g) ?? []).map(Number)
  return Math.max(height, width) || USUAL_SIZE
}

function isQuantised({graph}: ModelProto): boolean {
  const quantised: number[] = [DataType.INT8, DataType.UINT8]
  return graph?.initializer.some(({dataType, dims}) => dims.length === 4 && quantised.includes(dataType)) ?? false
}

/** A segmentation model's second output, `[1, count, height, width]`. YOLOv5's exports do not name their task. */
function prototypesOf(model: ModelProto) {
  const [, second] = outputsOf(model)
  const {task = 'segment'} = metadataOf(model)
  return task === 'segment' && second?.shape.length === 4
    ? {name: second.name, count: second.shape[1] ?? 32}
    : undefined
}

/** Early exports name no classes, but their output shows how many there are: anchors outnumber the fields of a box. */
function numberedClasses(model: ModelProto): string[] | undefined {
  const [{shape}] = outputsOf(model)
  const [, second = Number.POSITIVE_INFINITY, third = Number.POSITIVE_INFINITY] = shape
  const length = (second < third ? second - 4 : third - 5) - (prototypesOf(model)?.count ?? 0)
  if (shape.length !== 3 || length < 1 || length > MOST_CLASSES) return undefined
  return Array.from({length}, (_, number) => `class${number}`)
}

export function foreignFacts(model: ModelProto, path: string): ModelFacts {
  const {names, task = 'detect', description} = metadataOf(model)
  if (!['detect', 'segment', 'pose'].includes(task)) {
    throw new InputError(
      `${path} is a model for the task "${task}"\n  Export one that was trained for detect, segment or pose.`,
    )
  }
  const classes = names === undefined ? numberedClasses(model) : parseClassNames(names)
  if (!classes) {
    throw new InputError(
      `${path} does not name its classes\n  Export it again, or give it a metadata entry "names" such as {0: 'ripe', 1: 'unripe'}.`,
    )
  }
  const size = sizeOf(model)
  if (size > LARGEST_SIZE)
    throw new InputError(`${path} takes photos of ${size} px, above the limit of ${LARGEST_SIZE}`)
  return {
    arch: description?.match(/\bYOLO[\w-]+/i)?.[0].toLowerCase() ?? 'yolo',
    classes,
    size,
    precision: isQuantised(model) ? 'int8' : 'fp32',
    threshold: DEFAULT_THRESHOLD,
  }
}

/** Whether the output is a fixed number of finished boxes, as YOLO26's is, and not one box for each anchor. */
function isEndToEnd(model: ModelProto): boolean {
  const {end2end, args, description} = metadataOf(model)
  if (/'nms': True/.test(args ?? '')) return true
  return end2end === undefined ? /\bYOLO(v10|26)/i.test(description ?? '') : end2end === 'True'
}

/** What the outputs of another tool's file mean. */
export interface ForeignLayout {
  /** Whether it gives a fixed number of finished boxes. */
  endToEnd: boolean
  /** How many fields follow each box's own: a mask's coefficients, or keypoints. */
  extraFields: number
  /** The name of the output that holds the masks' prototypes. */
  masks?: string
  /** For each class, the names of its keypoints. */
  keypoints?: string[][]
}

/** `kpt_shape` is `[points, 2 or 3]`, and `kpt_names` a Python dictionary with a list of names for each class. */
function keypointsOf(model: ModelProto, classes: string[]) {
  const {task, kpt_shape = '', kpt_names = ''} = metadataOf(model)
  const [count, fields] = (kpt_shape.match(/\d+/g) ?? []).map(Number)
  if (task !== 'pose' || !(count <= MOST_CLASSES && fields >= 2)) return undefined
  const lists = new Map(
    [...kpt_names.matchAll(/(\d+)'?: (\[[^\]]*\])/g)].map(([, index, list]) => [Number(index), list]),
  )
  const numbered = Array.from({length: count}, (_, number) => `point${number}`)
  const keypoints = classes.map((_, index) => {
    const names = parseClassNames(lists.get(index) ?? '')
    // Ultralytics calls them 0, 1 and so on if the dataset does not name them.
    return new Set(names).size === count && names?.[0] !== '0' ? (names ?? numbered) : numbered
  })
  return {keypoints, extraFields: count * fields}
}

/** Undefined for a graph that we made, whose layout is fixed and whose facts state its outputs. */
export function foreignLayout(model: ModelProto, {classes}: ModelFacts): ForeignLayout | undefined {
  if (model.producerName === 'strawberry') return undefined
  const prototypes = prototypesOf(model)
  const masks = prototypes && {masks: prototypes.name, extraFields: prototypes.count}
  return {endToEnd: isEndToEnd(model), extraFields: 0, ...(masks ?? keypointsOf(model, classes))}
}
