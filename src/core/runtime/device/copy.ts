import {Graph, type Value} from '../../nn/compile/graph.js'
import {encodeModel} from '../../nn/compile/proto.js'
import {toModel} from '../../nn/compile/serialise.js'

/** Passes a vector of any length through the device, from the input `from` to the output `to`. */
export function copyingModel(): Uint8Array {
  const graph = new Graph()
  const from: Value = {name: 'from', type: 'float32', shape: [1]}
  const to = graph.node('Mul', [from, graph.scalar(1)], [1])
  return encodeModel(toModel({graph, inputs: [from], outputs: {to}}, {declaredShapes: {from: ['n'], to: ['n']}}))
}
