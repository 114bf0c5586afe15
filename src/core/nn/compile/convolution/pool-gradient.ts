// Max pooling's gradient by comparing each window with its maximum, as WebGPU's pool does not say which input won.
import type {Graph, Value} from '../graph.js'
import {asRows, type Geometry} from './geometry.js'
import {readBy, shiftedSources} from './shifts.js'

const LOWEST = -3.4e38

/** `x`, its pooled `y`, `dy` and the result are NHWC. Of equal inputs the first wins, as on the CPU. */
export function poolGradient(graph: Graph, x: Value, y: Value, dy: Value, [down, across]: Geometry): Value {
  const [[pixels, channels], [windows]] = [x, y].map((value) => asRows(graph, value).shape)
  const taps = down.taps * across.taps
  const [each, all] = [1, taps].map((count) => [windows, count, channels])
  const equal = (a: Value, b: Value) => graph.node('Equal', [a, b], all, {}, 'bool')
  const where = (mask: Value, value: Value) => graph.node('Where', [mask, value, graph.scalar(0)], all, {}, 'float32')

  const sources = shiftedSources(x.shape, readBy(down), readBy(across))
  const inputs = graph.reshape(graph.gather(graph.pad(asRows(graph, x), [0, 0], [1, 0], LOWEST), sources), all)
  const precedence = Float32Array.from({length: taps}, (_, tap) => taps - tap)
  const claims = where(equal(inputs, graph.reshape(y, each)), graph.constant('float32', [taps, 1], precedence))
  const shares = where(equal(claims, graph.node('ReduceMax', [claims], each, {axes: [1]})), graph.reshape(dy, each))

  // At each tap, at most one window reads an input.
  const readers = new Int32Array(pixels * taps).fill(sources.length)
  for (const [at, pixel] of sources.entries()) if (pixel < pixels) readers[pixel * taps + (at % taps)] = at
  const padded = graph.pad(graph.reshape(shares, [sources.length, channels]), [0, 0], [1, 0])
  const received = graph.reshape(graph.gather(padded, readers), [pixels, taps, channels])
  return graph.reshape(graph.node('ReduceSum', [received, graph.integers([1])], [pixels, 1, channels]), x.shape)
}
