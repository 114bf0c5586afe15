import type {Tensor4D} from '#tfjs'
import {batchNorm} from '../batch-norm.js'
import {foldNorm} from '../fusion.js'
import {type ConvOptions, conv, convolve, kernelOf, silu} from '../layers.js'
import type {Scope} from '../scope.js'

export type Activation = (x: Tensor4D) => Tensor4D

/** A convolution and a batch norm, which fuse into one convolution. */
export function convNorm(scope: Scope, x: Tensor4D, options: ConvOptions): Tensor4D {
  if (scope.mode !== 'fused') return batchNorm(scope.at('norm'), conv(scope, x, options))
  const {kernel, bias} = foldNorm(scope.at('norm'), {kernel: kernelOf(scope, x, options)})
  return convolve(x, kernel, options.stride, bias, options.dilation)
}

/** YOLO's basic unit: convolution, batch norm, SiLU. */
export function convBlock(scope: Scope, x: Tensor4D, options: ConvOptions, activation: Activation = silu): Tensor4D {
  return activation(convNorm(scope, x, options))
}
