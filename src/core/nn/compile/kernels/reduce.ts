// Kernels that combine the elements along axes.
import {
  type BatchMatMulAttrs,
  backend_util,
  type CumsumAttrs,
  type MaxAttrs,
  type SoftmaxAttrs,
  type SumAttrs,
} from '#tfjs'
import type {Graph, Value} from '../graph.js'
import {axesUpTo, type Context, isChannelsLast, type Kernel, plain, stored, storedAxis, type Traced} from '../traced.js'

type Axes = number | number[] | null | undefined

function reduceValue(graph: Graph, operator: string, x: Value, axes: number[], keepDims: boolean): Value {
  const shape = x.shape.flatMap((length, axis) => (axes.includes(axis) ? (keepDims ? [1] : []) : [length]))
  const keepdims = Number(keepDims)
  // In opset 17 only ReduceSum takes its axes as an input.
  return operator === 'ReduceSum'
    ? graph.node(operator, [x, graph.integers(axes)], shape, {keepdims})
    : graph.node(operator, [x], shape, {axes, keepdims})
}

function reduce(context: Context, operator: string, x: Traced, over: Axes, keepDims = false): Traced {
  const {graph} = context
  const axes = [over ?? x.order].flat().map((axis) => storedAxis(x, axis))
  axes.sort()
  if (axes.length === 0) return x
  const kept = x.order.filter((_, axis) => keepDims || !axes.includes(axis))
  const order = kept.map((axis) => kept.toSorted().indexOf(axis))
  if (isChannelsLast(context) && !keepDims && String(axes) === '0,1,2' && x.order.length === 4) {
    // Adding whole rows of pixels first is two to three times as fast as adding one pixel at a time.
    return {
      value: reduceValue(graph, operator, reduceValue(graph, operator, x.value, [0, 1], false), [0], false),
      order,
    }
  }
  return {value: reduceValue(graph, operator, x.value, axes, keepDims), order}
}

function reduction(operator: string): Kernel<SumAttrs> {
  return (context, {x}, {axis, keepDims}) => reduce(context, operator, x, axis, keepDims)
}

const Max: Kernel<MaxAttrs> = (context, {x}, {reductionIndices, keepDims}) =>
  reduce(context, 'ReduceMax', x, reductionIndices, keepDims)

const Cumsum: Kernel<CumsumAttrs> = ({graph}, {x}, {axis, exclusive, reverse}) => {
  const attributes = {exclusive: Number(exclusive), reverse: Number(reverse)}
  const value = graph.node('CumSum', [x.value, graph.scalar(storedAxis(x, axis), 'int32')], x.value.shape, attributes)
  return {value, order: x.order}
}

const Softmax: Kernel<SoftmaxAttrs> = ({graph}, {logits}, {dim}) => ({
  value: graph.node('Softmax', [logits.value], logits.value.shape, {axis: storedAxis(logits, dim)}),
  order: logits.order,
})

const BatchMatMul: Kernel<BatchMatMulAttrs> = ({graph}, inputs, {transposeA, transposeB}) => {
  const [a, b] = [inputs.a, inputs.b].map((operand, index) => {
    const order = axesUpTo(operand.order.length)
    if ([transposeA, transposeB][index]) order.push(...order.splice(-2).reverse())
    return stored(graph, operand, order)
  })
  const batch = backend_util.assertAndGetBroadcastShape(a.shape.slice(0, -2), b.shape.slice(0, -2))
  return plain(graph.node('MatMul', [a, b], [...batch, ...a.shape.slice(-2, -1), ...b.shape.slice(-1)]))
}

export const reduceKernels = {
  Sum: reduction('ReduceSum'),
  Mean: reduction('ReduceMean'),
  Min: reduction('ReduceMin'),
  Max,
  Cumsum,
  Softmax,
  BatchMatMul,
}
