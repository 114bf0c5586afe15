// A TensorFlow.js backend whose kernels compute nothing: each appends ONNX nodes and works out its result's shape.
import * as tf from '#tfjs'
import {messageOf} from '../../base/errors.js'
import './gradients.js'
import {type Elements, Graph, type Shape, type Value} from './graph.js'
import {convolutionKernels} from './kernels/convolution.js'
import {depthwiseKernels} from './kernels/depthwise.js'
import {cast, elementwiseKernels} from './kernels/elementwise.js'
import {indexingKernels} from './kernels/indexing.js'
import {reduceKernels} from './kernels/reduce.js'
import {resampleKernels} from './kernels/resample.js'
import {shapeKernels} from './kernels/shape.js'
import type {ElementType} from './proto.js'
import {type Context, type Kernel, plain, shapeOf, stored, type Target, type Traced} from './traced.js'

/** A function of named tensors. It sees inputs that are stored as bytes as float32. */
export interface Computation<Input extends string = string, Output extends string = string> {
  inputs: Record<Input, {shape: Shape; type?: 'float32' | 'uint8'}>
  compute(inputs: Record<Input, tf.Tensor>): Record<Output, tf.Tensor>
}

export interface TracedGraph {
  graph: Graph
  inputs: Value[]
  outputs: Record<string, Value>
}

export const KERNELS: Record<string, Kernel> = {
  ...elementwiseKernels,
  ...shapeKernels,
  ...reduceKernels,
  ...indexingKernels,
  ...resampleKernels,
  ...convolutionKernels,
  ...depthwiseKernels,
}

const BACKEND = 'onnx-tracer'

/** A tensor's `dataId` is its traced value, so the backend stores nothing. */
class TracingBackend extends tf.KernelBackend {
  context: Context = {graph: new Graph()}

  override write(values: tf.backend_util.BackendValues, shape: number[], dtype: tf.DataType): Traced {
    const {graph} = this.context
    const [elements, type] = [values as Exclude<Elements, BigInt64Array>, dtype as ElementType]
    // Gradients of sums are seeded with whole tensors of ones, which need not be stored.
    const isUniform = elements.length > 1 && elements.every((element) => element === elements[0])
    return plain(
      isUniform ? graph.expand(graph.scalar(elements[0], type), shape) : graph.constant(type, shape, elements),
    )
  }

  override readSync(): never {
    throw new Error('a tensor has no values while it is traced')
  }

  override incRef() {}
  override disposeData = () => true
  override numDataIds = () => 0
  override dispose() {}
}

const backend = new TracingBackend()
tf.registerBackend(BACKEND, () => backend, -1)

const tensorInfo = (traced: Traced): tf.TensorInfo => ({
  dataId: traced,
  shape: shapeOf(traced),
  dtype: traced.value.type as tf.DataType,
})

for (const [kernelName, kernel] of Object.entries(KERNELS)) {
  const kernelFunc: tf.KernelFunc = ({inputs, attrs}) => {
    const traced = Object.entries(inputs ?? {}).map(([name, info]) => [name, info?.dataId])
    const result = kernel(backend.context, Object.fromEntries(traced), attrs as never)
    return Array.isArray(result) ? result.map(tensorInfo) : tensorInfo(result)
  }
  tf.registerKernel({kernelName, backendName: BACKEND, kernelFunc})
}

/** TensorFlow.js speaks of a kernel that is not registered, and not of what to do about it. */
function explained(error: unknown): unknown {
  const [, name] = /^Kernel '(\w+)' not registered/.exec(messageOf(error)) ?? []
  if (!name) return error
  return new Error(
    `the operation ${name} cannot be traced\n  Use those in docs/operations.md, or give it a kernel in src/core/nn/compile/kernels.`,
  )
}

function mapValues<From, To>(record: Record<string, From>, map: (value: From, key: string) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]))
}

export function trace(computation: Computation, target: Target = {}): TracedGraph {
  const graph = new Graph()
  const inputs = mapValues(computation.inputs, ({shape, type = 'float32'}, name): Value => ({name, type, shape}))
  const toTensor = (value: Value) =>
    tf.engine().makeTensorFromTensorInfo(tensorInfo(plain(cast(graph, value, 'float32'))))

  const previous = tf.getBackend() ?? BACKEND
  backend.context = {graph, ...target}
  // Backends that are ready at once are switched at once, so no other work can come between.
  void tf.setBackend(BACKEND)
  tf.engine().startScope()
  try {
    const results = computation.compute(mapValues(inputs, toTensor))
    const outputs = mapValues(results, (tensor) => stored(graph, tensor.dataId as Traced))
    return {graph, inputs: Object.values(inputs), outputs}
  } catch (error) {
    throw explained(error)
  } finally {
    tf.engine().endScope()
    backend.context = {graph: new Graph()}
    void tf.setBackend(previous)
  }
}
