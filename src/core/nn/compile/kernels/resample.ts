// Max pooling and nearest-neighbour upsampling, each beside its gradient.
import {backend_util, type MaxPoolAttrs, type ResizeNearestNeighborAttrs} from '@tensorflow/tfjs'
import {geometryOf} from '../convolution/geometry.js'
import {poolGradient} from '../convolution/pool-gradient.js'
import {sizeOf} from '../graph.js'
import {type Context, isChannelsLast, type Kernel, NCHW, plain, shapeOf, stored, type Traced} from '../traced.js'
import {scatterSum} from './indexing.js'

type Shape4 = [number, number, number, number]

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

/** Back in the order of its neighbours, where that is NHWC. */
function fromNchw(context: Context, result: Traced): Traced {
  return isChannelsLast(context) ? plain(stored(context.graph, result)) : result
}

const MaxPool: Kernel<MaxPoolAttrs> = (context, {x}, options) => {
  const {shape, attributes} = poolingOf(x, options)
  const value = context.graph.node('MaxPool', [stored(context.graph, x, NCHW)], shape, attributes)
  return fromNchw(context, {value, order: NCHW})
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
  return fromNchw(context, {value: graph.reshape(sums, x.shape), order: NCHW})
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

export const resampleKernels = {MaxPool, MaxPoolGrad, ResizeNearestNeighbor, ResizeNearestNeighborGrad}
