import type {ModelProto} from 'onnx-buf'
import type {PathOrJson} from '../../base/documents/document.js'
import type {ModelFacts} from '../../base/documents/model.js'
import {MAX_MODEL_BYTES, readWithin} from '../../base/files/limit.js'
import {foreignFacts} from '../../runtime/onnx/foreign.js'
import {storedFacts} from '../../runtime/onnx/metadata.js'
import {parseOnnx} from '../../runtime/onnx/read.js'
import {isOnnxPath, locateModel} from '../runs/locate-model.js'

export interface OpenedModel {
  /** Absolute. */
  path: string
  model: ModelProto
  facts: ModelFacts
  /** What tells it from any other model: an ONNX file's bytes, or a checkpoint's weights. */
  content: Uint8Array
}

/** Any model, ours or another tool's, as an ONNX graph and the facts about it. */
export async function openModel(input: PathOrJson): Promise<OpenedModel> {
  const path = await locateModel(input)
  if (!isOnnxPath(path)) {
    // Only a checkpoint needs TensorFlow.js, which is slow to load.
    const [{readTrainable}, {toOnnx}] = await Promise.all([import('../checkpoint/open.js'), import('./onnx.js')])
    const checkpoint = await readTrainable(path)
    const {facts, weights} = checkpoint
    const content = new Uint8Array(weights.buffer, weights.byteOffset, weights.byteLength)
    return {path, model: await toOnnx(checkpoint), facts, content}
  }
  const content = await readWithin(MAX_MODEL_BYTES, path)
  const model = parseOnnx(content, path)
  return {path, model, content, facts: (await storedFacts(model, path)) ?? foreignFacts(model, path)}
}
