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
  {seconds, setup = 0}: Position,
  progress: number,
): string {
  const map50 = history.findLast(({validation}) => validation)?.validation?.map50
  return [
    `epoch ${epoch}${settings.epochs ? `/${settings.epochs}` : ''}`,
    `loss ${totalLoss({losses: meanLosses(losses)}).toPrecision(3)}`,
    ...(map50 === undefined ? [] : [`mAP50 ${map50.toFixed(3)}`]),
    `${duration(((seconds - setup) * (1 - progress)) / progress)} left`,
  ].join(', ')
}

export function describeEpoch({epoch, seconds, losses, validation}: Epoch, isBest: boolean): string {
  const scores = `val mAP50 ${validation?.map50.toFixed(3)}, mAP50:95 ${validation?.map.toFixed(3)}`
  if (epoch === 0) return `Before training: ${scores}`
  return `Epoch ${epoch}, ${duration(seconds)}: loss ${totalLoss({losses}).toPrecision(3)}, ${scores}${isBest ? ' (best)' : ''}`
}
