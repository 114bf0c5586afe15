// How much a score would change with other photos of the same kind: the photos are redrawn, with replacement.
import {basename} from 'node:path'
import type {ImageEntry} from '../../base/documents/manifest.js'
import {grouped} from '../../base/grouped.js'
import {seededRandom} from '../../base/random.js'
import {type AveragePrecision, averagePrecision, curveTracer} from './average-precision.js'
import type {Ranking} from './ranking.js'
import {ratesOf, type Tally} from './threshold.js'

export const RESAMPLED_METRICS = ['map50', 'map75', 'map', 'precision', 'recall', 'f1'] as const
export type ResampledMetric = (typeof RESAMPLED_METRICS)[number]

/** `classes` has nothing for a class without a box in this draw. */
export type Draw = Record<ResampledMetric, number> & {classes: (AveragePrecision | undefined)[]}

/** Photos of one group are nearly the same photo, so they are drawn together. */
export function unitsOf(images: ImageEntry[]): number[][] {
  // By file name, so that the units keep their order wherever the photos are kept and however they are listed.
  const sorted = images
    .map(({path, frame, group}, photo) => ({photo, group, key: `${basename(path)}\0${frame}\0${path}`.normalize()}))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
  return [...grouped(sorted, ({group, photo}) => group ?? photo).values()].map((unit) => unit.map(({photo}) => photo))
}

/** Large sets have narrow intervals, whose ends need fewer draws. */
function drawCount(rankings: Ranking[]): number {
  return rankings.flatMap(({targets}) => targets).length > 2000 ? 200 : 1000
}

/**
 * Each metric in each draw. The draws depend on the labels alone, so two models' values pair up by position.
 * `tallies` has one entry for each photo.
 */
export function resample(rankings: Ranking[], tallies: Tally[], units: number[][]): Draw[] {
  const random = seededRandom('bootstrap')
  const tracers = rankings.map(curveTracer)
  const weights = new Int32Array(tallies.length)
  return Array.from({length: drawCount(rankings)}).flatMap(() => {
    weights.fill(0)
    const total = {found: 0, predicted: 0, targets: 0}
    for (const _ of units) {
      for (const photo of units[random.index(units.length)]) {
        weights[photo]++
        total.found += tallies[photo].found
        total.predicted += tallies[photo].predicted
        total.targets += tallies[photo].targets
      }
    }
    const curves = tracers.map((trace) => trace(weights))
    const mean = averagePrecision(curves)
    const classes = curves.map((each) => averagePrecision([each]))
    return mean ? {map50: mean.ap50, map75: mean.ap75, map: mean.ap, ...ratesOf(total), classes} : []
  })
}
