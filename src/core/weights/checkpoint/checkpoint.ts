// A checkpoint: a network's spec, its facts and its weights by name, in a safetensors file.
import {parseJson, validated} from '../../base/documents/document.js'
import {embedFacts, extractFacts, type ModelFacts} from '../../base/documents/model.js'
import {InputError} from '../../base/errors.js'
import {layoutOf} from '../../nn/model/network.js'
import {type NetworkSpec, networkSpecSchema} from '../../nn/model/spec.js'
import type {WeightLayout} from '../../nn/model/weight-layout.js'
import {readSafetensors, type Safetensors, writeSafetensors} from './safetensors.js'

export interface Checkpoint {
  spec: NetworkSpec
  facts: ModelFacts
  weights: Float32Array
}

/** What a run's last checkpoint adds: its state as JSON, and vectors whose tensors are stored as `<vector>/<weight>`. */
interface TrainingState {
  state: string
  vectors: Record<string, Float32Array>
}

export async function writeCheckpoint(
  path: string,
  {spec, facts, weights}: Checkpoint,
  training?: TrainingState,
): Promise<void> {
  const layout = layoutOf(spec)
  const tensors = layout.views(weights)
  for (const [prefix, vector] of Object.entries(training?.vectors ?? {})) {
    for (const [name, tensor] of layout.views(vector)) tensors.set(`${prefix}/${name}`, tensor)
  }
  const metadata = {strawberry: embedFacts(facts, path), network: JSON.stringify(spec), training: training?.state}
  await writeSafetensors({path, metadata, tensors})
}

function specFrom(stored: unknown, path: string): NetworkSpec {
  for (const {
    code,
    path: [part],
    input,
  } of networkSpecSchema.safeParse(stored, {reportInput: true}).error?.issues ?? []) {
    if (code !== 'invalid_value' || typeof input !== 'string') continue
    throw new InputError(
      `${path} uses --${String(part)} ${input}, which this build of strawberry does not have
  Open it with the build that trained it. The ONNX file that \`reparam\` makes there runs in any build.`,
    )
  }
  return validated(networkSpecSchema, stored, path)
}

export async function readCheckpoint(path: string): Promise<Checkpoint & {file: Safetensors}> {
  const file = await readSafetensors(path)
  const {strawberry = '', network = ''} = file.metadata
  const facts = extractFacts(strawberry, path)
  const spec = specFrom(parseJson(network, path, '').value, path)
  return {spec, facts, weights: vectorFrom(file, layoutOf(spec)), file}
}

/** Gathers tensors by name, so the order of the weights may change between releases. */
export function vectorFrom(
  {path, tensors}: Pick<Safetensors, 'path' | 'tensors'>,
  layout: WeightLayout,
  prefix = '',
  size = layout.size,
): Float32Array {
  const vector = new Float32Array(size)
  for (const [name, {shape, data}] of layout.views(vector)) {
    const stored = tensors.get(prefix + name)
    if (!stored || String(stored.shape) !== String(shape)) {
      throw new InputError(`${path} is damaged: it lacks ${prefix}${name} of shape ${shape.join('×')}`)
    }
    data.set(stored.data)
  }
  if (!vector.every(Number.isFinite)) throw new InputError(`${path} is damaged: some of its weights are not finite`)
  return vector
}
