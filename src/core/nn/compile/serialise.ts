// A traced graph as an ONNX model, without the nodes that no output needs.
import {create} from '@bufbuild/protobuf'
import {type ModelProto, ModelProtoSchema} from 'onnx-buf'
import type {Elements, Node, Value} from './graph.js'
import {nodeProto, tensorProto, valueInfoProto} from './proto.js'
import type {TracedGraph} from './trace.js'

const OPSET = 17n
const IR_VERSION = 8n

interface ModelOptions {
  /** Values whose elements are known, and replace whatever computed them. */
  folded?: Map<Value, Elements>
  /** Shapes to declare in place of the traced ones, by the name of the input or output. */
  declaredShapes?: Record<string, (number | string)[]>
}

/** The nodes that lead from the given values to the outputs, in the order of tracing, and every value that they read. */
export function neededBy({graph, inputs, outputs}: TracedGraph, given: Iterable<Value> = []) {
  const known = new Set([...inputs, ...given])
  const values = new Set(Object.values(outputs))
  const nodes: Node[] = []
  for (const node of graph.nodes.toReversed()) {
    if (!node.outputs.some((output) => values.has(output) && !known.has(output))) continue
    nodes.push(node)
    for (const input of node.inputs) if (input) values.add(input)
  }
  return {nodes: nodes.reverse(), values}
}

export function toModel(traced: TracedGraph, {folded = new Map(), declaredShapes = {}}: ModelOptions = {}): ModelProto {
  const {nodes, values} = neededBy(traced, folded.keys())
  const outputs = Object.entries(traced.outputs)

  // A node's result takes its output's name. An input, a constant or a value given twice needs a copy instead.
  const computed = new Set(nodes.flatMap((node) => node.outputs))
  const names = new Map(outputs.filter(([, value]) => computed.has(value)).map(([name, value]) => [value, name]))
  const nameOf = (value?: Value) => (value ? (names.get(value) ?? value.name) : '')
  const copies = outputs.filter(([name, value]) => nameOf(value) !== name)

  const declare = (name: string, {type, shape}: Value) => valueInfoProto(name, type, declaredShapes[name] ?? shape)
  const node = [
    ...nodes.map((each) =>
      nodeProto(each.operator, each.inputs.map(nameOf), each.outputs.map(nameOf), each.attributes),
    ),
    ...copies.map(([name, value]) => nodeProto('Identity', [nameOf(value)], [name])),
  ]
  const domains = new Set(['', ...node.map(({domain}) => domain)])
  return create(ModelProtoSchema, {
    irVersion: IR_VERSION,
    producerName: 'strawberry',
    opsetImport: [...domains].map((domain) => ({domain, version: domain ? 1n : OPSET})),
    graph: {
      name: 'strawberry',
      node,
      initializer: [...traced.graph.constants, ...folded]
        .filter(([value]) => values.has(value))
        .map(([{name, type, shape}, elements]) => tensorProto(name, type, shape, elements)),
      input: traced.inputs.map((value) => declare(value.name, value)),
      output: outputs.map(([name, value]) => declare(name, value)),
    },
  })
}
