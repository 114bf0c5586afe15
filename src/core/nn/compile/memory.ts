import {sum} from '../../base/statistics.js'
import {sizeOf, type Value} from './graph.js'
import type {TracedGraph} from './trace.js'

const bytesOf = ({type, shape}: Value) => sizeOf(shape) * (type === 'uint8' || type === 'bool' ? 1 : 4)

/** The most that is alive at once, when nodes run in the order of tracing and each value is freed after its last use. */
export function peakBytes({graph, outputs}: TracedGraph): number {
  // Going backwards, a value comes alive at its last use and dies at the node that made it.
  const alive = new Map(Object.values(outputs).map((value) => [value.name, bytesOf(value)]))
  let bytes = sum([...alive.values()])
  let peak = bytes
  for (const node of graph.nodes.toReversed()) {
    if (!node.outputs.some(({name}) => alive.has(name))) continue
    for (const input of node.inputs) {
      if (!input || alive.has(input.name)) continue
      alive.set(input.name, bytesOf(input))
      bytes += bytesOf(input)
    }
    peak = Math.max(peak, bytes)
    for (const {name} of node.outputs) bytes -= alive.get(name) ?? 0
  }
  return peak
}
