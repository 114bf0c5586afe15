// A worker that runs the gradient graph on its share of each step's micro-batches.
import {workerData} from 'piscina'
import {type Compiled, start} from '../../runtime/onnx/program.js'
import type {MicroBatch} from './loader/micro-batch.js'
import {addInto, type SharedState, type Stretch, within} from './shared-state.js'
import {type Losses, lossesFrom} from './steps.js'

export interface ReplicaSetup extends SharedState {
  compiled: Compiled
  /** The outputs that are stretches of the gradient. The others are the terms of the loss. */
  stretches: Record<string, Stretch>
  threads: number
  hasArena: boolean
}

export interface ReplicaTask {
  replica: number
  microBatches: MicroBatch[]
}

const {compiled, stretches, threads, hasArena, vectors, gradients}: ReplicaSetup = workerData
// ONNX Runtime's binding does not take shared memory.
const weights = new Float32Array(vectors.weights.length)
const starting = start(compiled, threads, hasArena)

/** Sums the micro-batches' gradients into the replica's, and returns each micro-batch's losses. */
export default async function sumGradients({replica, microBatches}: ReplicaTask): Promise<Losses[]> {
  const program = await starting
  weights.set(vectors.weights)
  const losses: Losses[] = []
  for (const microBatch of microBatches) {
    const outputs = await program.run({...microBatch, weights})
    for (const [name, stretch] of Object.entries(stretches)) {
      const sum = within(gradients[replica], stretch)
      if (losses.length === 0) sum.set(outputs[name])
      else addInto(sum, outputs[name])
      delete outputs[name]
    }
    losses.push(lossesFrom(outputs))
  }
  return losses
}
