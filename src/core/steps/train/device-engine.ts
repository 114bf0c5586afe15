// Runs training steps on a GPU. Only images and labels go to it, and only the losses come back.
import type {Computation} from '../../nn/compile/trace.js'
import {layoutOf} from '../../nn/model/network.js'
import type {Held, Runtime} from '../../runtime/device/runtime.js'
import {gradientComputation} from './gradient.js'
import type {MicroBatchShape} from './loader/micro-batch.js'
import {updateComputation} from './optimiser/update.js'
import type {Settings} from './settings.js'
import {type Losses, lossesFrom, type Steps, updateScalars, VECTORS, type VectorName, type Vectors} from './steps.js'

/** The same, with its gradient added to that of the micro-batches before. */
function summing({inputs, compute}: Computation): Computation {
  return {
    inputs: {...inputs, sum: inputs.weights},
    compute({sum, ...given}) {
      const {gradient, ...terms} = compute(given)
      return {sum: sum.add(gradient), ...terms}
    },
  }
}

export async function startDeviceEngine(settings: Settings, shape: MicroBatchShape, runtime: Runtime): Promise<Steps> {
  const layout = layoutOf(settings.network)
  const addGradient = await runtime.prepare(summing(gradientComputation(settings, shape)), ['sum'])
  const update = await runtime.prepare(updateComputation(layout, settings.recipe), [...VECTORS])
  const zeros = await runtime.hold(new Float32Array(layout.size))
  let state = {} as Record<VectorName, Held>
  const replaceState = (next = {} as typeof state) => {
    for (const held of Object.values(state)) held.dispose()
    state = next
  }

  return {
    async load(vectors) {
      replaceState()
      for (const name of VECTORS) state[name] = await runtime.hold(vectors[name])
    },
    async step(microBatches, rates, updates) {
      const losses: Losses[] = []
      let sum = zeros
      for (const microBatch of microBatches) {
        const {held, read} = await addGradient({...microBatch, weights: state.weights, sum})
        if (sum !== zeros) sum.dispose()
        sum = held.sum
        losses.push(lossesFrom(read))
      }
      const {held, read} = await update({
        ...state,
        ...updateScalars(rates, updates, microBatches.length),
        gradient: sum,
      })
      sum.dispose()
      replaceState(held)
      return {losses, gradientNorm: read.gradientNorm[0]}
    },
    async vectors() {
      const vectors = {} as Vectors
      for (const name of VECTORS) vectors[name] = await runtime.read(state[name])
      return vectors
    },
    async release() {
      replaceState()
      zeros.dispose()
      await runtime.release()
    },
  }
}
