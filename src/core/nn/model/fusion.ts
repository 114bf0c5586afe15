// The algebra of reparameterisation: a convolution, a norm after it, and a sum of such branches are all one convolution.
import * as tf from '#tfjs'
import {normAsAffine} from './batch-norm.js'
import type {Scope} from './scope.js'

export interface Branch {
  kernel: tf.Tensor4D
  bias?: tf.Tensor1D
}

export function foldNorm(norm: Scope, {kernel, bias}: Branch): Branch {
  const {scale, shift} = normAsAffine(norm, kernel.shape[3])
  return {kernel: kernel.mul(scale), bias: bias ? bias.mul(scale).add(shift) : shift}
}

/** The 1×1 convolution that changes nothing. */
export function identityBranch(channels: number): Branch {
  return {kernel: tf.eye(channels).reshape([1, 1, channels, channels])}
}

/** Smaller kernels are added at the centre of the largest. */
export function addBranches(branches: Branch[]): Branch {
  const size = Math.max(...branches.map(({kernel}) => kernel.shape[0]))
  const kernels = branches.map(({kernel}) => {
    const margin = (size - kernel.shape[0]) / 2
    const sides: [number, number] = [margin, margin]
    return tf.pad(kernel, [sides, sides, [0, 0], [0, 0]])
  })
  const biases = branches.flatMap(({bias}) => bias ?? [])
  return {kernel: tf.addN(kernels), bias: biases.length > 0 ? tf.addN(biases) : undefined}
}
