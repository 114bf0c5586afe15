import {split, type Tensor4D} from '#tfjs'
import {channelsOf, conv, join, relu} from '../layers.js'
import {convBlock} from './conv-block.js'
import {c3With} from './csp.js'

/** FasterNet (Chen et al., 2023): a 3×3 convolution of a quarter of the channels, then two 1×1 of all of them. */
export const fasterNet = c3With((scope, x) => {
  const channels = channelsOf(x)
  const [quarter, rest] = split<Tensor4D>(x, [channels / 4, -1], 3)
  const partial = join([conv(scope.at('partial'), quarter, {channels: channels / 4, kernel: 3}), rest])
  const wide = convBlock(scope.at('expand'), partial, {channels: 2 * channels}, relu)
  return conv(scope.at('project'), wide, {channels}).add(x)
})
