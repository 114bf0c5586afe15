// An ONNX graph, indexed by its tensors.
import {TensorProto_DataType as DataType, type ModelProto, type NodeProto, type TensorProto} from 'onnx-buf'
import {attributeOf} from '../../nn/compile/proto.js'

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
  constant(tensor: string): TensorProto | undefined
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
    constant: (tensor) => constants.get(tensor),
    floats(tensor) {
      const constant = constants.get(tensor)
      if (constant?.dataType !== DataType.FLOAT) return undefined
      const {dims, rawData, floatData} = constant
      const data = rawData.length > 0 ? new Float32Array(new Uint8Array(rawData).buffer) : Float32Array.from(floatData)
      return {shape: dims.map(Number), data}
    },
  }
}
