import type {Graph, Value} from '../graph.js'

/** Enough results to keep every core of a large GPU busy, and the shortest sum that is worth a tile's set-up. */
const GPU_RESULTS = 2 ** 21
const SHORTEST_SUM = 64

/** aᵀ·b, of two matrices with a row for each pixel. */
export function pixelProduct(graph: Graph, a: Value, b: Value, gpu = false): Value {
  const [[pixels, rows], [, columns]] = [a.shape, b.shape]
  // A GPU gives each result one thread, and here a few results are very long sums. So they are summed in parts.
  let parts = gpu ? Math.floor(Math.min(pixels / SHORTEST_SUM, GPU_RESULTS / (rows * columns))) : 1
  while (parts > 1 && pixels % parts !== 0) parts--
  if (parts <= 1) return graph.node('Gemm', [a, b], [rows, columns], {transA: 1})
  const [left, right] = [a, b].map((matrix) => graph.reshape(matrix, [parts, pixels / parts, matrix.shape[1]]))
  const sums = graph.node('MatMul', [graph.transpose(left, [0, 2, 1]), right], [parts, rows, columns])
  return graph.node('ReduceSum', [sums, graph.integers([0])], [rows, columns], {keepdims: 0})
}
