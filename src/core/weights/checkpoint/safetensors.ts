// The safetensors format, for float32: the length of a JSON header in 8 bytes, that header, and the raw numbers.

import {z} from 'zod'
import {parseJson, validated} from '../../base/documents/document.js'
import {InputError} from '../../base/errors.js'
import {MAX_MODEL_BYTES, readWithin} from '../../base/files/limit.js'
import {writeAtomically} from '../../base/files/write.js'
import {sizeOf} from '../../nn/compile/graph.js'
import type {NamedWeights} from '../../nn/model/weight-layout.js'

export interface Safetensors {
  path: string
  metadata: Record<string, string | undefined>
  tensors: NamedWeights
}

const count = z.int().nonnegative()
const entrySchema = z.object({dtype: z.literal('F32'), shape: z.array(count), data_offsets: z.tuple([count, count])})
const headerSchema = z.looseObject({__metadata__: z.record(z.string(), z.string()).default({})})

export async function readSafetensors(path: string): Promise<Safetensors> {
  const bytes = await readWithin(MAX_MODEL_BYTES, path)
  const start = bytes.length > 8 && bytes[8] === '{'.charCodeAt(0) ? 8 + Number(bytes.readBigUInt64LE()) : undefined
  if (start === undefined)
    throw new InputError(`${path} is not a model: a checkpoint, an ONNX file or a YOLOv5 .pt file is needed`)
  const cutShort = () => new InputError(`${path} is damaged: it is shorter than its header says`)
  if (start > bytes.length) throw cutShort()

  const {__metadata__: metadata, ...entries} = validated(
    headerSchema,
    parseJson(bytes.toString('utf8', 8, start), path, '').value,
    path,
  )
  if (!metadata.strawberry) throw new InputError(`${path} was not written by strawberry`)
  // A copy, because a Float32Array must start at a multiple of four bytes.
  const numbers = new Float32Array(Math.floor((bytes.length - start) / 4))
  bytes.copy(new Uint8Array(numbers.buffer), 0, start)
  const tensors: NamedWeights = new Map()
  for (const [name, {shape, data_offsets}] of Object.entries(
    validated(z.record(z.string(), entrySchema), entries, path),
  )) {
    const data = numbers.subarray(data_offsets[0] / 4, data_offsets[1] / 4)
    if (data.length !== sizeOf(shape)) throw cutShort()
    tensors.set(name, {shape, data})
  }
  return {path, metadata, tensors}
}

export async function writeSafetensors({path, metadata, tensors}: Safetensors): Promise<void> {
  let end = 0
  const entries = [...tensors].map(([name, {shape, data}]) => {
    end += data.byteLength
    return [name, {dtype: 'F32', shape, data_offsets: [end - data.byteLength, end]}]
  })
  const json = JSON.stringify({__metadata__: metadata, ...Object.fromEntries(entries)})
  const header = Buffer.alloc(8 + 8 * Math.ceil(Buffer.byteLength(json) / 8), ' ')
  header.writeBigUInt64LE(BigInt(header.length - 8))
  header.write(json, 8)
  const blocks = [...tensors.values()].map(({data}) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength))
  await writeAtomically(path, Buffer.concat([header, ...blocks]))
}
