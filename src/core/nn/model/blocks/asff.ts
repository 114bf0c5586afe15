// Adaptively spatial feature fusion (Liu et al., 2019): each level becomes a mix of all three, weighed at each pixel.
import {addN, maxPool, split, type Tensor4D} from '#tfjs'
import {biasedConv, channelsOf, detach, join, upsample} from '../layers.js'
import type {Scope} from '../scope.js'
import {convBlock} from './conv-block.js'

const VOTE_CHANNELS = 16

/** `octaves` is how many times the map must be halved, from −2 to 2. */
function resized(scope: Scope, x: Tensor4D, octaves: number, channels: number): Tensor4D {
  if (octaves === 0) return x
  if (octaves < 0) return upsample(convBlock(scope, x, {channels}), 2 ** -octaves)
  return convBlock(scope, octaves === 2 ? maxPool(x, 3, 2, 'same') : x, {channels, kernel: 3, stride: 2})
}

function softmax(logits: Tensor4D): Tensor4D {
  const powers = logits.sub(detach(logits).max(3, true)).exp()
  return powers.div(powers.sum(3, true))
}

export function asff(scope: Scope, levels: Tensor4D[]): Tensor4D[] {
  return levels.map(channelsOf).map((channels, to) => {
    const inputs = levels.map((x, from) => resized(scope.at(to, 'resize', from), x, to - from, channels))
    const votes = inputs.map((x, from) => convBlock(scope.at(to, 'vote', from), x, {channels: VOTE_CHANNELS}))
    const logits = biasedConv(scope.at(to, 'shares'), join(votes), {channels: levels.length})
    const shares = split(softmax(logits), levels.length, 3)
    const mix = addN(inputs.map((x, from) => x.mul<Tensor4D>(shares[from])))
    return convBlock(scope.at(to, 'merge'), mix, {channels, kernel: 3})
  })
}
