// Pooling and resizing, each beside its gradient unless gradients.ts has it.
import {backend_util, type MaxPoolAttrs, type ResizeBilinearAttrs, type ResizeNearestNeighborAttrs} from '#tfjs'
import {geometryOf, type Shape4} from '../convolution/geometry.js'
import {poolGradient} from '../convolution/pool-gradient.js'
import {runningShape, runningSides} from '../free-size.js'
import {sizeOf, type Value} from '../graph.js'
import {fromNchw, isChannelsLast, type Kernel, NCHW, plain, shapeOf, stored, type Traced} from '../traced.js'
import {scatterSum} from './indexing.js'

function poolingOf(x: Traced, {filterSize, strides, pad}: MaxPoolAttrs) {
  const info = backend_util.computePool2DInfo(shapeOf(x) as Shape4, filterSize, strides, 1, pad)
  const {top, left, bottom, right} = info.padInfo
  return {
    shape: NCHW.map((axis) => info.outShape[axis]),
    attributes: {
      kernel_shape: [info.filterHeight, info.filterWidth],
      strides: [info.strideHeight, info.strideWidth],
      pads: [top, left, bottom, right],
    },
  }
}

/** An average leaves the padding out, here as in TensorFlow.js. */
function pooling(operator: string): Kernel<MaxPoolAttrs> {
  return (context, {x}, options) => {
    const {shape, attributes} = poolingOf(x, options)
    const {pads, ...window} = attributes
    // At a stride, `same` pads odd and even sizes differently.
    const isBySize = context.freeSize && options.pad === 'same' && window.strides.some((stride) => stride > 1)
    const settings = isBySize ? {...window, auto_pad: 'SAME_UPPER'} : attributes
    return fromNchw(context, context.graph.node(operator, [stored(context.graph, x, NCHW)], shape, settings))
  }
}

/** Each output's gradient goes to the input that won. */
const MaxPoolGrad: Kernel<MaxPoolAttrs> = (context, {dy, input, output}, options) => {
  const {graph} = context
  if (context.gpu) {
    const geometry = geometryOf(shapeOf(input), [...poolingOf(input, options).attributes.kernel_shape, 1, 1], options)
    return plain(poolGradient(graph, stored(graph, input), stored(graph, output), stored(graph, dy), geometry))
  }
  const {shape, attributes} = poolingOf(input, options)
  const x = stored(graph, input, NCHW)
  const [, winners] = graph.nodeWithOutputs('MaxPool', [x], [{shape}, {shape, type: 'int64'}], attributes)
  const [indices, values] = [winners, stored(graph, dy, NCHW)].map((value) => graph.reshape(value, [sizeOf(shape)]))
  const sums = scatterSum(graph, [sizeOf(x.shape)], indices, values)
  return fromNchw(context, graph.reshape(sums, x.shape))
}

function factorsOf(images: Traced, {size, alignCorners}: ResizeNearestNeighborAttrs): number[] {
  const factors = size.map((length, axis) => length / shapeOf(images)[axis + 1])
  if (alignCorners || !factors.every(Number.isInteger)) {
    throw new Error(`resizeNearestNeighbor can be traced by whole factors only, not ${factors.join('×')}`)
  }
  return factors
}

const ResizeNearestNeighbor: Kernel<ResizeNearestNeighborAttrs> = (context, {images}, options) => {
  const {graph} = context
  const [down, across] = factorsOf(images, options)
  const [batch, height, width, channels] = shapeOf(images)
  const shape = [batch, height * down, width * across, channels]
  if (isChannelsLast(context)) {
    // Resize moves one number at a time in NHWC; Expand copies whole pixels.
    const pixels = graph.reshape(stored(graph, images), [batch * height, 1, width, 1, channels])
    return plain(graph.reshape(graph.expand(pixels, [batch * height, down, width, across, channels]), shape))
  }
  const scales = graph.constant('float32', [4], Float32Array.of(1, 1, down, across))
  const attributes = {mode: 'nearest', coordinate_transformation_mode: 'asymmetric', nearest_mode: 'floor'}
  const nchwShape = NCHW.map((axis) => shape[axis])
  return {
    value: graph.node('Resize', [stored(graph, images, NCHW), undefined, scales], nchwShape, attributes),
    order: NCHW,
  }
}

const ResizeNearestNeighborGrad: Kernel<ResizeNearestNeighborAttrs> = ({graph}, {dy, images}, options) => {
  const [down, across] = factorsOf(images, options)
  const [batch, height, width, channels] = shapeOf(images)
  const sumOfCopies = (value: Traced['value'], [outer, copies, inner]: number[]) =>
    graph.node('ReduceSum', [graph.reshape(value, [outer, copies, inner]), graph.integers([1])], [outer, 1, inner])
  const rows = sumOfCopies(stored(graph, dy), [batch * height, down, width * across * channels])
  return plain(graph.reshape(sumOfCopies(rows, [batch * height * width, across, channels]), shapeOf(images)))
}

const ResizeBilinear: Kernel<ResizeBilinearAttrs> = (context, {images}, {size, alignCorners, halfPixelCenters}) => {
  const {graph, freeSize} = context
  const x = stored(graph, images, NCHW)
  const shape = [...x.shape.slice(0, 2), ...size]
  const coordinates = alignCorners ? 'align_corners' : halfPixelCenters ? 'half_pixel' : 'asymmetric'
  const resized = (scales?: Value, sizes?: Value) => {
    const inputs = [x, undefined, scales, ...(sizes ? [sizes] : [])]
    return fromNchw(
      context,
      graph.node('Resize', inputs, shape, {mode: 'linear', coordinate_transformation_mode: coordinates}),
    )
  }
  if (!freeSize) return resized(undefined, graph.integers(shape))
  const sides = runningSides(graph, size)
  if (sides) return resized(undefined, graph.concat([runningShape(graph, x, 0, 2), sides], 0))
  return resized(
    graph.constant(
      'float32',
      [4],
      Float32Array.from(shape, (length, axis) => length / x.shape[axis]),
    ),
  )
}

export const resampleKernels = {
  MaxPool: pooling('MaxPool'),
  AvgPool: pooling('AveragePool'),
  ResizeBilinear,
  MaxPoolGrad,
  ResizeNearestNeighbor,
  ResizeNearestNeighborGrad,
}
