// What every engine does, and the forms in which numbers go into its graphs and come out.
import type {MicroBatch} from './loader/micro-batch.js'
import type {Rates} from './schedule.js'

/** What training carries from one update to the next. `ema`, the weights' moving average, is the model; `m` and `v` are Adam's. */
export const VECTORS = ['weights', 'ema', 'm', 'v'] as const
export type VectorName = (typeof VECTORS)[number]
export type Vectors = Record<VectorName, Float32Array>

export const UPDATE_SCALARS = [
  'rate',
  'biasRate',
  'momentum',
  'emaDecay',
  'statisticRate',
  'updates',
  'microBatches',
] as const
export type UpdateScalar = (typeof UPDATE_SCALARS)[number]

export type Losses = Record<string, number>

/** It keeps the weights and the optimiser's state from one step to the next. */
export interface Steps {
  load(vectors: Vectors): Promise<void>
  /** One update, the `updates`-th. It uses up the micro-batches, and gives the losses of each. */
  step(microBatches: MicroBatch[], rates: Rates, updates: number): Promise<{losses: Losses[]; gradientNorm: number}>
  vectors(): Promise<Vectors>
  release(): Promise<void>
}

export function updateScalars(rates: Rates, updates: number, microBatches: number): Record<UpdateScalar, Float32Array> {
  const scalars = Object.entries({...rates, updates, microBatches}).map(([name, value]) => [
    name,
    Float32Array.of(value),
  ])
  return Object.fromEntries(scalars)
}

export function lossesFrom(terms: Record<string, Float32Array>): Losses {
  return Object.fromEntries(Object.entries(terms).map(([name, [value]]) => [name, value]))
}
