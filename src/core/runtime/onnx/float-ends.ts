import {TensorProto_DataType as DataType, type ModelProto} from 'onnx-buf'
import {nodeProto, valueInfoProto} from '../../nn/compile/proto.js'
import {inputsOf, outputsOf, type TensorSignature} from './signature.js'

/** A graph that was exported in half precision, with casts so that it takes and gives FP32 as all others do. */
export function withFloatEnds(model: ModelProto): ModelProto {
  const [[input], outputs] = [inputsOf(model), outputsOf(model)]
  if (!model.graph || input.elementType !== DataType.FLOAT16) return model
  const inFloat = ({name, shape}: TensorSignature) =>
    valueInfoProto(
      `${name}/fp32`,
      'float32',
      shape.map((size, axis) => size ?? `${name}/${axis}`),
    )
  const [first, output] = [inFloat(input), outputs.map(inFloat)]
  const node = [
    nodeProto('Cast', [first.name], [input.name], {to: DataType.FLOAT16}),
    ...model.graph.node,
    ...outputs.map(({name}, at) => nodeProto('Cast', [name], [output[at].name], {to: DataType.FLOAT})),
  ]
  return {...model, graph: {...model.graph, input: [first], output, node}}
}
