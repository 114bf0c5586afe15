import type {Tensor4D} from '@tensorflow/tfjs'
import {convNorm} from '../blocks/conv-block.js'
import {join, maxAndMean} from '../layers.js'
import type {Scope} from '../scope.js'

/** Pools one axis away, and weighs each position of the plane that the other two span. */
function gate(scope: Scope, x: Tensor4D, axis: number): Tensor4D {
  // Swapping the pooled axis with the channels is its own inverse.
  const swapped = (tensor: Tensor4D) => tensor.transpose<Tensor4D>([0, 1, 2, 3].with(axis, 3).with(3, axis))
  const pooled = maxAndMean(x, axis).map(swapped)
  return swapped(convNorm(scope, join(pooled), {channels: 1, kernel: 7}).sigmoid())
}

/** Triplet attention (Misra et al., 2021): the input times the mean of three gates. */
export function tripletAttention(scope: Scope, x: Tensor4D): Tensor4D {
  const gates = ['height', 'width', 'channels'].map((name, index) => gate(scope.at(name), x, index + 1).mul(1 / 3))
  return x.mul(gates.reduce((sum, each) => sum.add(each)))
}
