// Decides which nodes work on integers, and which tensors must share one scale.
import type {NodeProto} from 'onnx-buf'
import {attributeOf} from '../../nn/compile/proto.js'
import type {Graph} from '../../runtime/onnx/graph.js'
import {type Layer, upstreamOf} from './layers.js'

export interface Plan {
  layers: Layer[]
  /** The nodes between layers that work on integers too. */
  links: NodeProto[]
  /** Every tensor that enters or leaves a layer or a link. Those of one group share a scale. */
  groups: string[][]
}

/** Operators that only pick and place values, and so cost no arithmetic when all their tensors have one scale. */
const MOVES = ['Concat', 'MaxPool', 'Resize', 'Slice', 'Split']

function canLink(node: NodeProto): boolean {
  const mode = attributeOf(node, 'mode')?.s
  if (node.opType === 'Resize' && mode) return new TextDecoder().decode(mode) === 'nearest'
  return node.opType === 'Add' || MOVES.includes(node.opType)
}

/** A link's inputs, without its settings such as axes and scales. */
export function operandsOf(link: NodeProto): string[] {
  return link.opType === 'Add' || link.opType === 'Concat' ? link.input : link.input.slice(0, 1)
}

/** Nodes that carry one layer's output to another layer, where a detour through floats would cost time. */
function findLinks(graph: Graph, layers: Layer[]): NodeProto[] {
  const wanted = upstreamOf(
    graph,
    layers.map(({input}) => input),
    canLink,
  )
  const integers = new Set(layers.map(({output}) => output))
  return graph.nodes.filter((node) => {
    if (!canLink(node) || !node.output.some((name) => wanted.has(name))) return false
    const operands = operandsOf(node)
    if (!operands.some((name) => integers.has(name)) || operands.some((name) => graph.floats(name))) return false
    for (const name of node.output) integers.add(name)
    return true
  })
}

/**
 * A ReLU is fused into its convolution only if the lowest of its levels is zero. So its output cannot share a scale
 * with negative values, and a Concat of both kinds rescales it.
 */
function groupTensors(layers: Layer[], links: NodeProto[]): string[][] {
  const groupOf = new Map<string, string[]>()
  const join = (tensors: string[]) => {
    const group = [...new Set(tensors.flatMap((name) => groupOf.get(name) ?? name))]
    for (const name of group) groupOf.set(name, group)
  }
  const rectified = new Set(layers.filter(({activation}) => activation === 'relu').map(({output}) => output))
  for (const {input, output} of layers) for (const name of [input, output]) join([name])
  for (const link of links) {
    const operands = operandsOf(link)
    for (const name of [...operands, ...link.output]) join([name])
    if (!MOVES.includes(link.opType)) continue
    const signed = operands.filter((name) => !rectified.has(name))
    if (signed.length === 0) for (const name of link.output) rectified.add(name)
    join([...(signed.length > 0 ? signed : operands), ...link.output])
  }
  return [...new Set(groupOf.values())]
}

export function planQuantization(graph: Graph, layers: Layer[]): Plan {
  const links = findLinks(graph, layers)
  return {layers, links, groups: groupTensors(layers, links)}
}
