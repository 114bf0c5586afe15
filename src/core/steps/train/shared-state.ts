// What the threads of training on the CPU share.
import type {Vectors} from './steps.js'

export interface SharedState {
  vectors: Vectors
  /** For each replica, the sum over its micro-batches. */
  gradients: Float32Array[]
}

export interface Stretch {
  start: number
  size: number
}

export function createSharedState(layout: {size: number; learntSize: number}, replicas: number): SharedState {
  const floats = (length: number) => new Float32Array(new SharedArrayBuffer(4 * length))
  const [weights, ema] = [layout.size, layout.size].map(floats)
  const [m, v] = [layout.learntSize, layout.learntSize].map(floats)
  return {vectors: {weights, ema, m, v}, gradients: Array(replicas).fill(layout.size).map(floats)}
}

export const within = (vector: Float32Array, {start, size}: Stretch) => vector.subarray(start, start + size)

export function addInto(sum: Float32Array, term: Float32Array): void {
  for (let at = 0; at < sum.length; at++) sum[at] += term[at]
}
