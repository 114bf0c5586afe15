// An integer stem that cuts the photo into 4×4 patches can read a decoder's bytes where they lie.
// Four pixels in a row are then the 12 channels of one, which suits integer kernels: they take channels four at a time.
import type {NodeProto, TensorProto} from 'onnx-buf'
import {attributeOf, nodeProto, tensorProto} from '../../nn/compile/proto.js'
import type {Graph} from './graph.js'

const PATCH = 4

/** `shape` is that of its weights. */
export function readsPatches(conv: NodeProto, shape: readonly (number | bigint)[]): boolean {
  const isAll = (name: string, value: number, absent: number) =>
    (attributeOf(conv, name)?.ints ?? [absent]).every((each) => Number(each) === value)
  const isPatch = shape.slice(1).join() === [3, PATCH, PATCH].join()
  return isPatch && isAll('strides', PATCH, 1) && isAll('pads', 0, 0) && isAll('dilations', 1, 1)
}

/** Such a stem in QDQ form, if the levels that it rounds the input to are the bytes of a photo. */
function findStem({consumers, producer, constant}: Graph, input: string) {
  const onlyReader = (tensor: string | undefined, operator: string) => {
    const [reader, other] = tensor ? consumers(tensor) : []
    return reader?.opType === operator && !other ? reader : undefined
  }
  const holds = (tensor: string, expected: TensorProto) =>
    constant(tensor)?.dataType === expected.dataType && constant(tensor)?.rawData.join() === expected.rawData.join()

  const quantize = onlyReader(input, 'QuantizeLinear')
  const conv = onlyReader(onlyReader(quantize?.output[0], 'DequantizeLinear')?.output[0], 'Conv')
  if (!quantize || !conv) return undefined
  const dequantize = producer(conv.input[1])
  if (dequantize?.opType !== 'DequantizeLinear') return undefined
  if (!readsPatches(conv, constant(dequantize.input[0])?.dims ?? [])) return undefined
  const takesBytes =
    holds(quantize.input[1], tensorProto('', 'float32', [], Float32Array.of(1 / 255))) &&
    holds(quantize.input[2], tensorProto('', 'uint8', [], Uint8Array.of(0)))
  return takesBytes ? {quantize, conv, dequantize} : undefined
}

/** The graph's nodes, and the constants to add, for reading the bytes `[1, height, width, 3]` in `pixels`. Undefined without such a stem. */
export function withStemOnBytes(graph: Graph, input: string, pixels: string) {
  const stem = findStem(graph, input)
  if (!stem) return undefined
  const {quantize, conv, dequantize} = stem
  const [rows, rowShape, turned, kernel, kernelShape] = ['rows', 'rowShape', 'turned', 'kernel', 'kernelShape'].map(
    (part) => `${pixels}/${part}`,
  )
  const shape = (name: string, sizes: number[]) => tensorProto(name, 'int64', [4], BigInt64Array.from(sizes, BigInt))
  // The runtime folds the weights' new order in once, and cancels the pixels' Transpose against its own.
  const changed = new Map([
    [
      quantize,
      [
        nodeProto('Reshape', [pixels, rowShape], [rows]),
        nodeProto('Transpose', [rows], quantize.output, {perm: [0, 3, 1, 2]}),
      ],
    ],
    [
      dequantize,
      [
        nodeProto('Transpose', [dequantize.input[0]], [turned], {perm: [0, 3, 1, 2]}),
        nodeProto('Reshape', [turned, kernelShape], [kernel]),
        {...dequantize, input: dequantize.input.with(0, kernel)},
      ],
    ],
    [conv, [nodeProto('Conv', conv.input, conv.output, {strides: [PATCH, 1]})]],
  ])
  return {
    nodes: graph.nodes.flatMap((node) => changed.get(node) ?? node),
    constants: [shape(rowShape, [0, 0, -1, 3 * PATCH]), shape(kernelShape, [0, 3 * PATCH, PATCH, 1])],
  }
}
