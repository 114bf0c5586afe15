// Kernels that move, join, cut or repeat elements.
import {
  backend_util,
  type ConcatAttrs,
  type ExpandDimsAttrs,
  type FillAttrs,
  type PadV2Attrs,
  type ReshapeAttrs,
  type SliceAttrs,
  type SplitVAttrs,
  slice_util,
  type Tensor,
  type TransposeAttrs,
  util,
} from '#tfjs'
import {latestMap, runningSides} from '../free-size.js'
import {type Graph, type Shape, sizeOf, type Value} from '../graph.js'
import type {ElementType} from '../proto.js'
import {axesUpTo, type Kernel, plain, shapeOf, stored, storedAxis, type Traced} from '../traced.js'

/** TensorFlow.js's shape helpers ask for tensors, but read only this much of them. */
const asTensor = (x: Traced) => ({shape: shapeOf(x)}) as Tensor

const Identity: Kernel = (_, {x}) => x

const Transpose: Kernel<TransposeAttrs> = (_, {x}, {perm}) => ({
  value: x.value,
  order: x.order.map((axis) => perm.indexOf(axis)),
})

/** The shape of a batch whose size is free: a 0 passes the batch on, and a −1 stands for a map's pixels. */
function freeShape(graph: Graph, shape: Shape, known: Shape): Value {
  const sides = known.length >= 4 && runningSides(graph, known.slice(1, 3))
  if (sides) return graph.concat([graph.integers([0]), sides, graph.integers(known.slice(3))], 0)
  const pixels = known.findIndex((length) => latestMap(graph, (height, width) => height * width === length))
  return graph.integers((pixels > 0 && !shape.includes(-1) ? shape.with(pixels, -1) : shape).with(0, 0))
}

const Reshape: Kernel<ReshapeAttrs> = ({graph, freeSize}, {x}, {shape}) => {
  const known = util.inferFromImplicitShape(shape, sizeOf(x.value.shape))
  if (util.arraysEqual(known, shapeOf(x))) return x
  const isBatch = freeSize && shape[0] === 1 && shapeOf(x)[0] === 1
  return plain(
    graph.node('Reshape', [stored(graph, x), isBatch ? freeShape(graph, shape, known) : graph.integers(shape)], known),
  )
}

const ExpandDims: Kernel<ExpandDimsAttrs> = ({graph}, {input}, {dim}) => {
  const shape = shapeOf(input).toSpliced(dim < 0 ? dim + input.order.length + 1 : dim, 0, 1)
  return plain(graph.node('Unsqueeze', [stored(graph, input), graph.integers([dim])], shape))
}

const Concat: Kernel<ConcatAttrs> = ({graph}, inputs, {axis}) => {
  const parts = Object.values(inputs)
  const [first] = parts
  const values = parts.map((part) => stored(graph, part, first.order))
  return {value: graph.concat(values, storedAxis(first, axis)), order: first.order}
}

/** WebGPU promises a shader eight buffers, one of which is the input. */
const MAX_GPU_PARTS = 7

const SplitV: Kernel<SplitVAttrs> = ({graph, gpu}, {x}, {numOrSizeSplits, axis: tensorAxis}) => {
  const axis = storedAxis(x, tensorAxis)
  const sizes = backend_util.prepareSplitSize(asTensor(x), numOrSizeSplits, x.order[axis])
  if (sizes.length === 1) return [x]
  const results = sizes.map((size) => ({shape: x.value.shape.with(axis, size)}))
  let end = 0
  const slice = ({shape}: {shape: number[]}) => {
    end += shape[axis]
    return graph.node('Slice', [x.value, ...[end - shape[axis], end, axis].map((at) => graph.integers([at]))], shape)
  }
  const values =
    gpu && sizes.length > MAX_GPU_PARTS
      ? results.map(slice)
      : graph.nodeWithOutputs('Split', [x.value, graph.integers(sizes)], results, {axis})
  return values.map((value) => ({value, order: x.order}))
}

const Slice: Kernel<SliceAttrs> = ({graph}, {x}, attributes) => {
  const [begin, size] = slice_util.parseSliceParams(asTensor(x), attributes.begin, attributes.size)
  const window = x.window?.(begin, size)
  if (window) return window
  // Axes that stay whole go unnamed, so that they may be free.
  const cut = axesUpTo(size.length).filter((axis) => size[axis] !== shapeOf(x)[axis])
  if (cut.length === 0) return x
  const lists = [
    cut.map((axis) => begin[axis]),
    cut.map((axis) => begin[axis] + size[axis]),
    cut.map((axis) => storedAxis(x, axis)),
  ]
  const shape = x.order.map((axis) => size[axis])
  return {value: graph.node('Slice', [x.value, ...lists.map((list) => graph.integers(list))], shape), order: x.order}
}

const PadV2: Kernel<PadV2Attrs> = ({graph}, {x}, {paddings, constantValue}) => {
  const [before, after] = [0, 1].map((side) => paddings.map((amounts) => amounts[side]))
  const inStoredOrder = (amounts: number[]) => x.order.map((axis) => amounts[axis])
  return {
    value: graph.pad(x.value, inStoredOrder(before), inStoredOrder(after), constantValue),
    order: x.order,
    padded: constantValue === 0 ? {source: x, before} : undefined,
  }
}

const Fill: Kernel<FillAttrs> = ({graph}, _, {shape, value, dtype = 'float32'}) =>
  plain(graph.expand(graph.scalar(Number(value), dtype as ElementType), shape))

function filledLike(filler: number): Kernel {
  return ({graph, freeSize}, {x: {value, order}}) => {
    const shape = freeSize ? graph.node('Shape', [value], [order.length], {}, 'int64') : graph.integers(value.shape)
    return {value: graph.node('Expand', [graph.scalar(filler, value.type), shape], value.shape), order}
  }
}

export const shapeKernels = {
  Identity,
  Transpose,
  Reshape,
  ExpandDims,
  Concat,
  SplitV,
  Slice,
  PadV2,
  Fill,
  OnesLike: filledLike(1),
  ZerosLike: filledLike(0),
}
