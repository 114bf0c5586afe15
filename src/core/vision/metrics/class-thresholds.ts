// A threshold for each class of a trained model, from its results on val and the thresholds that it inherited.
import {DEFAULT_THRESHOLD} from '../../base/documents/model.js'
import type {Thresholds} from '../../base/documents/thresholds.js'
import {sum} from '../../base/statistics.js'
import type {Ranking} from './ranking.js'
import {bestThreshold, cutsOf, ratesOf} from './threshold.js'

/** How many boxes on val a prior is worth. An inherited threshold was fitted on many more, and the default on none. */
const PRIOR_BOXES = {inherited: 40, default: 4}
/** F1 is flat near its peak, where the count still changes fast. */
const NEAR_BEST_F1 = 0.95

/** Of the thresholds that give nearly the best F1, the one whose count is nearest the truth. */
function countingThreshold(ranking: Ranking): number | undefined {
  const cuts = cutsOf([ranking]).map((cut) => ({
    ...cut,
    f1: ratesOf(cut).f1,
    error: Math.abs(cut.predicted - cut.targets),
  }))
  const best = cuts.reduce((most, {f1}) => Math.max(most, f1), 0)
  const good = cuts.filter(({f1}) => f1 > 0 && f1 >= NEAR_BEST_F1 * best)
  return good.sort((a, b) => a.error - b.error || b.f1 - a.f1)[0]?.threshold
}

/** A weighted geometric mean, so that a few boxes cannot move a threshold far. */
function shrunk(fitted: number, boxes: number, prior: number, priorBoxes: number): number {
  const weight = boxes / (boxes + priorBoxes)
  return Number((fitted ** weight * prior ** (1 - weight)).toPrecision(3))
}

export function fitThresholds(rankings: Ranking[], inherited: Partial<Thresholds> = {}): Required<Thresholds> {
  const pooled = bestThreshold(rankings)
  const allBoxes = sum(rankings.map(({targets}) => targets.length))
  const priors = new Map(Object.entries(inherited.thresholds ?? {}))
  const own = rankings.map((ranking) => {
    const [fitted, prior, boxes] = [countingThreshold(ranking), priors.get(ranking.name), ranking.targets.length]
    if (fitted === undefined) return [ranking.name, prior ?? pooled]
    return [
      ranking.name,
      shrunk(fitted, boxes, prior ?? DEFAULT_THRESHOLD, prior ? PRIOR_BOXES.inherited : PRIOR_BOXES.default),
    ]
  })
  return {
    threshold: inherited.threshold ? shrunk(pooled, allBoxes, inherited.threshold, PRIOR_BOXES.inherited) : pooled,
    thresholds: Object.fromEntries([...priors, ...own]),
  }
}
