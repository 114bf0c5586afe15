import type {Tensor4D} from '@tensorflow/tfjs'
import {biasedConv, channelsOf, PLANE, relu} from '../layers.js'
import type {Scope} from '../scope.js'

/** From one number for each channel, through a narrow layer, to a logit for each. */
export function excite(scope: Scope, pooled: Tensor4D, reduction = 16): Tensor4D {
  const channels = channelsOf(pooled)
  const narrow = relu(biasedConv(scope.at('narrow'), pooled, {channels: Math.ceil(channels / reduction)}))
  return biasedConv(scope.at('widen'), narrow, {channels})
}

/** Squeeze and excitation (Hu et al., 2018): each channel is weighed by what the means of all channels say. */
export function squeezeExcitation(scope: Scope, x: Tensor4D): Tensor4D {
  return x.mul(excite(scope, x.mean(PLANE, true)).sigmoid())
}
