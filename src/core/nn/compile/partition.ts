// Cuts a graph in two: what can be computed once, such as fused kernels, and what must be computed for each image.
import type {Value} from './graph.js'
import {neededBy} from './serialise.js'
import type {TracedGraph} from './trace.js'

/** The input of that name, and every value that is computed from it. */
export function dependentsOf({graph, inputs}: TracedGraph, inputName: string): Set<Value | undefined> {
  const dependents = new Set<Value | undefined>(inputs.filter(({name}) => name === inputName))
  for (const node of graph.nodes) {
    if (node.inputs.some((input) => dependents.has(input))) for (const output of node.outputs) dependents.add(output)
  }
  return dependents
}

export interface Partition {
  /** From the other inputs to `handover`, each under its own name. */
  once: TracedGraph
  handover: Value[]
  /** From the varying input and `handover` to the outputs. */
  varying: TracedGraph
}

export function partition(traced: TracedGraph, varyingInput: string): Partition {
  const {graph, inputs} = traced
  const varies = dependentsOf(traced, varyingInput)
  const read = neededBy(traced).nodes.flatMap((node) => (varies.has(node.outputs[0]) ? node.inputs : []))
  const handover = [...new Set(read)].flatMap((value) =>
    value && !varies.has(value) && !graph.constants.has(value) ? [value] : [],
  )
  return {
    once: {
      graph,
      inputs: inputs.filter((input) => !varies.has(input)),
      outputs: Object.fromEntries(handover.map((value) => [value.name, value])),
    },
    handover,
    varying: {...traced, inputs: [...inputs.filter((input) => varies.has(input)), ...handover]},
  }
}
