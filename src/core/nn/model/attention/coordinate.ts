import {concat, split, type Tensor4D} from '@tensorflow/tfjs'
import {convBlock} from '../blocks/conv-block.js'
import {biasedConv, channelsOf, hardSwish} from '../layers.js'
import type {Scope} from '../scope.js'

const swapSides = (x: Tensor4D) => x.transpose<Tensor4D>([0, 2, 1, 3])

/** Coordinate attention (Hou et al., 2021): each channel has a gate for every row and one for every column. */
export function coordinateAttention(scope: Scope, x: Tensor4D): Tensor4D {
  const channels = channelsOf(x)
  const narrow = (strip: Tensor4D) =>
    convBlock(scope.at('shared'), strip, {channels: Math.max(8, Math.ceil(channels / 32))}, hardSwish)
  const gate = (name: string, strip: Tensor4D) => biasedConv(scope.at(name), strip, {channels}).sigmoid<Tensor4D>()

  const strips = [x.mean<Tensor4D>(2, true), swapSides(x.mean(1, true))]
  // Only the batch's statistics need the strips joined. Cutting them apart again would fix an export's size.
  const [rows, columns] =
    scope.mode === 'training' ? split<Tensor4D>(narrow(concat(strips, 1)), x.shape.slice(1, 3), 1) : strips.map(narrow)
  return x.mul(gate('rows', rows)).mul(swapSides(gate('columns', columns)))
}
