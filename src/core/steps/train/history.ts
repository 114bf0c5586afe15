// What each epoch gave, and what follows from that: the best epoch, and whether to stop.

import {stringify} from 'csv-stringify/sync'
import {z} from 'zod'
import {sum} from '../../base/statistics.js'

export const epochSchema = z.object({
  epoch: z.int(),
  seconds: z.number(),
  images: z.int(),
  learningRate: z.number(),
  losses: z.record(z.string(), z.number()),
  validation: z
    .object({map50: z.number(), map: z.number(), precision: z.number(), recall: z.number(), threshold: z.number()})
    .optional(),
})

export type Epoch = z.infer<typeof epochSchema>

export function totalLoss({losses}: Pick<Epoch, 'losses'>): number {
  return sum(Object.values(losses))
}

/** YOLOv5's measure of a checkpoint. */
const fitness = ({validation}: Epoch) => (validation ? 0.1 * validation.map50 + 0.9 * validation.map : -1)

/** Among equals, the latest. */
export function bestEpoch(history: Epoch[]): Epoch | undefined {
  return history.toSorted((a, b) => fitness(a) - fitness(b)).findLast(({validation}) => validation)
}

export function isOutOfPatience(history: Epoch[], patience?: number): boolean {
  const [best, last] = [bestEpoch(history), history.at(-1)]
  return Boolean(patience && best && last?.validation && last.epoch - best.epoch >= patience)
}

export function historyCsv(history: Epoch[]): string {
  const rows = history.map(({losses, validation, ...counts}) => {
    const {map50, map, precision, recall} = validation ?? {}
    return {...counts, loss: totalLoss({losses}), ...losses, map50, map, precision, recall}
  })
  const number = (value: number) => String(Number.isInteger(value) ? value : Number(value.toPrecision(5)))
  return stringify(rows, {header: true, cast: {number}})
}
