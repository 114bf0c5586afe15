// Runs compiled graphs natively. Workers load this, so it must not import TensorFlow.js.

import type {Elements, Value} from '../../nn/compile/graph.js'
import {Tensor} from './binding.js'
import {createSession} from './session.js'

/** A traced graph in a form that can be sent to a worker. */
export interface Compiled<Input extends string = string, Output extends string = string> {
  model: Uint8Array
  inputs: (Value & {name: Input})[]
  outputs: Output[]
}

export interface Program<Input extends string = string, Output extends string = string> {
  run(inputs: Record<Input, Elements>): Promise<Record<Output, Float32Array>>
  release(): Promise<void>
}

/** An output's name inside the graph, where it must differ from every input's. */
export const resultName = (output: string) => `new ${output}`

export async function start<Input extends string, Output extends string>(
  {model, inputs, outputs}: Compiled<Input, Output>,
  threads: number,
  enableCpuMemArena = true,
): Promise<Program<Input, Output>> {
  // The graph is lowered as it should run. The runtime's optimiser would only take seconds to find that out.
  // Its idle threads must not spin either, as the loaders and the other replicas need their cores.
  // A memory pattern would be allocated beside the arena, which doubles the memory and gains no time.
  const extra = {session: {force_spinning_stop: '1'}}
  const session = await createSession(model, threads, {
    graphOptimizationLevel: 'disabled',
    enableMemPattern: false,
    enableCpuMemArena,
    extra,
  })
  return {
    async run(elements) {
      const feeds = inputs.map(({name, type, shape}) => [name, new Tensor(type, elements[name], shape)])
      const results = await session.run(Object.fromEntries(feeds))
      return Object.fromEntries(outputs.map((name) => [name, results[resultName(name)].data])) as Record<
        Output,
        Float32Array
      >
    },
    release: () => session.release(),
  }
}

export async function runOnce<Input extends string, Output extends string>(
  compiled: Compiled<Input, Output>,
  inputs: Record<Input, Elements>,
): Promise<Record<Output, Float32Array>> {
  const program = await start(compiled, 1)
  return program.run(inputs).finally(program.release)
}
