// Finds a network's layers: each convolution that is worth quantising, with its activation function.
import type {NodeProto} from 'onnx-buf'
import {attributeOf} from '../../nn/compile/proto.js'
import type {FloatTensor, Graph} from '../../runtime/onnx/graph.js'
import {readsPatches} from '../../runtime/onnx/patch-stem.js'

export interface Layer {
  conv: NodeProto
  /** [outputs, inputs, height, width] */
  weights: FloatTensor
  bias: Float32Array
  activation?: 'relu' | 'leakyRelu' | 'silu'
  /** The convolution, then the nodes of its activation. */
  nodes: NodeProto[]
  input: string
  output: string
  /** Its input is the photo. */
  isStem: boolean
}

export function groupsOf(conv: NodeProto): number {
  return Number(attributeOf(conv, 'group')?.i ?? 1)
}

function activationAfter(graph: Graph, conv: NodeProto): Pick<Layer, 'activation' | 'nodes'> {
  const readers = graph.consumers(conv.output[0])
  const nodes = [conv, ...readers]
  const operators = readers.map(({opType}) => opType).join()
  if (operators === 'Relu') return {activation: 'relu', nodes}
  if (operators === 'LeakyRelu') return {activation: 'leakyRelu', nodes}
  if (operators === 'Sigmoid,Mul') {
    const [sigmoid, product] = readers
    const gated = graph.consumers(sigmoid.output[0])
    if (gated.length === 1 && gated[0] === product) return {activation: 'silu', nodes}
  }
  return {nodes: [conv]}
}

function layerAt(graph: Graph, conv: NodeProto): Layer[] {
  const weights = conv.opType === 'Conv' ? graph.floats(conv.input[1]) : undefined
  if (weights?.shape.length !== 4) return []
  const bias = conv.input[2] ? graph.floats(conv.input[2])?.data : new Float32Array(weights.shape[0])
  if (!bias) return []
  const {activation, nodes} = activationAfter(graph, conv)
  const [input, output] = [conv.input[0], nodes[nodes.length - 1].output[0]]
  return [{conv, weights, bias, activation, nodes, input, output, isStem: !graph.producer(input)}]
}

/** The tensors from which one of `targets` can be reached, through nodes that `passes` allows. */
export function upstreamOf(graph: Graph, targets: string[], passes = (_node: NodeProto) => true): Set<string> {
  const found = new Set(targets)
  for (const node of graph.nodes.toReversed()) {
    if (passes(node) && node.output.some((name) => found.has(name))) for (const name of node.input) found.add(name)
  }
  return found
}

/** Integer kernels take channels four at a time, so a photo's three are faster in float, unless they come in patches. */
function hasFewChannels({conv, weights, isStem}: Layer): boolean {
  return weights.shape[1] * groupsOf(conv) < 4 && !(isStem && readsPatches(conv, weights.shape))
}

/**
 * The layers that gain from integers. The last convolutions are not among them, as 256 levels would move a box's sides
 * by whole pixels. Nor is one to a single channel: an attention gate or the decoding of a distribution costs little.
 */
export function findLayers(graph: Graph): Layer[] {
  const layers = graph.nodes.flatMap((node) => layerAt(graph, node)).filter(({weights}) => weights.shape[0] > 1)
  const inputs = layers.map(({input}) => input)
  const inner = upstreamOf(graph, inputs)
  return layers.filter((layer) => inner.has(layer.output) && !hasFewChannels(layer))
}
