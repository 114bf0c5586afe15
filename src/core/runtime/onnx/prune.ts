import type {ModelProto, NodeProto} from 'onnx-buf'

/** The body of an If or a Loop may read values from outside without naming them as the node's inputs. */
function readBy({input, attribute}: NodeProto): string[] {
  return [
    ...input,
    ...attribute.flatMap(({g}) => (g ? [...g.node.flatMap(readBy), ...g.output.map(({name}) => name)] : [])),
  ]
}

/** The graph with only these outputs, and only what they need. ONNX Runtime runs every node, whichever are fetched. */
export function withOnlyOutputs(model: ModelProto, names: string[]): ModelProto {
  const {graph} = model
  if (!graph || graph.output.every(({name}) => names.includes(name))) return model
  const needed = new Set(names)
  // Nodes are stored in the order in which they can run.
  const backwards = graph.node.toReversed().filter((node) => {
    if (!node.output.some((name) => name !== '' && needed.has(name))) return false
    for (const name of readBy(node)) needed.add(name)
    return true
  })
  const output = graph.output.filter(({name}) => names.includes(name))
  return {...model, graph: {...graph, output, node: backwards.reverse()}}
}
