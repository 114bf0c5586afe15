// What an ONNX graph says of its own input and output.
import type {ModelProto, ValueInfoProto} from 'onnx-buf'
import type {Size} from '../../base/geometry/box.js'

export interface TensorSignature {
  name: string
  elementType: number
  /** A free dimension is undefined. */
  shape: (number | undefined)[]
}

function signatureOf({name, type}: ValueInfoProto): TensorSignature {
  const tensor = type?.value.case === 'tensorType' ? type.value.value : undefined
  const shape = (tensor?.shape?.dim ?? []).map(({value}) =>
    value.case === 'dimValue' && value.value > 0 ? Number(value.value) : undefined,
  )
  return {name, elementType: tensor?.elemType ?? 0, shape}
}

/** Older exporters list the weights among the inputs too. */
export function inputsOf({graph}: ModelProto): TensorSignature[] {
  const weights = new Set(graph?.initializer.map(({name}) => name))
  return (graph?.input ?? []).filter(({name}) => !weights.has(name)).map(signatureOf)
}

export function outputsOf({graph}: ModelProto): TensorSignature[] {
  return (graph?.output ?? []).map(signatureOf)
}

/** The one size of photo that the graph takes; undefined if its height and width are free. */
export function fixedSizeOf(model: ModelProto): Size | undefined {
  const [, , height, width] = inputsOf(model)[0].shape
  return height && width ? {width, height} : undefined
}

export function showShape(shape: readonly (number | undefined)[]): string {
  return `[${shape.map((size) => size ?? '?').join(', ')}]`
}
