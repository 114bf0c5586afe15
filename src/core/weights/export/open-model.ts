import type {ModelProto} from 'onnx-buf'
import type {PathOrJson} from '../../base/documents/document.js'
import type {ModelFacts} from '../../base/documents/model.js'
import {foreignFacts} from '../../runtime/onnx/foreign.js'
import {storedFacts} from '../../runtime/onnx/metadata.js'
import {readOnnx} from '../../runtime/onnx/read.js'
import {isOnnxPath, locateModel} from '../runs/locate-model.js'

export interface OpenedModel {
  /** Absolute. */
  path: string
  model: ModelProto
  facts: ModelFacts
}

/** Any model, ours or another tool's, as an ONNX graph and the facts about it. */
export async function openModel(input: PathOrJson): Promise<OpenedModel> {
  const path = await locateModel(input)
  if (!isOnnxPath(path)) {
    // Only a checkpoint needs TensorFlow.js, which is slow to load.
    const [{readTrainable}, {toOnnx}] = await Promise.all([import('../checkpoint/open.js'), import('./onnx.js')])
    const checkpoint = await readTrainable(path)
    return {path, model: await toOnnx(checkpoint), facts: checkpoint.facts}
  }
  const model = await readOnnx(path)
  return {path, model, facts: (await storedFacts(model, path)) ?? foreignFacts(model, path)}
}
