// A convolution's gradient by its kernel. Without a faster form for the target, it is one matrix product over all pixels:
//   dW[i, j] = Σ x[y·stride + i − before, x·stride + j − before]ᵀ · dy[y, x]
// At stride 1 the shifts across are put on x and the shifts down on dy, which copies 2k images rather than k².
import type {Graph, Value} from '../graph.js'
import type {Context} from '../traced.js'
import {blockedKernelGradient} from './blocked.js'
import {type Axis, asRows, type Geometry, isPointwise} from './geometry.js'
import {pixelProduct} from './pixel-product.js'
import {readBy, type Shifts, shiftedSources} from './shifts.js'
import {suitsWinograd, winogradKernelGradient} from './winograd.js'

const unshifted = (count: number): Shifts => ({count, taps: 1, stride: 1, first: 0, step: 1})
const readersOf = ({input, taps, before}: Axis): Shifts => ({count: input, taps, stride: 1, first: before, step: -1})

const isTiling = ({input, output, taps, stride, before}: Axis) =>
  taps === stride && before === 0 && input === output * stride

/** One row for each position, holding its pixels side by side, with zeros for those outside the image. */
export function shiftedRows(graph: Graph, x: Value, down: Shifts, across: Shifts): Value {
  const sources = shiftedSources(x.shape, down, across)
  const gathered = graph.gather(graph.pad(asRows(graph, x), [0, 0], [1, 0]), sources)
  return graph.reshape(gathered, [x.shape[0] * down.count * across.count, down.taps * across.taps * x.shape[3]])
}

/** `x` and `dy` are NHWC; the result is HWIO. */
export function kernelGradient({graph, channelBlock, gpu}: Context, x: Value, dy: Value, geometry: Geometry): Value {
  const [down, across] = geometry
  const [inputs, outputs] = [x.shape[3], dy.shape[3]]
  const shape = [down.taps, across.taps, inputs, outputs]
  const product = (a: Value, b: Value) => pixelProduct(graph, a, b, gpu)

  if (isPointwise(geometry)) return graph.reshape(product(asRows(graph, x), asRows(graph, dy)), shape)
  if (channelBlock && suitsWinograd(geometry, x.shape[0], [inputs, outputs]))
    return winogradKernelGradient(graph, x, dy, geometry)
  if (channelBlock) return blockedKernelGradient(graph, x, dy, geometry, channelBlock)
  if (geometry.every(isTiling)) {
    // Patches that do not overlap are only a reordering of the image, in runs as long as a patch is wide.
    const runs = graph.reshape(x, [x.shape[0] * down.output, down.taps, across.output, across.taps * inputs])
    const patches = graph.reshape(graph.transpose(runs, [0, 2, 1, 3]), [
      dy.shape[0] * down.output * across.output,
      down.taps * across.taps * inputs,
    ])
    return graph.reshape(product(patches, asRows(graph, dy)), shape)
  }
  if (down.stride > 1) {
    return graph.reshape(product(shiftedRows(graph, x, readBy(down), readBy(across)), asRows(graph, dy)), shape)
  }
  const allTaps = product(
    shiftedRows(graph, x, unshifted(down.input), readBy(across)),
    shiftedRows(graph, dy, readersOf(down), unshifted(across.output)),
  )
  return graph.reshape(
    graph.transpose(graph.reshape(allTaps, [across.taps * inputs, down.taps, outputs]), [1, 0, 2]),
    shape,
  )
}
