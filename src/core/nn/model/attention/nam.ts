import type {Tensor4D} from '@tensorflow/tfjs'
import {batchNorm} from '../batch-norm.js'
import {channelsOf} from '../layers.js'
import type {Scope} from '../scope.js'

/**
 * NAM (Liu et al., 2021) weighs each channel by its share of a batch norm's gains.
 * Its spatial half has a weight for each pixel, which would fix the image's size, and is left out.
 */
export function nam(scope: Scope, x: Tensor4D): Tensor4D {
  const norm = scope.at('norm')
  const gains = norm.weight('gain', {shape: [channelsOf(x)], role: 'gain', initial: [1]}).abs()
  return x.mul(batchNorm(norm, x).mul(gains.div(gains.sum())).sigmoid())
}
