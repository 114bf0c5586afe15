import type {Tensor4D} from '#tfjs'
import {channelsOf, depthwise, join, relu} from '../layers.js'
import type {Scope} from '../scope.js'
import {type Activation, convBlock, convNorm} from './conv-block.js'
import {c3With} from './csp.js'

/** Half of the channels come from a 1×1 convolution, and the others cheaply from those. */
function ghost(scope: Scope, x: Tensor4D, channels: number, activation: Activation): Tensor4D {
  const intrinsic = convBlock(scope.at('intrinsic'), x, {channels: channels / 2}, activation)
  return join([intrinsic, convBlock(scope.at('cheap'), intrinsic, depthwise(intrinsic, 3), activation)])
}

/** Decoupled fully connected attention. Its paper halves the map first, which a side of odd length would not survive. */
function gate(scope: Scope, x: Tensor4D, channels: number): Tensor4D {
  const mixed = convNorm(scope.at('mix'), x, {channels})
  const across = convNorm(scope.at('across'), mixed, depthwise(mixed, [1, 5]))
  return convNorm(scope.at('down'), across, depthwise(across, [5, 1])).sigmoid()
}

/** GhostNetV2 (Tang et al., 2022): two ghost modules, the first of them gated. */
export const ghostNetV2 = c3With((scope, x) => {
  const hidden = channelsOf(x) / 2
  const gated = ghost(scope.at('ghost'), x, hidden, relu).mul<Tensor4D>(gate(scope.at('gate'), x, hidden))
  return ghost(scope.at('linearGhost'), gated, channelsOf(x), (linear) => linear).add(x)
})
