// An ONNX graph, indexed for the questions that quantising asks of it.
import {create} from '@bufbuild/protobuf'
import {
  TensorProto_DataType as DataType,
  GraphProtoSchema,
  type ModelProto,
  type NodeProto,
  type TensorProto,
  type ValueInfoProto,
} from 'onnx-buf'
import {attributeOf, valueInfoProto} from '../../nn/compile/proto.js'

export interface FloatTensor {
  shape: number[]
  data: Float32Array
}

export interface Graph {
  model: ModelProto
  /** Each node comes after those that it reads, as ONNX requires. */
  nodes: NodeProto[]
  producer(tensor: string): NodeProto | undefined
  consumers(tensor: string): NodeProto[]
  /** Undefined for a tensor that is computed, or is not of 32-bit floats. */
  floats(tensor: string | undefined): FloatTensor | undefined
}

export function indexGraph(model: ModelProto): Graph {
  const {node: nodes = [], initializer = []} = model.graph ?? {}
  const producers = new Map<string, NodeProto>()
  const consumers = new Map<string, NodeProto[]>()
  const constants = new Map<string | undefined, TensorProto | undefined>(initializer.map((each) => [each.name, each]))
  for (const node of nodes) {
    for (const name of node.output) producers.set(name, node)
    for (const name of node.input) consumers.set(name, [...(consumers.get(name) ?? []), node])
    if (node.opType === 'Constant') constants.set(node.output[0], attributeOf(node, 'value')?.t)
    // PyTorch stores equal weights once, and reaches the copies through Identity.
    if (node.opType === 'Identity') constants.set(node.output[0], constants.get(node.input[0]))
  }
  return {
    model,
    nodes,
    producer: (tensor) => producers.get(tensor),
    consumers: (tensor) => consumers.get(tensor) ?? [],
    floats(tensor) {
      const constant = constants.get(tensor)
      if (constant?.dataType !== DataType.FLOAT) return undefined
      const {dims, rawData, floatData} = constant
      const data = rawData.length > 0 ? new Float32Array(new Uint8Array(rawData).buffer) : Float32Array.from(floatData)
      return {shape: dims.map(Number), data}
    },
  }
}

export interface GraphChanges {
  nodes: NodeProto[]
  /** Added to the model's own. */
  constants?: TensorProto[]
  /** Added to the model's own. */
  inputs?: ValueInfoProto[]
  /** Float tensors, in place of the model's own outputs. */
  outputs?: string[]
}

/** The branches of an If and the body of a Loop may read any tensor around them. */
function tensorsReadBy({input, attribute}: NodeProto): string[] {
  return [...input, ...attribute.flatMap(({g}) => g?.node ?? []).flatMap(tensorsReadBy)]
}

/** A changed copy of a model, without the nodes and constants that its outputs do not need. */
export function changedModel(
  model: ModelProto,
  {nodes, constants = [], inputs = [], outputs}: GraphChanges,
): ModelProto {
  const graph = model.graph ?? create(GraphProtoSchema)
  const output = outputs?.map((name) => valueInfoProto(name, 'float32')) ?? graph.output
  const needed = new Set(output.map(({name}) => name))
  const kept: NodeProto[] = []
  for (const node of nodes.toReversed()) {
    if (!node.output.some((name) => needed.has(name))) continue
    kept.push(node)
    for (const name of tensorsReadBy(node)) needed.add(name)
  }
  const isNeeded = ({name}: {name: string}) => needed.has(name)
  const initializer = [...graph.initializer, ...constants].filter(isNeeded)
  const input = [...graph.input, ...inputs].filter(isNeeded)
  return {...model, graph: {...graph, node: kept.reverse(), initializer, input, output, valueInfo: []}}
}
