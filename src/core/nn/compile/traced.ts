// What stands behind a tensor while it is traced. Its axes may be stored in another order than TensorFlow.js sees them,
// so a transpose costs nothing until an operator needs it: that is how NHWC code exports as a clean NCHW graph.
import type {Graph, Shape, Value} from './graph.js'

export interface Traced {
  value: Value
  /** For each stored axis, the tensor's axis that it holds. */
  order: Shape
  /** Set on the result of padding with zeros, so that a convolution can do the padding itself. */
  padded?: {source: Traced; before: Shape}
  /** Set on a result that can be computed for a window of itself alone. */
  window?(begin: Shape, size: Shape): Traced | undefined
  /** Set on a result whose operator can add a bias itself. */
  withBias?(bias: Value): Traced
}

export interface Target {
  /** Whether the graph must work at other heights, widths and batch sizes than it is traced at. */
  freeSize?: boolean
  /** The channels in a block of ONNX Runtime's vectorised convolution. Without it, only standard operators are used. */
  channelBlock?: number
  /** Whether the graph is for a GPU, which needs wide work, few buffers in each operator and no 64-bit indices. */
  gpu?: boolean
}

/** Whether activations stay NHWC between operators. */
export const isChannelsLast = ({channelBlock, gpu}: Target) => Boolean(channelBlock || gpu)

export interface Context extends Target {
  graph: Graph
}

/** `inputs` and `attributes` are as TensorFlow.js passes them to a kernel of that name. */
export type Kernel<Attributes = never> = (
  context: Context,
  inputs: Record<string, Traced>,
  attributes: Attributes,
) => Traced | Traced[]

export const NCHW: Shape = [0, 3, 1, 2]

export function axesUpTo(rank: number): number[] {
  return Array.from({length: rank}, (_, axis) => axis)
}

/** A value whose axes are stored as the tensor has them. */
export function plain(value: Value): Traced {
  return {value, order: axesUpTo(value.shape.length)}
}

export function shapeOf({value, order}: Traced): number[] {
  return order.map((_, axis) => value.shape[order.indexOf(axis)])
}

/** Where one of the tensor's axes, counted from either end, is stored. */
export function storedAxis({order}: Traced, axis: number): number {
  return order.indexOf(axis < 0 ? axis + order.length : axis)
}

/** The value with its axes stored in `order`, by default the tensor's own. */
export function stored(graph: Graph, traced: Traced, order: Shape = axesUpTo(traced.order.length)): Value {
  const perm = order.map((axis) => storedAxis(traced, axis))
  return graph.transpose(traced.value, perm)
}

/** An NCHW result, back in the order of its neighbours where that is NHWC. */
export function fromNchw(context: Context, value: Value): Traced {
  const result = {value, order: NCHW}
  return isChannelsLast(context) ? plain(stored(context.graph, result)) : result
}
