import {TensorProto_DataType as DataType, type ModelProto} from 'onnx-buf'
import {nodeProto, tensorProto, valueInfoProto} from '../../nn/compile/proto.js'
import {inputsOf} from '../../runtime/onnx/signature.js'

/**
 * The same graph, taking rows of RGB bytes `[1, height, width, 3]` as a decoder gives them.
 * One DequantizeLinear would be shorter, but ONNX Runtime then quantises a float convolution that follows it.
 */
export function withPixelInput(model: ModelProto): ModelProto {
  if (!model.graph) return model
  const [{name, shape}] = inputsOf(model)
  const [pixels, planes, floats, scale] = ['pixels', 'planes', 'floats', 'scale'].map(
    (part) => `strawberry/input/${part}`,
  )
  const graph = {
    ...model.graph,
    input: [
      valueInfoProto(pixels, 'uint8', [1, shape[2] ?? 'height', shape[3] ?? 'width', 3]),
      ...model.graph.input.filter((input) => input.name !== name),
    ],
    initializer: [...model.graph.initializer, tensorProto(scale, 'float32', [], Float32Array.of(1 / 255))],
    node: [
      nodeProto('Transpose', [pixels], [planes], {perm: [0, 3, 1, 2]}),
      nodeProto('Cast', [planes], [floats], {to: DataType.FLOAT}),
      nodeProto('Mul', [floats, scale], [name]),
      ...model.graph.node,
    ],
  }
  return {...model, graph}
}
