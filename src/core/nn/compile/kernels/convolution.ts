// The convolution and its two gradients. Padding that the network does apart is folded into them.
import type {Conv2DAttrs, Conv2DBackpropFilterAttrs, Conv2DBackpropInputAttrs} from '#tfjs'
import {dilatedConvolution} from '../convolution/dilated.js'
import {convolve} from '../convolution/forward.js'
import {type Geometry, geometryOf, isDilated, withinWindow} from '../convolution/geometry.js'
import {inputGradient} from '../convolution/input-gradient.js'
import {kernelGradient} from '../convolution/kernel-gradient.js'
import type {Shape} from '../graph.js'
import {type Kernel, plain, shapeOf, stored, type Traced} from '../traced.js'

const keepsBatchAndChannels = (a: Shape, b: Shape) => a[0] === b[0] && a[3] === b[3]

function unpadded(x: Traced, kernel: Shape, attributes: Conv2DAttrs): [Traced, Geometry] {
  const geometry = geometryOf(shapeOf(x), kernel, attributes)
  if (!x.padded || !keepsBatchAndChannels(shapeOf(x), shapeOf(x.padded.source))) return [x, geometry]
  return [x.padded.source, withinWindow(geometry, x.padded.before, shapeOf(x.padded.source))]
}

const Conv2D: Kernel<Conv2DAttrs> = (context, {x, filter}, attributes) => {
  if (isDilated(attributes))
    return dilatedConvolution(context, x, stored(context.graph, filter, [3, 2, 0, 1]), attributes)
  const [source, geometry] = unpadded(x, shapeOf(filter), attributes)
  return convolve(context, source, stored(context.graph, filter), geometry)
}

const Conv2DBackpropFilter: Kernel<Conv2DBackpropFilterAttrs & Conv2DAttrs> = (context, {x, dy}, attributes) => {
  const {graph} = context
  const [source, geometry] = unpadded(x, attributes.filterShape, attributes)
  return plain(kernelGradient(context, stored(graph, source), stored(graph, dy), geometry))
}

const Conv2DBackpropInput: Kernel<Conv2DBackpropInputAttrs & Conv2DAttrs> = (context, {dy, filter}, attributes) => {
  const kernel = stored(context.graph, filter)
  const geometry = geometryOf(attributes.inputShape, kernel.shape, attributes)
  // The gradient of padding is a slice, which asks for a window of this result.
  const window = (begin: Shape, size: Shape) =>
    keepsBatchAndChannels(size, attributes.inputShape)
      ? inputGradient(context, dy, kernel, withinWindow(geometry, begin, size))
      : undefined
  return {...inputGradient(context, dy, kernel, geometry), withBias: undefined, window}
}

export const convolutionKernels = {Conv2D, Conv2DBackpropFilter, Conv2DBackpropInput}
