// What each epoch gave, and what follows from that: the best epoch, and whether to stop.

import {stringify} from 'csv-stringify/sync'
import {z} from 'zod'
import {sum} from '../../base/statistics.js'
import type {Settings} from './settings.js'

export const epochSchema = z.object({
  /** 0 is the starting model, which has no losses. */
  epoch: z.int(),
  seconds: z.number(),
  images: z.int(),
  learningRate: z.number(),
  losses: z.record(z.string(), z.number()),
  validation: z
    .object({
      map50: z.number(),
      map: z.number(),
      precision: z.number(),
      recall: z.number(),
      threshold: z.number(),
      thresholds: z.record(z.string(), z.number()).optional(),
      classes: z.record(z.string(), z.object({ap50: z.number(), boxes: z.int()})).optional(),
    })
    .optional(),
})

export type Epoch = z.infer<typeof epochSchema>

export function totalLoss({losses}: Pick<Epoch, 'losses'>): number {
  return sum(Object.values(losses))
}

/** YOLOv5's measure of a checkpoint. */
const fitness = ({validation}: Epoch) => (validation ? 0.1 * validation.map50 + 0.9 * validation.map : -1)

/** Among equals, the latest. */
function fittest(history: Epoch[]): Epoch | undefined {
  return history.toSorted((a, b) => fitness(a) - fitness(b)).findLast(({validation}) => validation)
}

export const trainedEpochs = (history: Epoch[]) => history.filter(({epoch}) => epoch > 0)

/**
 * The fittest, which may be the starting model. But the last epoch of a finished run has learnt most, so it gives way
 * only to one that is better by more than one box on val could explain.
 */
export function bestEpoch(run: {
  history: Epoch[]
  finished: boolean
  settings: Pick<Settings, 'start'>
}): Epoch | undefined {
  const best = fittest(run.settings.start?.canKeep ? run.history : trainedEpochs(run.history))
  const last = run.history.at(-1)
  const boxes = sum(Object.values(last?.validation?.classes ?? {}).map((each) => each.boxes))
  return run.finished && best && last && boxes > 0 && fitness(best) - fitness(last) < 1 / boxes ? last : best
}

export function isOutOfPatience(history: Epoch[], patience?: number): boolean {
  const [best, last] = [fittest(trainedEpochs(history)), history.at(-1)]
  return Boolean(patience && best && last?.validation && last.epoch - best.epoch >= patience)
}

export function historyCsv(history: Epoch[]): string {
  const rows = history.map(({losses, validation, ...counts}) => {
    const {map50, map, precision, recall} = validation ?? {}
    return {
      ...counts,
      loss: counts.epoch > 0 ? totalLoss({losses}) : undefined,
      ...losses,
      map50,
      map,
      precision,
      recall,
    }
  })
  const number = (value: number) => String(Number.isInteger(value) ? value : Number(value.toPrecision(5)))
  return stringify(rows, {header: true, columns: Object.keys(rows[rows.length - 1]), cast: {number}})
}
