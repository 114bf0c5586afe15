// The weights, classes and anchors in a checkpoint of YOLOv5 v6.0 or later.
import {InputError} from '../../base/errors.js'
import {readArchive} from './archive.js'
import {fieldOf, type Members, membersOf} from './module.js'
import {PythonObject} from './pickle.js'
import type {Tensor} from './tensor.js'

export interface Yolov5Checkpoint {
  classes: string[]
  widthMultiple: number
  depthMultiple: number
  /** In pixels: [level][anchor][width, height]. */
  anchors: number[][][]
  /** By the names of the state dictionary, such as `model.0.conv.weight`. */
  tensors: Map<string, Tensor>
}

/** The kind of each layer, with the layers that it reads if they are not just the one before. */
const LAYERS = `Conv Conv C3 Conv C3 Conv C3 Conv C3 SPPF
  Conv Upsample Concat:-1,6 C3 Conv Upsample Concat:-1,4 C3 Conv Concat:-1,14 C3 Conv Concat:-1,10 C3
  Detect:17,20,23`.split(/\s+/)
const DETECT = `model.${LAYERS.length - 1}`
const STRIDES = [8, 16, 32]
const LONGEST_CLASS_NAME = 1000

/** The class's name without its package, which depends on how YOLOv5 was installed. */
function kindOf({type}: PythonObject): string {
  return type.slice(type.lastIndexOf('.') + 1)
}

function describeLayer(layer: PythonObject): string {
  const sources = fieldOf(layer, 'f')
  const isList = Array.isArray(sources) && sources.length <= 8 && sources.every(Number.isInteger)
  return isList ? `${kindOf(layer)}:${sources}` : kindOf(layer)
}

function checkArchitecture({modules, tensors}: Members): void {
  for (const [index, expected] of LAYERS.entries()) {
    const layer = modules.get(`model.${index}`)
    const found = layer ? describeLayer(layer) : 'missing'
    if (found === 'Focus') throw new InputError('it is a YOLOv5 from before v6.0')
    if (found !== expected) throw new InputError(`its layer ${index} is ${found}, where YOLOv5 n to x have ${expected}`)
  }
  for (const [name, module] of modules) {
    if (name.endsWith('.act') && kindOf(module) !== 'SiLU') throw new InputError(`it uses ${kindOf(module)}, not SiLU`)
  }
  if (!tensors.has('model.0.bn.weight')) throw new InputError('its batch norms have been fused')
}

/** A list until v6.1, and a dictionary by index since. */
function classesOf(model: PythonObject): string[] {
  const names = fieldOf(model, 'names')
  const list: unknown = names instanceof Map ? Array.from(names, (_, index) => names.get(index)) : names
  // YAML reads a name such as 1 as a number.
  const isName = (name: unknown) =>
    typeof name === 'number' || (typeof name === 'string' && name.length <= LONGEST_CLASS_NAME)
  if (!Array.isArray(list) || list.length === 0 || !list.every(isName))
    throw new InputError('it does not name its classes')
  return list.map(String)
}

function multipleOf(model: PythonObject, name: string): number {
  const value = fieldOf(fieldOf(model, 'yaml'), name)
  if (typeof value !== 'number' || !(value > 0 && value <= 4)) throw new InputError(`it has no ${name} from 0 to 4`)
  return value
}

/** Training may refit the anchors, so the head's own count, not those of the YAML. The head holds them in cells. */
function anchorsOf({tensors}: Members, classes: number): number[][][] {
  const {shape, data} = tensors.get(`${DETECT}.anchors`) ?? {}
  if (!data || String(shape) !== '3,3,2') throw new InputError('it does not have three anchors at each of three levels')
  if (tensors.get(`${DETECT}.m.0.bias`)?.data.length !== 3 * (5 + classes)) {
    throw new InputError(`its head does not fit the ${classes} classes that it names`)
  }
  return STRIDES.map((stride, level) =>
    [0, 1, 2].map((anchor) => [0, 1].map((side) => data[6 * level + 2 * anchor + side] * stride)),
  )
}

async function read(path: string): Promise<Yolov5Checkpoint> {
  const archive = await readArchive(path)
  const {contents} = archive
  // An unfinished run holds both, and YOLOv5 itself detects with the moving average.
  const model = fieldOf(contents, 'ema') ?? (contents instanceof Map ? contents.get('model') : contents)
  if (!(model instanceof PythonObject)) throw new InputError('it holds no network, or only its weights')
  if (model.type.startsWith('ultralytics.')) {
    throw new InputError('it comes from the ultralytics package (YOLOv5u, YOLOv8 and later)')
  }
  const members = membersOf(model, archive)
  checkArchitecture(members)
  const classes = classesOf(model)
  return {
    classes,
    widthMultiple: multipleOf(model, 'width_multiple'),
    depthMultiple: multipleOf(model, 'depth_multiple'),
    anchors: anchorsOf(members, classes.length),
    tensors: members.tensors,
  }
}

/** Reads the file as data: nothing in it is executed. */
export async function readYolov5Checkpoint(path: string): Promise<Yolov5Checkpoint> {
  try {
    return await read(path)
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    throw new InputError(
      `${path} cannot be read as a YOLOv5 checkpoint: ${error.message}\n  Only whole checkpoints of YOLOv5 v6.0 and later are read. Export any other model to ONNX.`,
    )
  }
}
