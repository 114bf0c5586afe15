import {addN, type Tensor4D} from '#tfjs'
import {batchNorm} from '../batch-norm.js'
import {addBranches, foldNorm, identityBranch} from '../fusion.js'
import {channelsOf, conv, convolve, kernelOf, relu} from '../layers.js'
import type {Scope} from '../scope.js'
import {convNorm} from './conv-block.js'
import {repeat, type Stage} from './stage.js'

/** QARepVGG (Chu et al., 2022). One norm after the sum keeps the fused kernel's range narrow, so it survives INT8. */
export function qaRepVgg(scope: Scope, x: Tensor4D, channels: number): Tensor4D {
  if (scope.mode === 'fused') return fused(scope, x, channels)
  const dense = convNorm(scope.at('dense'), x, {channels, kernel: 3})
  const point = conv(scope.at('point'), x, {channels, kernel: 1})
  const branches = channelsOf(x) === channels ? [dense, point, x] : [dense, point]
  return relu(batchNorm(scope.at('norm'), addN(branches)))
}

function fused(scope: Scope, x: Tensor4D, channels: number): Tensor4D {
  const dense = foldNorm(scope.at('dense', 'norm'), {kernel: kernelOf(scope.at('dense'), x, {channels, kernel: 3})})
  const point = {kernel: kernelOf(scope.at('point'), x, {channels, kernel: 1})}
  const branches = channelsOf(x) === channels ? [dense, point, identityBranch(channels)] : [dense, point]
  const {kernel, bias} = foldNorm(scope.at('norm'), addBranches(branches))
  return relu(convolve(x, kernel, 1, bias))
}

/** The RTF paper's stage: a plain stack of full-width QARepVGG blocks, of which the first changes the channels. */
export const qaRepNext: Stage = (scope, x, {channels, depth}) =>
  repeat(scope, x, depth, (block, input) => qaRepVgg(block, input, channels))
