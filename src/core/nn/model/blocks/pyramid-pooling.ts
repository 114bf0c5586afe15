// Spatial pyramid pooling, which gives the deepest features a view of most of the image.
import {maxPool, type Tensor4D} from '#tfjs'
import {channelsOf, join} from '../layers.js'
import type {Scope} from '../scope.js'
import {type Activation, convBlock} from './conv-block.js'

/** Three chained 5×5 pools see 5, 9 and 13 cells. */
function pyramid(x: Tensor4D): Tensor4D {
  const levels = [x]
  for (let level = 0; level < 3; level++) levels.push(maxPool(levels[level], 5, 1, 'same'))
  return join(levels)
}

export function sppf(scope: Scope, x: Tensor4D, channels: number, activation?: Activation): Tensor4D {
  const narrow = convBlock(scope.at('reduce'), x, {channels: channelsOf(x) / 2}, activation)
  return convBlock(scope.at('merge'), pyramid(narrow), {channels}, activation)
}

/** YOLOv5s-Straw's SPPF with a path around it. The paper names no groups, but four give its parameter count. */
export function sppfCsp(scope: Scope, x: Tensor4D, channels: number): Tensor4D {
  const grouped = (name: string, input: Tensor4D, kernel: number) =>
    convBlock(scope.at('grouped', name), input, {channels, kernel, groups: 4})
  const before = grouped('third', grouped('second', grouped('first', x, 1), 3), 1)
  const main = grouped('fifth', grouped('fourth', pyramid(before), 1), 3)
  return grouped('merge', join([main, grouped('side', x, 1)]), 1)
}
