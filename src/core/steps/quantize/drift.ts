// How far quantising moves the fruit outputs. The float network is the reference, so no labels are needed.
import type {ModelProto} from 'onnx-buf'
import type {FruitOutputName} from '../../nn/model/fruit-outputs.js'
import {outputsOf} from '../../runtime/onnx/signature.js'
import type {Output} from '../../vision/detector/network.js'
import {type Subject, withProbe} from './probe.js'

/** In each output's own unit. Each is about a third of what a good model's errors are against labels. */
const LIMITS: Record<FruitOutputName, number> = {outline: 0.03, points: 0.05, visible: 0.04, ripeness: 0.03}
const PHOTOS = 16

export interface Drift {
  name: string
  /** The mean absolute change where there is fruit. */
  change: number
  limit: number
}

/** The squared score of each cell's best class, so that the thousands of background cells count for nothing. */
function weightsOf({data, dims: [, channels, cells]}: Output): Float32Array {
  const weights = new Float32Array(cells)
  for (let at = 4 * cells; at < channels * cells; at++)
    weights[at % cells] = Math.max(weights[at % cells], data[at] ** 2)
  return weights
}

/** Each run gives all of the model's outputs for one photo: in float, then in integers. */
export function driftsOf(model: ModelProto, runs: [Output[], Output[]][]): Drift[] {
  return outputsOf(model).flatMap(({name}, index) => {
    if (!Object.hasOwn(LIMITS, name)) return []
    let [moved, total] = [0, 0]
    for (const [exact, other] of runs) {
      const weights = weightsOf(exact[0])
      exact[index].data.forEach((value, at) => {
        moved += weights[at % weights.length] * Math.abs(other[index].data[at] - value)
        total += weights[at % weights.length]
      })
    }
    return {name, change: total && moved / total, limit: LIMITS[name as FruitOutputName]}
  })
}

export async function measureDrifts({graph, samples, threads}: Subject, quantized: ModelProto): Promise<Drift[]> {
  if (driftsOf(graph.model, []).length === 0) return []
  const runs: [Output[], Output[]][] = []
  await withProbe(graph.model, threads, (exact) =>
    withProbe(quantized, threads, async (other) => {
      for await (const sample of samples(PHOTOS, 'Checking the other outputs'))
        runs.push([await exact(sample), await other(sample)])
    }),
  )
  return driftsOf(graph.model, runs)
}
