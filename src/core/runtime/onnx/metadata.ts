// A model's facts, kept inside its ONNX file beside the entries that Ultralytics' tools expect.
import {create} from '@bufbuild/protobuf'
import {type ModelProto, StringStringEntryProtoSchema} from 'onnx-buf'
import {embedFacts, extractFacts, type ModelFacts} from '../../base/documents/model.js'
import {writeAtomically} from '../../base/files/write.js'
import {encodeModel} from '../../nn/compile/proto.js'
import {fixedSizeOf} from './signature.js'

export function metadataOf(model: ModelProto): Record<string, string | undefined> {
  return Object.fromEntries(model.metadataProps.map(({key, value}) => [key, value]))
}

/** The facts in a file that we wrote; undefined for another tool's. */
export async function storedFacts(model: ModelProto, path: string): Promise<ModelFacts | undefined> {
  const text = metadataOf(model).strawberry
  return text === undefined ? undefined : extractFacts(text, path)
}

export async function writeOnnx(model: ModelProto, facts: ModelFacts, path: string): Promise<void> {
  const fixed = fixedSizeOf(model)
  const {height, width} = fixed ?? {height: facts.size, width: facts.size}
  const entries = {
    stride: '32',
    task: 'detect',
    imgsz: `[${height}, ${width}]`,
    // Ultralytics feeds a fixed graph one photo at a time only if it is told to.
    ...(fixed && {batch: '1', args: "{'dynamic': False}"}),
    // A Python dictionary: JSON's strings are valid Python.
    names: `{${facts.classes.map((name, index) => `${index}: ${JSON.stringify(name)}`).join(', ')}}`,
    ...metadataOf(model),
    strawberry: embedFacts(facts, path),
  }
  const metadataProps = Object.entries(entries).map(([key, value]) =>
    create(StringStringEntryProtoSchema, {key, value}),
  )
  await writeAtomically(path, encodeModel({...model, metadataProps}))
}
