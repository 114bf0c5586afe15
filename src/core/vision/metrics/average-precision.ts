// COCO's average precision: the best precision at or beyond each of 101 levels of recall, averaged.

import {mean} from '../../base/statistics.js'
import {IOU_LEVELS} from './match.js'
import type {Ranked, Ranking} from './ranking.js'

/** As NumPy's `linspace` gives them: 0.07 is a hair above 7/100, and pycocotools' figures depend on it. */
export const RECALL_LEVELS = Array.from({length: 101}, (_, level) => level * 0.01)

/** How many times each photo counts. Without them, each counts once. */
export type PhotoWeights = Int32Array

/** For each IoU level, the precision at each level of recall. Undefined for a class with nothing to find. */
export type PrecisionCurves = number[][] | undefined

export interface AveragePrecision {
  ap50: number
  ap75: number
  ap: number
}

/** The ranks that are not false alarms at an IoU level: a hit as it is, and an excused one with its bits flipped. */
function notableRanks(ranked: Ranked[], level: number): Int32Array {
  const ranks: number[] = []
  for (let rank = 0; rank < ranked.length; rank++) {
    if ((ranked[rank].hit >> level) & 1) ranks.push(rank)
    else if ((ranked[rank].excused >> level) & 1) ranks.push(~rank)
  }
  return new Int32Array(ranks)
}

/** Fills `totals[n]` with the weight of the first n photos of the list. */
function accumulate(totals: Int32Array, photos: Int32Array, weights?: PhotoWeights): void {
  for (let at = 0; at < photos.length; at++) totals[at + 1] = totals[at] + (weights ? weights[photos[at]] : 1)
}

function precisionCurve(notable: Int32Array, weightBefore: Int32Array, targets: number): number[] {
  const curve = RECALL_LEVELS.slice().fill(0)
  let found = 0
  let excused = 0
  let reached = 0
  for (let index = 0; index < notable.length; index++) {
    const rank = notable[index]
    if (rank < 0) {
      excused += weightBefore[~rank + 1] - weightBefore[~rank]
      continue
    }
    found += weightBefore[rank + 1] - weightBefore[rank]
    while (reached < 100 && found / targets >= RECALL_LEVELS[reached + 1]) reached++
    const precision = found / (weightBefore[rank + 1] - excused)
    if (precision > curve[reached]) curve[reached] = precision
  }
  for (let level = reached; level > 0; level--) if (curve[level] > curve[level - 1]) curve[level - 1] = curve[level]
  return curve
}

/**
 * Prepares a ranking to be scored many times, as the bootstrap does. Most predictions are false alarms, so their
 * weights are summed once, and each IoU level visits only the others.
 */
export function curveTracer({ranked, targets}: Ranking): (weights?: PhotoWeights) => PrecisionCurves {
  const photos = new Int32Array(ranked.map(({photo}) => photo))
  const notableByLevel = IOU_LEVELS.map((_, level) => notableRanks(ranked, level))
  const weightBefore = new Int32Array(ranked.length + 1)
  return (weights) => {
    const total = weights ? targets.reduce((count, photo) => count + weights[photo], 0) : targets.length
    if (total === 0) return undefined
    accumulate(weightBefore, photos, weights)
    return notableByLevel.map((notable) => precisionCurve(notable, weightBefore, total))
  }
}

/** The mean over those classes that have something to find; undefined if none has. */
export function averagePrecision(classes: PrecisionCurves[]): AveragePrecision | undefined {
  const present = classes.filter((curves) => curves !== undefined)
  if (present.length === 0) return undefined
  const byLevel = IOU_LEVELS.map((_, level) => mean(present.map((curves) => mean(curves[level]))))
  return {ap50: byLevel[0], ap75: byLevel[5], ap: mean(byLevel)}
}

export function meanAveragePrecision(rankings: Ranking[]): AveragePrecision | undefined {
  return averagePrecision(rankings.map((ranking) => curveTracer(ranking)()))
}
