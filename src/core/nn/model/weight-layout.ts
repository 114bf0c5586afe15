// All of a network's weights lie in one vector, sorted by role, so that an optimiser treats each role in one operation.
import * as tf from '#tfjs'
import {seededRandom} from '../../base/random.js'
import {type Shape, sizeOf} from '../compile/graph.js'
import {type Mode, ROLES, type Role, type WeightSpec, type WeightStore} from './scope.js'

export type NamedWeights = Map<string, {shape: Shape; data: Float32Array}>

/** Weights of one role that lie side by side in the vector. */
export interface WeightPart {
  specs: WeightSpec[]
  start: number
  size: number
}

export class WeightLayout {
  readonly specs: WeightSpec[]
  readonly size: number
  /** The weights before the statistics. */
  readonly learntSize: number

  constructor(specs: WeightSpec[]) {
    this.specs = ROLES.flatMap((role) => specs.filter((spec) => spec.role === role))
    this.size = this.sizeOf(...ROLES)
    this.learntSize = this.size - this.sizeOf('statistic')
  }

  withRole(...roles: Role[]): WeightSpec[] {
    return this.specs.filter(({role}) => roles.includes(role))
  }

  sizeOf(...roles: Role[]): number {
    return this.withRole(...roles).reduce((sum, {shape}) => sum + sizeOf(shape), 0)
  }

  /** The vector cut between roles, and between weights wherever a part would grow past `longest`. */
  parts(longest = Infinity): WeightPart[] {
    const parts: WeightPart[] = []
    for (const spec of this.specs) {
      const [last, size] = [parts.at(-1), sizeOf(spec.shape)]
      if (last?.specs[0].role === spec.role && last.size + size <= longest) {
        last.specs.push(spec)
        last.size += size
      } else parts.push({specs: [spec], start: last ? last.start + last.size : 0, size})
    }
    return parts
  }

  /** Each weight as a view into the vector. A shorter vector gives the weights that it reaches. */
  views(vector: Float32Array): NamedWeights {
    const views: NamedWeights = new Map()
    let end = 0
    for (const {name, shape} of this.specs) {
      end += sizeOf(shape)
      if (end <= vector.length) views.set(name, {shape, data: vector.subarray(end - sizeOf(shape), end)})
    }
    return views
  }

  /** Each weight is drawn from its own stream, so networks that share a part start it alike. */
  initial(seed: number): Float32Array {
    const vector = new Float32Array(this.size)
    const views = [...this.views(vector).values()]
    this.specs.forEach(({name, shape, initial}, index) => {
      const random = seededRandom('weights', seed, name)
      const bound = 1 / Math.sqrt(sizeOf(shape.slice(0, -1)))
      const {data} = views[index]
      for (let at = 0; at < data.length; at++)
        data[at] = initial ? initial[at % initial.length] : random.uniform(-bound, bound)
    })
    return vector
  }

  /** Serves a network from the vector as a tensor. In training it holds the learnt weights alone. */
  store(vector: tf.Tensor, mode: Mode): WeightStore {
    const specs = this.specs.filter(({role}) => mode !== 'training' || role !== 'statistic')
    const byName = new Map(unpack(vector, specs).map((tensor, index) => [specs[index].name, tensor]))
    return {mode, get: ({name}) => byName.get(name) as tf.Tensor}
  }
}

export function unpack(vector: tf.Tensor, specs: WeightSpec[]): tf.Tensor[] {
  const sizes = specs.map(({shape}) => sizeOf(shape))
  return tf.split(vector, sizes).map((part, index) => part.reshape([...specs[index].shape]))
}

export function pack(tensors: tf.Tensor[]): tf.Tensor {
  return tf.concat(tensors.map((tensor) => tensor.flatten()))
}
