// Rewrites a float graph in QDQ form: an operator that is to work on integers reads from DequantizeLinear nodes and
// writes to a QuantizeLinear node, and the runtime fuses them into one integer kernel.
import {create} from '@bufbuild/protobuf'
import {type ModelProto, type NodeProto, OperatorSetIdProtoSchema, type TensorProto} from 'onnx-buf'
import {type Attributes, type ElementType, nodeProto, tensorProto} from '../../nn/compile/proto.js'
import type {Graph} from '../../runtime/onnx/graph.js'
import {changedModel} from './graph.js'
import type {Levels} from './levels.js'
import type {Quantization} from './quantization.js'
import type {IntegerWeights} from './weights.js'

/** Before this opset, only ONNX Runtime's own operators take a scale for each channel. */
const PER_CHANNEL_OPSET = 13
const RUNTIME_DOMAIN = 'com.microsoft'

class Writer {
  readonly nodes: NodeProto[] = []
  readonly constants: TensorProto[] = []

  constructor(private readonly domain: string) {}

  private constant(name: string, type: ElementType, shape: number[], data: ArrayBufferView): string {
    this.constants.push(tensorProto(name, type, shape, data))
    return name
  }

  private node(operator: string, inputs: string[], output: string, attributes?: Attributes): string {
    // Unnamed, as the node that first wrote this tensor may bear its name.
    this.nodes.push({...nodeProto(operator, inputs, [output], attributes), name: ''})
    return output
  }

  round(source: string, target: string, {scale, zeroPoint}: Levels): void {
    const settings = [
      this.constant(`${target}/scale`, 'float32', [], Float32Array.of(scale)),
      this.constant(`${target}/zero`, 'uint8', [], Uint8Array.of(zeroPoint)),
    ]
    const bytes = this.node(`${this.domain}:QuantizeLinear`, [source, ...settings], `${target}/bytes`)
    this.node(`${this.domain}:DequantizeLinear`, [bytes, ...settings], target)
  }

  /** Caps a tensor at its highest level, which rounding would do anyway. */
  cap(source: string, {scale, zeroPoint}: Levels): string {
    const top = this.constant(`${source}/top`, 'float32', [], Float32Array.of((255 - zeroPoint) * scale))
    return this.node('Min', [source, top], `${source}/capped`)
  }

  /** The weights and the bias of a convolution. */
  parameters(layer: string, {shape, weights, scales, bias, biasScales}: IntegerWeights): string[] {
    const channels = [scales.length]
    const dequantized = (name: string, inputs: string[]) =>
      this.node(`${this.domain}:DequantizeLinear`, inputs, name, {axis: 0})
    return [
      dequantized(`${layer}/weights`, [
        this.constant(`${layer}/weights/integers`, 'int8', shape, weights),
        this.constant(`${layer}/weights/scales`, 'float32', channels, scales),
        this.constant(`${layer}/weights/zeros`, 'int8', channels, new Int8Array(scales.length)),
      ]),
      dequantized(`${layer}/bias`, [
        this.constant(`${layer}/bias/integers`, 'int32', channels, bias),
        this.constant(`${layer}/bias/scales`, 'float32', channels, biasScales),
      ]),
    ]
  }
}

/**
 * ONNX Runtime quantises, by itself and with one full-range scale, any float convolution that it finds between
 * DequantizeLinear and QuantizeLinear, also behind a ReLU. One more node on the way out keeps it in float.
 */
function needsCap(graph: Graph, tensor: string): boolean {
  const node = graph.producer(tensor)
  if (node?.opType === 'Relu' || node?.opType === 'Clip') return needsCap(graph, node.input[0])
  return node?.opType === 'Conv' && graph.producer(node.input[0]) !== undefined
}

export function toQdq(graph: Graph, {nodes, levels, weights}: Quantization): ModelProto {
  const {opsetImport} = graph.model
  const isOld = opsetImport.some(({domain, version}) => domain === '' && version < PER_CHANNEL_OPSET)
  const writer = new Writer(isOld ? RUNTIME_DOMAIN : '')
  const rounded = new Map<string, string>()

  // Float nodes go on reading a float tensor as it is. Integer nodes share one rounded copy.
  const read = (name: string) => {
    const own = levels.get(name)
    if (own && !rounded.has(name)) {
      writer.round(needsCap(graph, name) ? writer.cap(name, own) : name, `${name}/rounded`, own)
      rounded.set(name, `${name}/rounded`)
    }
    return rounded.get(name) ?? name
  }

  for (const node of graph.nodes) {
    if (!nodes.has(node)) {
      writer.nodes.push(node)
      continue
    }
    const own = weights.get(node)
    const input = own
      ? [read(node.input[0]), ...writer.parameters(`${node.output[0]}/int8`, own)]
      : node.input.map(read)
    const output = node.output.map((name) => (levels.has(name) ? `${name}/exact` : name))
    writer.nodes.push({...node, input, output})
    for (const [index, name] of node.output.entries()) {
      const own = levels.get(name)
      if (own) writer.round(output[index], name, own)
      rounded.set(name, name)
    }
  }

  const model = changedModel(graph.model, writer)
  if (!isOld || opsetImport.some(({domain}) => domain === RUNTIME_DOMAIN)) return model
  return {
    ...model,
    opsetImport: [...opsetImport, create(OperatorSetIdProtoSchema, {domain: RUNTIME_DOMAIN, version: 1n})],
  }
}
