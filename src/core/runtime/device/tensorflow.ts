// TensorFlow.js functions run directly, on its binding to TensorFlow.
import {createRequire} from 'node:module'
import * as tf from '#tfjs'
import {TENSORFLOW_PACKAGE} from '../../base/system/devices.js'
import {byResidence, type Runtime} from './runtime.js'

/** Makes the binding the backend. TensorFlow reads its settings once, as it loads. */
export function useTensorflow(threads: number): typeof tf {
  process.env.TF_NUM_INTRAOP_THREADS ??= String(threads)
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2'
  process.env.TF_FORCE_GPU_ALLOW_GROWTH ??= 'true'
  // The binding brings its own copy of the core, which joins the engine of ours. Only in production mode does it not say so.
  tf.env().set('PROD', true)
  createRequire(import.meta.url)(TENSORFLOW_PACKAGE)
  tf.env().set('PROD', false)
  return tf
}

/** Without CUDA 11.2 the binding still loads, and runs on the CPU. */
export function hasFoundGpu(): boolean {
  return (tf.backend() as {isUsingGpuDevice?: boolean}).isUsingGpuDevice === true
}

/** On whichever backend is in use. */
export function directRuntime(): Runtime {
  const read = (tensor: tf.Tensor) => tensor.dataSync() as Float32Array
  return {
    prepare:
      async ({inputs, compute}, kept) =>
      async (given) => {
        const results = tf.tidy(() => {
          const tensors = Object.entries<(typeof inputs)[keyof typeof inputs]>(inputs).map(([name, {shape}]) => {
            const input = given[name as keyof typeof given]
            return [name, 'dispose' in input ? input : tf.tensor(input as Float32Array, [...shape], 'float32')]
          })
          return compute(Object.fromEntries(tensors))
        })
        return byResidence(Object.entries(results), kept, (tensor) => {
          const elements = read(tensor)
          tensor.dispose()
          return elements
        })
      },
    hold: async (vector) => tf.tensor1d(vector),
    read: async (held) => read(held as tf.Tensor),
    async release() {},
  }
}
