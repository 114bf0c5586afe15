// Traced graphs on one of ONNX Runtime's GPU providers.

import type {Provider} from '../../base/system/devices.js'
import {type InferenceSession, Tensor} from '../onnx/binding.js'
import {compile} from '../onnx/compile.js'
import {resultName} from '../onnx/program.js'
import {createSession} from '../onnx/session.js'
import {copyingModel} from './copy.js'
import {byResidence, type Runtime} from './runtime.js'

export async function graphRuntime(provider: Provider, threads: number): Promise<Runtime> {
  const sessions: InferenceSession[] = []
  const open = async (model: Uint8Array, kept: string[]) => {
    // The binding has tensors in WebGPU's memory, but none in CUDA's.
    const locations = provider === 'webgpu' ? kept.map((name) => [name, 'gpu-buffer']) : []
    const session = await createSession(model, threads, {
      executionProviders: [provider],
      graphOptimizationLevel: 'disabled',
      ...(locations.length > 0 && {preferredOutputLocation: Object.fromEntries(locations)}),
    })
    sessions.push(session)
    return session
  }
  // The binding moves data to and from a GPU only as a graph's input and output.
  const [upload, download] = [await open(copyingModel(), ['to']), await open(copyingModel(), [])]

  return {
    async prepare(computation, kept) {
      const {model, inputs, outputs} = compile(computation, {gpu: true})
      const session = await open(model, kept.map(resultName))
      return async (given) => {
        const feeds = inputs.map(({name, type, shape}) => {
          const input = given[name]
          return [name, 'dispose' in input ? input : new Tensor(type, input, shape)]
        })
        const results = await session.run(Object.fromEntries(feeds))
        const named = outputs.map((name): [string, Tensor] => [name, results[resultName(name)]])
        return byResidence(named, kept, ({data}) => data as Float32Array)
      }
    },
    hold: async (vector) => (await upload.run({from: new Tensor(vector)})).to,
    read: async (held) => (await download.run({from: held as Tensor})).to.data as Float32Array,
    async release() {
      for (const session of sessions) await session.release()
    },
  }
}
