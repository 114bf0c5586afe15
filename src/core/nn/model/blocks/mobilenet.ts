import type {Tensor4D} from '#tfjs'
import {channelsOf, depthwise, hardSigmoid, hardSwish, PLANE} from '../layers.js'
import {excite} from './attention.js'
import {convBlock, convNorm} from './conv-block.js'
import {c3With} from './csp.js'

/** MobileNetV3 (Howard et al., 2019): an inverted residual, with squeeze and excitation at its widest. */
export const mobileNetV3 = c3With((scope, x) => {
  const wide = convBlock(scope.at('expand'), x, {channels: 2 * channelsOf(x)}, hardSwish)
  const filtered = convBlock(scope.at('depthwise'), wide, depthwise(wide, 3), hardSwish)
  const gated = filtered.mul<Tensor4D>(hardSigmoid(excite(scope.at('gate'), filtered.mean(PLANE, true), 4)))
  return convNorm(scope.at('project'), gated, {channels: channelsOf(x)}).add(x)
})
