// Changing an ONNX graph.
import {create} from '@bufbuild/protobuf'
import {GraphProtoSchema, type ModelProto, type NodeProto, type TensorProto, type ValueInfoProto} from 'onnx-buf'
import {valueInfoProto} from '../../nn/compile/proto.js'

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
