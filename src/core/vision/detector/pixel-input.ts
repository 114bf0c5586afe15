import {TensorProto_DataType as DataType, type ModelProto, type NodeProto} from 'onnx-buf'
import {nodeProto, tensorProto, valueInfoProto} from '../../nn/compile/proto.js'
import {indexGraph} from '../../runtime/onnx/graph.js'
import {withStemOnBytes} from '../../runtime/onnx/patch-stem.js'
import {inputsOf} from '../../runtime/onnx/signature.js'

const PIXELS = 'strawberry/input/pixels'

/** One DequantizeLinear would be shorter, but ONNX Runtime then quantises a float convolution that follows it. */
function withCast(nodes: NodeProto[], input: string) {
  const [planes, floats, scale] = ['planes', 'floats', 'scale'].map((part) => `${PIXELS}/${part}`)
  return {
    constants: [tensorProto(scale, 'float32', [], Float32Array.of(1 / 255))],
    nodes: [
      nodeProto('Transpose', [PIXELS], [planes], {perm: [0, 3, 1, 2]}),
      nodeProto('Cast', [planes], [floats], {to: DataType.FLOAT}),
      nodeProto('Mul', [floats, scale], [input]),
      ...nodes,
    ],
  }
}

/** The same graph, taking rows of RGB bytes `[1, height, width, 3]` as a decoder gives them. */
export function withPixelInput(model: ModelProto): ModelProto {
  const {graph} = model
  if (!graph) return model
  const [{name, shape}] = inputsOf(model)
  const input = [
    valueInfoProto(PIXELS, 'uint8', [1, shape[2] ?? 'height', shape[3] ?? 'width', 3]),
    ...graph.input.filter((other) => other.name !== name),
  ]
  const {nodes, constants} = withStemOnBytes(indexGraph(model), name, PIXELS) ?? withCast(graph.node, name)
  return {...model, graph: {...graph, input, node: nodes, initializer: [...graph.initializer, ...constants]}}
}
