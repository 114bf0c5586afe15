// What a training says about itself while it runs.
import {type Epoch, totalLoss} from './history.js'
import type {Run} from './run.js'
import type {Position} from './schedule.js'
import type {Losses} from './steps.js'

export function meanLosses(microBatches: Losses[]): Losses {
  const mean = (name: string) => microBatches.reduce((sum, losses) => sum + losses[name], 0) / microBatches.length
  return Object.fromEntries(Object.keys(microBatches[0]).map((name) => [name, mean(name)]))
}

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.round(seconds)} s`
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`
}

export function describeProgress(
  {settings, history}: Run,
  epoch: number,
  losses: Losses[],
  {seconds}: Position,
  progress: number,
): string {
  const map50 = history.findLast(({validation}) => validation)?.validation?.map50
  return [
    `epoch ${epoch}${settings.epochs ? `/${settings.epochs}` : ''}`,
    `loss ${totalLoss({losses: meanLosses(losses)}).toPrecision(3)}`,
    ...(map50 === undefined ? [] : [`mAP50 ${map50.toFixed(3)}`]),
    `${duration((seconds * (1 - progress)) / progress)} left`,
  ].join(', ')
}

export function describeEpoch({epoch, seconds, losses, validation}: Epoch, isBest: boolean): string {
  const scores = `val mAP50 ${validation?.map50.toFixed(3)}, mAP50:95 ${validation?.map.toFixed(3)}`
  return `Epoch ${epoch}, ${duration(seconds)}: loss ${totalLoss({losses}).toPrecision(3)}, ${scores}${isBest ? ' (best)' : ''}`
}

const LEARNT_NOTHING = 0.05
const FEW_UPDATES = 300

/** Why a finished run learnt nothing, if it did. */
export function diagnose({settings, position}: Run, map50: number, medianBoxSide: number): string | undefined {
  if (map50 >= LEARNT_NOTHING) return undefined
  const reason =
    position.updates < FEW_UPDATES
      ? `It made only ${position.updates} updates: give it more --epochs or --minutes, or a smaller --size.`
      : medianBoxSide < 8
        ? `At --size ${settings.size} most boxes are under 8 px wide: choose a larger --size.`
        : 'The labels may not match the photos: look at them with `strawberry dataset --draw DIR`.'
  return `the model has learnt next to nothing (val mAP50 ${map50.toFixed(3)}). ${reason}`
}
