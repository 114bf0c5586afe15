import type {Tensor4D} from '#tfjs'
import type {Scope} from '../scope.js'

/** A function of one map that keeps its shape, such as attention or a bottleneck. */
export type Block = (scope: Scope, x: Tensor4D) => Tensor4D

export interface StageOptions {
  channels: number
  /** How many times the stage's inner block is repeated. */
  depth: number
  /** Whether inner blocks add their input to their output, as they do in the backbone but not in the neck. */
  shortcut: boolean
}

/** What stands between two changes of resolution. */
export type Stage = (scope: Scope, x: Tensor4D, options: StageOptions) => Tensor4D

/** Applies `block` `depth` times, and returns the input and every result. */
export function chain(
  scope: Scope,
  x: Tensor4D,
  depth: number,
  block: (scope: Scope, x: Tensor4D) => Tensor4D,
): Tensor4D[] {
  const results = [x]
  for (let index = 0; index < depth; index++) results.push(block(scope.at('blocks', index), results[index]))
  return results
}

export function repeat(...parameters: Parameters<typeof chain>): Tensor4D {
  return chain(...parameters)[parameters[2]]
}
