// Kernels that pick or place elements by index.
import type {GatherV2Attrs, TopKAttrs, UnsortedSegmentSumAttrs} from '#tfjs'
import type {Graph, Shape, Value} from '../graph.js'
import {type Kernel, plain, stored, storedAxis} from '../traced.js'
import {cast} from './elementwise.js'

/** Zeros of `shape`, with each of `values` added at its index along the first axis. */
export function scatterSum(graph: Graph, shape: Shape, indices: Value, values: Value): Value {
  // ScatterND would need fewer indices, but its threads race when two of them are equal.
  const zeros = graph.expand(graph.scalar(0), shape)
  return graph.node('ScatterElements', [zeros, indices, values], shape, {reduction: 'add'})
}

const GatherV2: Kernel<GatherV2Attrs> = ({graph}, inputs, {axis, batchDims}) => {
  if (batchDims) throw new Error('gather cannot be traced with batchDims')
  const indices = stored(graph, inputs.indices)
  if (indices.shape.length === 1) {
    // A list of indices keeps every axis in its place, so none need be moved.
    const [{value, order}, along] = [inputs.x, storedAxis(inputs.x, axis)]
    return {
      value: graph.node('Gather', [value, indices], value.shape.with(along, indices.shape[0]), {axis: along}),
      order,
    }
  }
  const x = stored(graph, inputs.x)
  return plain(graph.node('Gather', [x, indices], x.shape.toSpliced(axis, 1, ...indices.shape), {axis}))
}

const UnsortedSegmentSum: Kernel<UnsortedSegmentSumAttrs> = ({graph}, inputs, {numSegments}) => {
  const x = stored(graph, inputs.x)
  const column = x.shape.map((length, axis) => (axis === 0 ? length : 1))
  const indices = graph.expand(graph.reshape(inputs.segmentIds.value, column), x.shape)
  return plain(scatterSum(graph, x.shape.with(0, numSegments), indices, x))
}

const TopK: Kernel<TopKAttrs> = ({graph}, inputs, {k}) => {
  const x = stored(graph, inputs.x)
  const shape = x.shape.with(-1, k)
  const [values, indices] = graph.nodeWithOutputs('TopK', [x, graph.integers([k])], [{shape}, {shape, type: 'int64'}])
  return [plain(values), plain(cast(graph, indices, 'int32'))]
}

export const indexingKernels = {GatherV2, UnsortedSegmentSum, TopK}
