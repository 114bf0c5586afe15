// The convolution that filters each channel alone, and its two gradients, at stride 1 and with `same` padding.
import type {DepthwiseConv2dNativeAttrs, DepthwiseConv2dNativeBackpropFilterAttrs} from '#tfjs'
import {correlate, inBlocks, wholeBlocks} from '../convolution/blocked.js'
import {dilatedConvolution} from '../convolution/dilated.js'
import {convAttributes, type Geometry, geometryOf, isDilated} from '../convolution/geometry.js'
import type {Shape, Value} from '../graph.js'
import {axesUpTo, type Context, type Kernel, NCHW, plain, shapeOf, stored, type Traced} from '../traced.js'

type Attributes = DepthwiseConv2dNativeAttrs

function checkedGeometry(x: Traced, kernel: Shape, attributes: Attributes): Geometry {
  const geometry = geometryOf(shapeOf(x), kernel, attributes)
  if (kernel[3] === 1 && geometry.every(({stride, taps, before}) => stride === 1 && taps === 2 * before + 1))
    return geometry
  throw new Error(
    'depthwiseConv2d can be traced only at stride 1, with `same` padding and one odd kernel for each channel',
  )
}

/** `taps` is `[height · width, channels]`. */
function standard(context: Context, x: Traced, taps: Value, geometry: Geometry, bias?: Value): Traced {
  const {graph} = context
  const [source, group, attributes] = [stored(graph, x, NCHW), taps.shape[1], convAttributes(geometry)]
  const weights = graph.reshape(graph.transpose(taps, [1, 0]), [group, 1, ...attributes.kernel_shape])
  return {
    value: graph.node('Conv', [source, weights, ...(bias ? [bias] : [])], source.shape, {...attributes, group}),
    order: NCHW,
    withBias: bias ? undefined : (added) => standard(context, x, taps, geometry, added),
  }
}

function filtered(context: Context, x: Traced, taps: Value, geometry: Geometry): Traced {
  const {graph, channelBlock} = context
  const [, , , channels] = shapeOf(x)
  if (!channelBlock || channels % 4 !== 0) return standard(context, x, taps, geometry)

  const group = wholeBlocks(channels, channelBlock)
  const attributes = {...convAttributes(geometry), group}
  const whole = graph.pad(taps, [0, 0], [0, group - channels])
  const blocks = graph.transpose(graph.reshape(whole, [taps.shape[0], group / channelBlock, channelBlock]), [1, 0, 2])
  const weights = graph.reshape(blocks, [group, 1, ...attributes.kernel_shape])
  return plain(correlate(graph, inBlocks(graph, stored(graph, x), channelBlock), weights, shapeOf(x), attributes))
}

function tapsOf({graph}: Context, kernel: Traced): Value {
  const [height, width, channels] = shapeOf(kernel)
  return graph.reshape(stored(graph, kernel), [height * width, channels])
}

const DepthwiseConv2dNative: Kernel<Attributes> = (context, {x, filter}, attributes) => {
  if (isDilated(attributes) && shapeOf(filter)[3] === 1)
    return dilatedConvolution(context, x, stored(context.graph, filter, [2, 3, 0, 1]), attributes)
  return filtered(context, x, tapsOf(context, filter), checkedGeometry(x, shapeOf(filter), attributes))
}

/** The same convolution, of `dy`, with the kernel turned round. */
const DepthwiseConv2dNativeBackpropInput: Kernel<Attributes> = (context, {dy, filter}, attributes) => {
  const taps = tapsOf(context, filter)
  const turned = context.graph.gather(taps, Int32Array.from(axesUpTo(taps.shape[0]).reverse()))
  return filtered(context, dy, turned, checkedGeometry(dy, shapeOf(filter), attributes))
}

/** dW[i, j] = Σ x[y + i − before, x + j − before] · dy[y, x], for each channel. */
const DepthwiseConv2dNativeBackpropFilter: Kernel<DepthwiseConv2dNativeBackpropFilterAttrs & Attributes> = (
  {graph},
  {x, dy},
  attributes,
) => {
  const [down, across] = checkedGeometry(x, attributes.filterShape, attributes)
  const [batch, height, width, channels] = shapeOf(x)
  const margins = [0, down.before, across.before, 0]
  const padded = graph.pad(stored(graph, x), margins, margins)
  const sumOfRows = (value: Value, rows: number, length: number) =>
    graph.node('ReduceSum', [graph.reshape(value, [rows, length]), graph.integers([0])], [1, length])
  const taps = axesUpTo(down.taps * across.taps).map((tap) => {
    const [top, left] = [Math.floor(tap / across.taps), tap % across.taps]
    const window = [
      [top, left],
      [top + height, left + width],
      [1, 2],
    ].map((list) => graph.integers(list))
    const shifted = graph.node('Slice', [padded, ...window], shapeOf(x))
    const products = graph.node('Mul', [shifted, stored(graph, dy)], shapeOf(x))
    return sumOfRows(sumOfRows(products, batch * height, width * channels), width, channels)
  })
  return plain(graph.reshape(graph.concat(taps, 0), attributes.filterShape))
}

export const depthwiseKernels = {
  DepthwiseConv2dNative,
  DepthwiseConv2dNativeBackpropInput,
  DepthwiseConv2dNativeBackpropFilter,
}
