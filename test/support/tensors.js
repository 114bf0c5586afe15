// Runs one TensorFlow.js function twice: compiled for ONNX Runtime, and on the pure-JS backend, which is the reference.

import {seededRandom} from '#core/base/random.js'
import {sizeOf} from '#core/nn/compile/graph.js'
import {graphRuntime} from '#core/runtime/device/graph-runtime.js'
import {compile, cpuTarget} from '#core/runtime/onnx/compile.js'
import {runOnce} from '#core/runtime/onnx/program.js'
import * as tf from '#tfjs'
import {assertClose} from './assert.js'

// The pure-JS backend brings a second copy of the core, which joins the engine of ours and says so. It also advertises.
tf.env().set('PROD', true)
await import('@tensorflow/tfjs-backend-cpu')
tf.env().set('PROD', false)
tf.env().set('IS_NODE', false)
await tf.setBackend('cpu')

// Its gradient of upsampling reads the wrong elements for every image but the first, so it gets them one by one.
const upsampling = tf.getKernel('ResizeNearestNeighborGrad', 'cpu')
const {kernelFunc} = upsampling
upsampling.kernelFunc = ({inputs, ...call}) => {
  const [images, dy] = [inputs.images, inputs.dy].map((batch) => tf.split(batch, batch.shape[0]))
  const parts = images.map((image, at) => kernelFunc({...call, inputs: {images: image, dy: dy[at]}}))
  return tf.concat(parts.map((part) => tf.engine().makeTensorFromTensorInfo(part)))
}

const TARGETS = {standard: {}, blocked: await cpuTarget(), gpu: {gpu: true}}

async function runOnGpu(computation, values) {
  const runtime = await graphRuntime(process.env.TEST_GPU, 1)
  const routine = await runtime.prepare(computation, [])
  return (await routine(values).finally(runtime.release)).read
}

/** Every way of lowering a graph, on the CPU. With TEST_GPU=webgpu or cuda, the GPU's on that provider instead. */
export const RUNNERS = process.env.TEST_GPU
  ? {[process.env.TEST_GPU]: runOnGpu}
  : Object.fromEntries(
      Object.entries(TARGETS).map(([name, target]) => [
        name,
        (computation, values) => runOnce(compile(computation, target), values),
      ]),
    )

export function randomValues(seed, count, [low, high] = [-1, 1]) {
  const random = seededRandom('tensors', seed)
  return Float32Array.from({length: count}, () => random.uniform(low, high))
}

export const randomTensor = (seed, shape, range) => tf.tensor(randomValues(seed, sizeOf(shape), range), shape)

export const mapValues = (record, map) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]))

/** The outputs' elements on the pure-JS backend. */
export function reference({inputs, compute}, values) {
  const tensors = mapValues(inputs, ({shape}, name) => tf.tensor(Float32Array.from(values[name]), shape))
  return mapValues(compute(tensors), (tensor) => tensor.dataSync())
}

/** `tolerance` is a share of the largest expected value. */
export function assertNear(actual, expected, tolerance, what) {
  const largest = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0)
  assertClose(actual, expected, tolerance * largest, what)
}

export async function assertCompilesRight(computation, values, tolerance = 3e-5) {
  const expected = reference(computation, values)
  for (const [name, run] of Object.entries(RUNNERS)) {
    const found = await run(computation, values)
    for (const output in expected) assertNear(found[output], expected[output], tolerance, `${name} target: ${output}`)
  }
}

/** The slope of `valueAt` along `direction`, by central differences. */
export function slopeAlong(valueAt, point, direction, step) {
  const [ahead, behind] = [step, -step].map((by) => valueAt(point.map((value, at) => value + by * direction[at])))
  return (ahead - behind) / (2 * step)
}

export const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0)
