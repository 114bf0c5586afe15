// The sizes of a convolution, along each of its two axes.
import {backend_util, type Conv2DAttrs} from '#tfjs'
import type {Graph, Shape, Value} from '../graph.js'

/** Output `o` reads inputs `o·stride − before + tap`, for each tap below `taps`. Inputs outside `input` are zero. */
export interface Axis {
  input: number
  output: number
  taps: number
  stride: number
  before: number
}

export type Geometry = [down: Axis, across: Axis]

export type Shape4 = [number, number, number, number]

export const isDilated = ({dilations = 1}: Conv2DAttrs) => [dilations].flat().some((dilation) => dilation !== 1)

export function geometryOf(
  input: Shape,
  kernel: Shape,
  {strides, pad}: Pick<Conv2DAttrs, 'strides' | 'pad'>,
): Geometry {
  const info = backend_util.computeConv2DInfo(input as Shape4, kernel as Shape4, strides, 1, pad)
  return [
    {input: input[1], output: info.outHeight, taps: kernel[0], stride: info.strideHeight, before: info.padInfo.top},
    {input: input[2], output: info.outWidth, taps: kernel[1], stride: info.strideWidth, before: info.padInfo.left},
  ]
}

/** The same convolution, of an input that is zero outside a window. `begin` and `size` are NHWC. */
export function withinWindow(geometry: Geometry, begin: Shape, size: Shape): Geometry {
  return geometry.map((axis, index) => ({
    ...axis,
    input: size[index + 1],
    before: axis.before + begin[index + 1],
  })) as Geometry
}

/** One row for each pixel. */
export function asRows(graph: Graph, x: Value): Value {
  const [batch, height, width, channels] = x.shape
  return graph.reshape(x, [batch * height * width, channels])
}

export function isPointwise(geometry: Geometry): boolean {
  return geometry.every(({input, output, taps, stride}) => taps === 1 && stride === 1 && input === output)
}

/** Padding is even where that gives the same output, as other tools expect it to be. */
function paddingAfter({input, output, taps, stride, before}: Axis): number {
  const isEven = Math.floor((input + 2 * before - taps) / stride) + 1 === output
  return isEven ? before : Math.max(0, (output - 1) * stride + taps - before - input)
}

export function convAttributes(geometry: Geometry) {
  return {
    kernel_shape: geometry.map(({taps}) => taps),
    strides: geometry.map(({stride}) => stride),
    pads: [...geometry.map(({before}) => before), ...geometry.map(paddingAfter)],
  }
}
