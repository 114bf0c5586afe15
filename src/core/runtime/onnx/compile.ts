// From a TensorFlow.js function to a graph that ONNX Runtime runs on this machine.

import {BLOCKED_DOMAIN} from '../../nn/compile/convolution/blocked.js'
import {Graph, type Value} from '../../nn/compile/graph.js'
import {encodeModel} from '../../nn/compile/proto.js'
import {toModel} from '../../nn/compile/serialise.js'
import {type Computation, type TracedGraph, trace} from '../../nn/compile/trace.js'
import type {Target} from '../../nn/compile/traced.js'
import {type Compiled, resultName, runOnce} from './program.js'

export function compileGraph(traced: TracedGraph): Compiled {
  const outputs = Object.entries(traced.outputs).map(([name, value]) => [resultName(name), value])
  const model = toModel({...traced, outputs: Object.fromEntries(outputs)})
  // ONNX Runtime runs first whatever its last node needs. With the nodes reversed it follows the order of tracing,
  // in which each gradient is used while it is still in the cache, and then freed.
  model.graph?.node.reverse()
  return {model: encodeModel(model), inputs: traced.inputs, outputs: Object.keys(traced.outputs)}
}

export function compile<Input extends string, Output extends string>(
  computation: Computation<Input, Output>,
  target?: Target,
): Compiled<Input, Output> {
  return compileGraph(trace(computation, target)) as Compiled<Input, Output>
}

/** Asks the runtime how wide its blocks of channels are: 16 with AVX-512, 8 with AVX2, and none on most Arm builds. */
export async function cpuTarget(): Promise<Target> {
  const graph = new Graph()
  const pixel: Value = {name: 'pixel', type: 'float32', shape: [1, 4, 1, 1]}
  const blocked = graph.node(`${BLOCKED_DOMAIN}:ReorderInput`, [pixel], [])
  const shape = graph.node('Shape', [blocked], [4], {}, 'int64')
  try {
    const results = await runOnce(compileGraph({graph, inputs: [pixel], outputs: {shape}}), {
      pixel: new Float32Array(4),
    })
    return {channelBlock: Number(results.shape[1])}
  } catch {
    return {}
  }
}
