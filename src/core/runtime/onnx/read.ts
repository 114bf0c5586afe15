// Reading an ONNX file, and refusing what is not a detector of one colour photo.

import {
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  type GraphProto,
  type ModelProto,
  type NodeProto,
  type TensorProto,
} from 'onnx-buf'
import {InputError} from '../../base/errors.js'
import {MAX_MODEL_BYTES, readWithin} from '../../base/files/limit.js'
import {decodeModel} from '../../nn/compile/proto.js'
import {withFloatEnds} from './float-ends.js'
import {inputsOf, outputsOf, showShape} from './signature.js'

function decoded(bytes: Uint8Array): ModelProto | undefined {
  try {
    return decodeModel(bytes)
  } catch {
    return undefined
  }
}

function* tensorsOfNodes(nodes: NodeProto[]): Generator<TensorProto | undefined> {
  for (const {t, tensors, g, graphs, sparseTensor, sparseTensors} of nodes.flatMap((node) => node.attribute)) {
    yield* [t, ...tensors]
    for (const sparse of [sparseTensor, ...sparseTensors]) yield* [sparse?.values, sparse?.indices]
    for (const graph of [g, ...graphs]) if (graph) yield* tensorsOfGraph(graph)
  }
}

function* tensorsOfGraph(graph: GraphProto): Generator<TensorProto | undefined> {
  yield* graph.initializer
  for (const {values, indices} of graph.sparseInitializer) yield* [values, indices]
  yield* tensorsOfNodes(graph.node)
}

/** ONNX Runtime would open any file that such a tensor names. */
function usesExternalData(graph: GraphProto, {functions}: ModelProto): boolean {
  const tensors = [...tensorsOfGraph(graph), ...tensorsOfNodes(functions.flatMap(({node}) => node))]
  return tensors.some((tensor) => tensor?.dataLocation === DataLocation.EXTERNAL)
}

function checkSignature(model: ModelProto, path: string): void {
  const inputs = inputsOf(model)
  if (inputs.length !== 1 || outputsOf(model).length === 0) {
    throw new InputError(`${path} is not a YOLO detector: it must have one input, the photo, and an output`)
  }
  const [{shape, elementType}] = inputs
  const [batch = 1, channels = 3] = shape
  if (shape.length !== 4 || batch !== 1 || channels !== 3) {
    throw new InputError(
      `${path} takes an input of shape ${showShape(shape)}, but [1, 3, height, width] is needed\n  Export it for one colour photo at a time.`,
    )
  }
  if (elementType !== DataType.FLOAT && elementType !== DataType.FLOAT16) {
    throw new InputError(`${path} does not take floats from 0 to 1\n  Export it with FP32 input.`)
  }
}

export async function readOnnx(path: string): Promise<ModelProto> {
  return parseOnnx(await readWithin(MAX_MODEL_BYTES, path), path)
}

export function parseOnnx(bytes: Uint8Array, path: string): ModelProto {
  const model = decoded(bytes)
  if (!model?.graph || model.opsetImport.length === 0) {
    throw new InputError(`${path} is not an ONNX model, or is damaged\n  Export or copy it again.`)
  }
  if (usesExternalData(model.graph, model)) {
    throw new InputError(`${path} keeps its weights in other files\n  Export it as a single file.`)
  }
  checkSignature(model, path)
  return withFloatEnds(model)
}
