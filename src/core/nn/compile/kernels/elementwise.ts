// Kernels that work on each element alone, with broadcasting.
import {backend_util, type CastAttrs, type ClipByValueAttrs, type StepAttrs} from '#tfjs'
import {type Graph, sizeOf, type Value} from '../graph.js'
import {ELEMENT_TYPES, type ElementType} from '../proto.js'
import {axesUpTo, type Context, type Kernel, shapeOf, stored, type Traced} from '../traced.js'

function each(compute: (graph: Graph, x: Value) => Value): Kernel<unknown> {
  return ({graph}, {x}) => ({value: compute(graph, x.value), order: x.order})
}

const unary = (operator: string) => each((graph, x) => graph.node(operator, [x], x.shape))

export function cast(graph: Graph, x: Value, type: ElementType): Value {
  return x.type === type ? x : graph.node('Cast', [x], x.shape, {to: ELEMENT_TYPES[type]}, type)
}

/** Lines an operand's stored axes up with those of the operand that leads. */
function alignedWith({graph, channelBlock}: Context, leader: Traced, operand: Traced): Value {
  const [rank, own] = [leader.order.length, operand.order.length]
  if (own === 0) return operand.value
  if (own === rank) return stored(graph, operand, leader.order)
  if (leader.order.every((axis, position) => axis === position)) {
    // ONNX Runtime pays for each run of a broadcast, so a vector over the channels is repeated for a whole row.
    const isPerChannel = channelBlock && rank === 4 && own === 1
    const [, , width] = leader.value.shape
    return isPerChannel ? graph.expand(operand.value, [width, operand.value.shape[0]]) : stored(graph, operand)
  }
  const added = axesUpTo(rank - own)
  const shape = [...added.map(() => 1), ...shapeOf(operand)]
  const value = graph.node('Unsqueeze', [stored(graph, operand), graph.integers(added)], shape)
  return graph.transpose(value, leader.order)
}

function combine(context: Context, operator: string, operands: Traced[], type?: ElementType): Traced {
  const [leader] = operands.toSorted(
    (a, b) => b.order.length - a.order.length || sizeOf(b.value.shape) - sizeOf(a.value.shape),
  )
  const values = operands.map((operand) => alignedWith(context, leader, operand))
  const shape = values.map(({shape}) => [...shape]).reduce(backend_util.assertAndGetBroadcastShape)
  return {value: context.graph.node(operator, values, shape, {}, type), order: leader.order}
}

function binary(operator: string, type?: ElementType): Kernel {
  return (context, {a, b}) => combine(context, operator, [a, b], type)
}

const Add: Kernel = (context, {a, b}) => {
  const isBias = b.order.length === 1 && b.value.shape[0] === shapeOf(a).at(-1)
  return a.withBias && isBias ? a.withBias(b.value) : combine(context, 'Add', [a, b])
}

const AddN: Kernel = (context, terms) =>
  Object.values(terms).reduce((sum, term) => combine(context, 'Add', [sum, term]))

const Cast: Kernel<CastAttrs> = ({graph}, {x}, {dtype}) => ({
  value: cast(graph, x.value, dtype as ElementType),
  order: x.order,
})

const ClipByValue: Kernel<ClipByValueAttrs> = ({graph}, {x: {value, order}}, {clipValueMin, clipValueMax}) => ({
  value: graph.node('Clip', [value, graph.scalar(clipValueMin), graph.scalar(clipValueMax)], value.shape),
  order,
})

/** 1 above zero, else `alpha`. */
const Step: Kernel<StepAttrs> = ({graph}, {x: {value, order}}, {alpha}) => {
  const isPositive = graph.node('Greater', [value, graph.scalar(0)], value.shape, {}, 'bool')
  if (alpha === 0) return {value: cast(graph, isPositive, 'float32'), order}
  return {
    value: graph.node('Where', [isPositive, graph.scalar(1), graph.scalar(alpha)], value.shape, {}, 'float32'),
    order,
  }
}

const Select: Kernel = (context, {condition, t, e}) => combine(context, 'Where', [condition, t, e], t.value.type)

export const elementwiseKernels = {
  Abs: unary('Abs'),
  Atan: unary('Atan'),
  Erf: unary('Erf'),
  Exp: unary('Exp'),
  Floor: unary('Floor'),
  Log: unary('Log'),
  Neg: unary('Neg'),
  Relu: unary('Relu'),
  Sigmoid: unary('Sigmoid'),
  Softplus: unary('Softplus'),
  Sqrt: unary('Sqrt'),
  Tanh: unary('Tanh'),
  Rsqrt: each((graph, x) => graph.node('Reciprocal', [graph.node('Sqrt', [x], x.shape)], x.shape)),
  Square: each((graph, x) => graph.node('Mul', [x, x], x.shape)),
  Add,
  AddN,
  Sub: binary('Sub'),
  Multiply: binary('Mul'),
  RealDiv: binary('Div'),
  Pow: binary('Pow'),
  Maximum: binary('Max'),
  Minimum: binary('Min'),
  Equal: binary('Equal', 'bool'),
  Greater: binary('Greater', 'bool'),
  GreaterEqual: binary('GreaterOrEqual', 'bool'),
  Less: binary('Less', 'bool'),
  LessEqual: binary('LessOrEqual', 'bool'),
  LogicalAnd: binary('And', 'bool'),
  LogicalNot: unary('Not'),
  Cast,
  ClipByValue,
  Step,
  Select,
}
