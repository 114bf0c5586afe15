// Scores weights on val.

import {type Manifest, onlySplit} from '../../base/documents/manifest.js'
import type {ModelFacts} from '../../base/documents/model.js'
import type {Thresholds} from '../../base/documents/thresholds.js'
import {type Reporter, silent} from '../../base/reporter.js'
import type {Device, Provider} from '../../base/system/devices.js'
import {partition} from '../../nn/compile/partition.js'
import {encodeModel} from '../../nn/compile/proto.js'
import {toModel} from '../../nn/compile/serialise.js'
import {boxesOnly, freeShapes, traceInference} from '../../nn/model/inference.js'
import type {NetworkSpec} from '../../nn/model/spec.js'
import {Tensor} from '../../runtime/onnx/binding.js'
import {compileGraph} from '../../runtime/onnx/compile.js'
import {start} from '../../runtime/onnx/program.js'
import {createSession} from '../../runtime/onnx/session.js'
import {directNetwork} from '../../vision/detector/direct-network.js'
import type {Network} from '../../vision/detector/network.js'
import {type Validation, validateNetwork} from '../evaluate/network.js'

export interface Validator {
  validate(weights: Float32Array): Promise<Validation>
  release(): Promise<void>
}

interface Subject {
  spec: NetworkSpec
  facts: ModelFacts
  manifest: Manifest
  inherited?: Partial<Thresholds>
}

interface Networks {
  networkWith(weights: Float32Array): Promise<Network>
  release(): Promise<void>
}

/** The weights are inputs of its graphs, so every epoch uses the same two sessions. */
async function graphNetworks({spec, facts}: Subject, provider: Provider, threads: number): Promise<Networks> {
  const {once, handover, varying} = partition(boxesOnly(traceInference(spec)), 'images')
  const fuse = await start(compileGraph(once), threads)
  const model = encodeModel(toModel(varying, {declaredShapes: freeShapes(varying)}))
  const session = await createSession(model, threads, {
    executionProviders: [provider],
    extra: {session: {intra_op: {allow_spinning: '0'}}},
  })
  return {
    async networkWith(weights) {
      const fused = await fuse.run({weights})
      const kernels = Object.fromEntries(handover.map(({name, shape}) => [name, new Tensor(fused[name], shape)]))
      return {
        facts,
        async run(input, {width, height}) {
          const {output0} = await session.run({...kernels, images: new Tensor(input, [1, 3, height, width])})
          return {data: output0.data as Float32Array, dims: output0.dims}
        },
        async release() {},
      }
    },
    async release() {
      await Promise.all([fuse.release(), session.release()])
    },
  }
}

export async function startValidator(
  subject: Subject,
  device: Device,
  threads: number,
  reporter: Reporter,
): Promise<Validator> {
  const {networkWith, release}: Networks =
    device === 'tensorflow'
      ? {networkWith: async (weights) => directNetwork({...subject, weights}), async release() {}}
      : await graphNetworks(subject, device, threads)
  const warnings = new Set<string>()
  const warn = (message: string) => {
    if (!warnings.has(message)) reporter.warn(message)
    warnings.add(message)
  }
  return {
    async validate(weights) {
      const network = await networkWith(weights)
      const options = {threads, inherited: subject.inherited, reporter: {...silent, warn}}
      return validateNetwork(network, onlySplit(subject.manifest, 'val'), options).finally(network.release)
    },
    release,
  }
}
