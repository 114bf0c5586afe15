// A device that runs TensorFlow.js functions, and can keep their results for the next one.
import type {Elements} from '../../nn/compile/graph.js'
import type {Computation} from '../../nn/compile/trace.js'

/** A vector in the device's memory. */
export interface Held {
  dispose(): void
}

export type Routine<Input extends string, Kept extends string> = (
  inputs: Record<Input, Elements | Held>,
) => Promise<{held: Record<Kept, Held>; read: Record<string, Float32Array>}>

export interface Runtime {
  /** The outputs that are `kept` stay on the device, and the others are read. */
  prepare<Input extends string, Kept extends string>(
    computation: Computation<Input>,
    kept: readonly Kept[],
  ): Promise<Routine<Input, Kept>>
  hold(vector: Float32Array): Promise<Held>
  read(held: Held): Promise<Float32Array>
  release(): Promise<void>
}

export function byResidence<Kept extends string, Result extends Held>(
  results: [name: string, result: Result][],
  kept: readonly Kept[],
  read: (result: Result) => Float32Array,
): Awaited<ReturnType<Routine<string, Kept>>> {
  const isKept = ([name]: [string, Result]) => kept.includes(name as Kept)
  return {
    held: Object.fromEntries<Held>(results.filter(isKept)) as Record<Kept, Held>,
    read: Object.fromEntries(results.filter((each) => !isKept(each)).map(([name, result]) => [name, read(result)])),
  }
}
