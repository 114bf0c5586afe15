// A convolution of NHWC activations with an HWIO kernel, in the form that suits the target.
import type {Graph, Value} from '../graph.js'
import {type Context, NCHW, plain, shapeOf, stored, type Traced} from '../traced.js'
import {blockedConvolution} from './blocked.js'
import {asRows, convAttributes, type Geometry, isPointwise, withinWindow} from './geometry.js'
import {suitsWinograd, winogradConvolution} from './winograd.js'

export function convolve({graph, channelBlock, gpu}: Context, x: Traced, kernel: Value, geometry: Geometry): Traced {
  if (gpu) return onGpu(graph, x, kernel, geometry)
  if (!channelBlock) return standard(graph, x, kernel, geometry)
  const images = stored(graph, x)
  if (isPointwise(geometry)) return plain(pointwise(graph, images, kernel))
  if (suitsWinograd(geometry, images.shape[0], kernel.shape.slice(2)))
    return plain(winogradConvolution(graph, images, kernel, geometry))
  return plain(blockedConvolution(graph, images, kernel, geometry, channelBlock))
}

function pointwise(graph: Graph, x: Value, kernel: Value): Value {
  const [, , inputs, outputs] = kernel.shape
  const rows = asRows(graph, x)
  const product = graph.node('Gemm', [rows, graph.reshape(kernel, [inputs, outputs])], [rows.shape[0], outputs])
  return graph.reshape(product, x.shape.with(3, outputs))
}

function standard(graph: Graph, x: Traced, kernel: Value, geometry: Geometry, bias?: Value): Traced {
  const shape = [shapeOf(x)[0], kernel.shape[3], ...geometry.map(({output}) => output)]
  const inputs = [stored(graph, x, NCHW), graph.transpose(kernel, [3, 2, 0, 1]), ...(bias ? [bias] : [])]
  return {
    value: graph.node('Conv', inputs, shape, convAttributes(geometry)),
    order: NCHW,
    withBias: bias ? undefined : (added) => standard(graph, x, kernel, geometry, added),
  }
}

/** The runtime's GPU convolutions are NHWC, and it cancels these transposes against those that it puts around them. */
function onGpu(graph: Graph, x: Traced, kernel: Value, geometry: Geometry): Traced {
  // WebGPU takes these for plain matrix products, and overlooks padding that is only at the end.
  const isProduct = geometry.every(({taps}) => taps === 1) || geometry.every(({taps, input}) => taps === input)
  if (!isProduct) return plain(stored(graph, standard(graph, x, kernel, geometry)))
  const [top, left, bottom, right] = convAttributes(geometry).pads
  const padded = graph.pad(stored(graph, x), [0, top, left, 0], [0, bottom, right, 0])
  return plain(
    stored(graph, standard(graph, plain(padded), kernel, withinWindow(geometry, [0, -top, -left], padded.shape))),
  )
}
