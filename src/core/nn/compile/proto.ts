// ONNX's protocol buffers, made from and turned into plain values.
import {create, fromBinary, toBinary} from '@bufbuild/protobuf'
import {
  type AttributeProto,
  AttributeProtoSchema,
  AttributeProto_AttributeType as AttributeType,
  TensorProto_DataType as DataType,
  type ModelProto,
  ModelProtoSchema,
  type NodeProto,
  NodeProtoSchema,
  type TensorProto,
  TensorProtoSchema,
  type ValueInfoProto,
  ValueInfoProtoSchema,
} from 'onnx-buf'

export const ELEMENT_TYPES = {
  float32: DataType.FLOAT,
  uint8: DataType.UINT8,
  int8: DataType.INT8,
  int32: DataType.INT32,
  int64: DataType.INT64,
  bool: DataType.BOOL,
} as const
export type ElementType = keyof typeof ELEMENT_TYPES

/** Bare numbers are integers, as most attributes are. */
export type Attribute = number | readonly number[] | string | {float: number}
export type Attributes = Record<string, Attribute>

export function decodeModel(bytes: Uint8Array): ModelProto {
  return fromBinary(ModelProtoSchema, bytes)
}

export function encodeModel(model: ModelProto): Uint8Array {
  return toBinary(ModelProtoSchema, model)
}

function attributeProto(name: string, value: Attribute): AttributeProto {
  const make = (fields: Partial<Pick<AttributeProto, 'type' | 'i' | 's' | 'f' | 'ints'>>) =>
    create(AttributeProtoSchema, {name, ...fields})
  if (typeof value === 'number') return make({type: AttributeType.INT, i: BigInt(value)})
  if (typeof value === 'string') return make({type: AttributeType.STRING, s: new TextEncoder().encode(value)})
  if ('float' in value) return make({type: AttributeType.FLOAT, f: value.float})
  return make({type: AttributeType.INTS, ints: value.map(BigInt)})
}

/** An operator outside the standard set is named with its domain: `com.microsoft:QuickGelu`. */
export function nodeProto(operator: string, input: string[], output: string[], attributes: Attributes = {}): NodeProto {
  const [opType, domain = ''] = operator.split(':').reverse()
  const attribute = Object.entries(attributes).map(([name, value]) => attributeProto(name, value))
  return create(NodeProtoSchema, {name: output[0], opType, domain, input, output, attribute})
}

export function attributeOf(node: NodeProto, name: string): AttributeProto | undefined {
  return node.attribute.find((attribute) => attribute.name === name)
}

export function tensorProto(
  name: string,
  type: ElementType,
  shape: readonly number[],
  data: ArrayBufferView,
): TensorProto {
  const rawData = new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength)
  return create(TensorProtoSchema, {name, dataType: ELEMENT_TYPES[type], dims: shape.map(BigInt), rawData})
}

/** A dimension given by name is free. Without `shape`, the rank is free too. */
export function valueInfoProto(name: string, type: ElementType, shape?: readonly (number | string)[]): ValueInfoProto {
  const dim = shape?.map((size) =>
    typeof size === 'string'
      ? {value: {case: 'dimParam' as const, value: size}}
      : {value: {case: 'dimValue' as const, value: BigInt(size)}},
  )
  const tensor = {elemType: ELEMENT_TYPES[type], shape: dim && {dim}}
  return create(ValueInfoProtoSchema, {name, type: {value: {case: 'tensorType', value: tensor}}})
}
