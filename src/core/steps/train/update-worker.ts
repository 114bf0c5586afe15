// A worker that updates parts of the weights, in the memory that all threads share.
import {workerData} from 'piscina'
import {type Compiled, type Program, start} from '../../runtime/onnx/program.js'
import {addInto, type SharedState, type Stretch, within} from './shared-state.js'
import {VECTORS, type VectorName} from './steps.js'

export interface UpdateSetup extends SharedState {
  parts: (Stretch & {compiled: Compiled})[]
}

/** Without `scalars`, the task is to add up the replicas' gradients. */
export interface UpdateTask {
  part: number
  scalars?: Record<string, Float32Array>
}

const {parts, vectors, gradients}: UpdateSetup = workerData
const programs: Promise<Program>[] = []
// ONNX Runtime's binding does not take shared memory.
const longest = Math.max(...parts.map(({size}) => size))
const copies = Object.fromEntries([...VECTORS, 'gradient'].map((name) => [name, new Float32Array(longest)]))

/** Leaves the sum with the first replica, and gives its squared length. */
function sumReplicas(part: Stretch): number {
  const [sum, ...others] = gradients.map((gradient) => within(gradient, part))
  for (const other of others) addInto(sum, other)
  let squares = 0
  for (let at = 0; at < sum.length; at++) squares += sum[at] * sum[at]
  return squares
}

export default async function runTask({part: index, scalars}: UpdateTask): Promise<number | undefined> {
  const part = parts[index]
  if (!scalars) return sumReplicas(part)
  // With no arena of its own, each part works in the memory that the one before left in the cache.
  programs[index] ??= start(part.compiled, 1, false)
  const inputs = Object.entries({...vectors, gradient: gradients[0]}).map(([name, vector]) => {
    copies[name].set(within(vector, part))
    return [name, copies[name].subarray(0, part.size)]
  })
  const changed = await (await programs[index]).run({...scalars, ...Object.fromEntries(inputs)})
  for (const [name, elements] of Object.entries(changed)) vectors[name as VectorName].set(elements, part.start)
  return undefined
}
