// The rates of each step, from how far the run has come.
import type {Settings} from './settings.js'

export interface Position {
  /** Images that have been trained on. */
  images: number
  updates: number
  seconds: number
  /** The seconds before the first step, which the schedule leaves out. */
  setup?: number
}

export interface Rates {
  rate: number
  biasRate: number
  momentum: number
  /** How much of the EMA stays at this update. */
  emaDecay: number
  /** How far the norms' stored statistics move towards this step's. */
  statisticRate: number
}

const FINAL_RATE = 0.01
/** Our weights move faster than YOLOv5's, so the statistics must follow sooner. */
const NORM_MOMENTUM = {paper: 0.03, quick: 0.1}

const between = (from: number, to: number, share: number) => from + (to - from) * share

/** From 0 to 1, by epochs or by the clock, whichever is ahead. `reserve` is the time that finishing will take. */
export function progressOf(
  {epochs, minutes}: Settings,
  photos: number,
  {images, seconds, setup = 0}: Position,
  reserve = 0,
): number {
  const byEpochs = epochs ? images / (epochs * photos) : 0
  const byClock = minutes ? (seconds - setup) / Math.max(60 * minutes - reserve - setup, 1e-3) : 0
  return Math.min(1, Math.max(byEpochs, byClock))
}

/** From 0 to 1. YOLOv5 warms up for three epochs and at least 100 batches, which a short run cannot afford. */
function warmUp({recipe, batch, minutes}: Settings, photos: number, {images}: Position, progress: number): number {
  const batches = images / batch
  if (recipe.name === 'quick') return Math.min(1, Math.max((batches + 1) / 50, progress / 0.1))
  return Math.min(1, Math.max(batches / Math.max(100, (3 * photos) / batch), minutes ? progress / 0.2 : 0))
}

/** The next update's rates, and how many batches it sums. */
export function stepAt(
  settings: Settings,
  photos: number,
  position: Position,
  progress: number,
): Rates & {batches: number} {
  const {recipe, batch} = settings
  const warm = warmUp(settings, photos, position, progress)
  const rate = recipe.learningRate * between(1, FINAL_RATE, progress)
  const isSgd = recipe.optimiser === 'sgd'
  const updates = position.updates + 1
  return {
    batches: Math.max(1, Math.round(between(1, recipe.nominalBatch / batch, warm))),
    rate: rate * warm,
    biasRate: between(isSgd ? 0.1 : 0, rate, warm),
    momentum: isSgd ? between(0.8, 0.937, warm) : 0.9,
    // YOLOv5's EMA forgets at once in a run of a few thousand updates. Ours covers the last fiftieth of any run.
    emaDecay: recipe.name === 'paper' ? 0.9999 * (1 - Math.exp(-updates / 2000)) : updates / (updates + 50),
    // The first statistics replace the initial ones, and do not mix with them.
    statisticRate: Math.max(NORM_MOMENTUM[recipe.name], 1 / updates),
  }
}
