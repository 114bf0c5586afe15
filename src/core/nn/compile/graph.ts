// An ONNX graph under construction. Asking twice for the same node or constant gives the same value.
import {createHash} from 'node:crypto'
import type {Attributes, ElementType} from './proto.js'

export type Shape = readonly number[]
export type Elements = Float32Array | Int32Array | Uint8Array | BigInt64Array

export interface Value {
  name: string
  type: ElementType
  shape: Shape
}

export interface Node {
  operator: string
  /** An optional input that is left out is undefined. */
  inputs: (Value | undefined)[]
  outputs: Value[]
  attributes: Attributes
}

export function sizeOf(shape: Shape): number {
  return shape.reduce((size, length) => size * length, 1)
}

export class Graph {
  readonly nodes: Node[] = []
  readonly constants = new Map<Value, Elements>()
  private readonly known = new Map<string, Value[]>()
  private readonly reshaped = new Map<Value, Value>()

  /** A node with one output, which has its first input's type unless told otherwise. */
  node(operator: string, inputs: Node['inputs'], shape: Shape, attributes: Attributes = {}, type?: ElementType): Value {
    return this.nodeWithOutputs(operator, inputs, [{shape, type}], attributes)[0]
  }

  nodeWithOutputs(
    operator: string,
    inputs: Node['inputs'],
    results: {shape: Shape; type?: ElementType}[],
    attributes: Attributes = {},
  ): Value[] {
    const key = JSON.stringify([operator, inputs.map((input) => input?.name), attributes, results.length])
    return this.once(key, () => {
      const name = `${operator.split(':').at(-1)}_${this.nodes.length}`
      const outputs = results.map(({shape, type = inputs[0]?.type ?? 'float32'}, index) => {
        return {name: index ? `${name}_${index}` : name, type, shape}
      })
      this.nodes.push({operator, inputs, outputs, attributes})
      return outputs
    })
  }

  constant(type: ElementType, shape: Shape, elements: Elements): Value {
    return this.once(`${type} ${shape} ${createHash('sha1').update(elements).digest('base64')}`, () => {
      const value = {name: `constant_${this.constants.size}`, type, shape}
      this.constants.set(value, elements)
      return [value]
    })[0]
  }

  /** The lists of axes and sizes that ONNX operators take. */
  integers(values: Shape): Value {
    return this.constant('int64', [values.length], BigInt64Array.from(values, BigInt))
  }

  scalar(value: number, type: ElementType = 'float32'): Value {
    const Elements = type === 'float32' ? Float32Array : type === 'int32' ? Int32Array : Uint8Array
    return this.constant(type, [], Elements.of(value))
  }

  reshape(value: Value, shape: Shape): Value {
    if (String(value.shape) === String(shape)) return value
    const source = this.reshaped.get(value)
    if (source) return this.reshape(source, shape)
    const result = this.node('Reshape', [value, this.integers(shape)], shape)
    this.reshaped.set(result, value)
    return result
  }

  transpose(value: Value, perm: Shape): Value {
    if (perm.every((axis, position) => axis === position)) return value
    const shape = perm.map((axis) => value.shape[axis])
    return this.node('Transpose', [value], shape, {perm})
  }

  expand(value: Value, shape: Shape): Value {
    return this.node('Expand', [value, this.integers(shape)], shape)
  }

  pad(value: Value, before: Shape, after: Shape, filler = 0): Value {
    if ([...before, ...after].every((amount) => amount === 0)) return value
    const shape = value.shape.map((length, axis) => before[axis] + length + after[axis])
    return this.node('Pad', [value, this.integers([...before, ...after]), this.scalar(filler, value.type)], shape)
  }

  concat(values: Value[], axis: number): Value {
    if (values.length === 1) return values[0]
    const length = values.reduce((sum, {shape}) => sum + shape[axis], 0)
    return this.node('Concat', values, values[0].shape.with(axis, length), {axis})
  }

  /** Picks along the first axis. */
  gather(value: Value, indices: Int32Array): Value {
    const picked = this.constant('int32', [indices.length], indices)
    return this.node('Gather', [value, picked], value.shape.with(0, indices.length))
  }

  private once(key: string, make: () => Value[]): Value[] {
    const values = this.known.get(key) ?? make()
    this.known.set(key, values)
    return values
  }
}
