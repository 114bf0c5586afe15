import {addN, type Tensor4D} from '#tfjs'
import {batchNorm} from '../batch-norm.js'
import {addBranches, foldNorm, identityBranch} from '../fusion.js'
import {channelsOf, convolve, kernelOf, relu} from '../layers.js'
import type {Scope} from '../scope.js'
import {convNorm} from './conv-block.js'
import {repeat, type Stage} from './stage.js'

/** RepVGG (Ding et al., 2021): a 3×3, a 1×1 and the identity, each under its own norm. */
function repVgg(scope: Scope, x: Tensor4D, channels: number): Tensor4D {
  const convolutions = Object.entries({dense: {channels, kernel: 3}, point: {channels, kernel: 1}})
  const identityNorms = channelsOf(x) === channels ? [scope.at('identity', 'norm')] : []
  if (scope.mode !== 'fused') {
    const branches = convolutions.map(([name, options]) => convNorm(scope.at(name), x, options))
    return relu(addN([...branches, ...identityNorms.map((norm) => batchNorm(norm, x))]))
  }
  const {kernel, bias} = addBranches([
    ...convolutions.map(([name, options]) =>
      foldNorm(scope.at(name, 'norm'), {kernel: kernelOf(scope.at(name), x, options)}),
    ),
    ...identityNorms.map((norm) => foldNorm(norm, identityBranch(channels))),
  ])
  return relu(convolve(x, kernel, 1, bias))
}

/** Stacked as QARepNeXt is, so that the two differ only in their norms. */
export const repVggStack: Stage = (scope, x, {channels, depth}) =>
  repeat(scope, x, depth, (block, input) => repVgg(block, input, channels))
