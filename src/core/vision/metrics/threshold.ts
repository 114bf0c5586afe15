// Precision, recall and F1 at IoU 0.5, over the boxes of all the given classes together.
import {DEFAULT_THRESHOLD} from '../../base/documents/model.js'
import {type Thresholds, thresholdOf} from '../../base/documents/thresholds.js'
import {sum} from '../../base/statistics.js'
import {LOWEST_SCORE} from './photo.js'
import type {Ranking} from './ranking.js'

export interface Tally {
  /** Predictions that found a target. */
  found: number
  predicted: number
  targets: number
}

/** A rate with nothing to divide by is 0. */
export function ratesOf({found, predicted, targets}: Tally) {
  return {
    precision: found && found / predicted,
    recall: found && found / targets,
    f1: found && (2 * found) / (predicted + targets),
  }
}

export function tallyAt(rankings: Ranking[], thresholds: Thresholds | number): Tally {
  const tally = {found: 0, predicted: 0, targets: sum(rankings.map(({targets}) => targets.length))}
  for (const {name, ranked} of rankings) {
    const threshold = thresholdOf(thresholds, name)
    for (const {score, hit, excused} of ranked) {
      if (score < threshold) break
      tally.found += hit & 1
      tally.predicted += 1 - (excused & 1)
    }
  }
  return tally
}

/** A short decimal near the middle of the gap between two scores, where it is furthest from changing sides. */
function between(lower: number, upper: number): number {
  const middle = (lower + upper) / 2
  const roundings = [2, 3, 4, 5, 6].map((digits) => Number(middle.toPrecision(digits)))
  return roundings.find((value) => value > lower && value <= upper) ?? upper
}

/** Every threshold that makes a difference, from the highest down, with the tally there. */
export function cutsOf(rankings: Ranking[]): (Tally & {threshold: number})[] {
  const ranked = rankings.flatMap((ranking) => ranking.ranked).sort((a, b) => b.score - a.score)
  const tally = tallyAt(rankings, Number.POSITIVE_INFINITY)
  const cuts: ReturnType<typeof cutsOf> = []
  ranked.forEach(({score, hit, excused}, rank) => {
    tally.found += hit & 1
    tally.predicted += 1 - (excused & 1)
    // No threshold can part equal scores, and one just below a false alarm is never the best.
    const next = ranked[rank + 1]?.score
    if (next === score || tally.found === (cuts.at(-1)?.found ?? 0)) return
    cuts.push({...tally, threshold: between(next ?? LOWEST_SCORE, score)})
  })
  return cuts
}

/** The threshold with the best F1, or the default if no threshold finds anything. */
export function bestThreshold(rankings: Ranking[]): number {
  return cutsOf(rankings).sort((a, b) => ratesOf(b).f1 - ratesOf(a).f1)[0]?.threshold ?? DEFAULT_THRESHOLD
}
