// A pickled tensor is a view, with an offset and strides, of one of the archive's storages.
import {z} from 'zod'
import {InputError} from '../../base/errors.js'
import type {Archive} from './archive.js'
import {PERSISTENT, PythonObject} from './pickle.js'

export interface Tensor {
  shape: number[]
  /** In row-major order. */
  data: Float32Array
}

/** A sign, five bits of exponent biased by 15, and ten of fraction. */
function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024]
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14)
}

const word = new DataView(new ArrayBuffer(4))

/** The upper half of a 32-bit float. */
function fromBrainFloat(bits: number): number {
  word.setUint16(0, bits)
  return word.getFloat32(0)
}

const FLOAT_STORAGES = new Map<string, {width: number; read(view: DataView, at: number): number}>([
  ['torch.HalfStorage', {width: 2, read: (view, at) => fromHalf(view.getUint16(at, true))}],
  ['torch.BFloat16Storage', {width: 2, read: (view, at) => fromBrainFloat(view.getUint16(at, true))}],
  ['torch.FloatStorage', {width: 4, read: (view, at) => view.getFloat32(at, true)}],
  ['torch.DoubleStorage', {width: 8, read: (view, at) => view.getFloat64(at, true)}],
])

const isCount = (value: unknown) => Number.isSafeInteger(value) && Number(value) >= 0
const counts = z.custom<number[]>((list) => Array.isArray(list) && list.length <= 8 && list.every(isCount))
const viewSchema = z.tuple([
  z.tuple([z.literal('storage'), z.instanceof(PythonObject), z.string()]),
  z.int().nonnegative(),
  counts,
  counts,
])

function argumentsOf(value: unknown, type: string): unknown[] | undefined {
  return value instanceof PythonObject && value.type === type ? value.args : undefined
}

function viewOf(value: unknown) {
  const [tensor] = argumentsOf(value, 'torch._utils._rebuild_parameter') ?? [value]
  const [reference, offset, shape, strides] = argumentsOf(tensor, 'torch._utils._rebuild_tensor_v2') ?? []
  const [storage] = argumentsOf(reference, PERSISTENT) ?? []
  return viewSchema.safeParse([Array.isArray(storage) && storage.slice(0, 3), offset, shape, strides]).data
}

/** Undefined for a tensor of integers, such as a batch norm's counter. `room` is the most values that it may have. */
export function readTensor(archive: Archive, name: string, value: unknown, room: number): Tensor | undefined {
  const damaged = (): never => {
    throw new InputError(`its tensor ${name} is damaged`)
  }
  const [[, {type}, key], offset, shape, strides] = viewOf(value) ?? damaged()
  const format = FLOAT_STORAGES.get(type)
  if (!format) return undefined
  const bytes = archive.storage(key) ?? damaged()
  const length = shape.reduce((product, size) => product * size, 1)
  const last = shape.reduce((position, size, axis) => position + (size - 1) * strides[axis], offset)
  if (length > room || (length > 0 && !((last + 1) * format.width <= bytes.length))) damaged()

  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const data = new Float32Array(length)
  for (let index = 0; index < length; index++) {
    let position = offset
    for (let axis = shape.length - 1, rest = index; axis >= 0; rest = Math.floor(rest / shape[axis--])) {
      position += (rest % shape[axis]) * strides[axis]
    }
    data[index] = format.read(view, position * format.width)
  }
  if (!data.every(Number.isFinite)) throw new InputError(`its tensor ${name} holds values that are not finite`)
  return {shape, data}
}
