// Measuring a float network on sample photos.
import type {ModelProto} from 'onnx-buf'
import type {Tensor} from 'onnxruntime-node'
import {encodeModel} from '../../nn/compile/proto.js'
import type {Graph} from '../../runtime/onnx/graph.js'
import {createSession} from '../../runtime/onnx/session.js'
import type {Network, Output} from '../../vision/detector/network.js'
import type {Samples} from './samples.js'

export interface Subject {
  graph: Graph
  /** Says how the graph's output is laid out. It is not run. */
  network: Network
  samples: Samples
  threads: number
}

type Run = (...inputs: Tensor[]) => Promise<Output[]>

/** Lends `use` a way to run a model. Inputs and outputs are in the graph's order. */
export async function withProbe(model: ModelProto, threads: number, use: (run: Run) => Promise<void>): Promise<void> {
  const session = await createSession(encodeModel(model), threads)
  try {
    await use(async (...inputs) => {
      const results = await session.run(Object.fromEntries(session.inputNames.map((name, at) => [name, inputs[at]])))
      return session.outputNames.map((name) => results[name] as Output)
    })
  } finally {
    await session.release()
  }
}
