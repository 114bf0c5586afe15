// Every figure of an evaluation, from photos whose labels and predictions are already side by side.
import type {Evaluation} from '../../base/documents/evaluation.js'
import {isLabelledFor} from '../../base/documents/manifest.js'
import type {Thresholds} from '../../base/documents/thresholds.js'
import {mean, quantile, sum} from '../../base/statistics.js'
import {averagePrecision, curveTracer, meanAveragePrecision} from '../../vision/metrics/average-precision.js'
import {RESAMPLED_METRICS, type ResampledMetric, resample, unitsOf} from '../../vision/metrics/bootstrap.js'
import {confusionMatrix, outcomesOf, tallyOf} from '../../vision/metrics/outcomes.js'
import type {ScoredPhoto} from '../../vision/metrics/photo.js'
import {type Ranking, rankByClass} from '../../vision/metrics/ranking.js'
import {measureOutlines, measurePoints} from '../../vision/metrics/shapes.js'
import {ratesOf, type Tally, tallyAt} from '../../vision/metrics/threshold.js'
import {hashOfUnits} from './fingerprint.js'

const SIZES = [
  {name: 'small', areas: [0, 32 ** 2]},
  {name: 'medium', areas: [32 ** 2, 96 ** 2]},
  {name: 'large', areas: [96 ** 2, Number.POSITIVE_INFINITY]},
] as const

/** With fewer photos or groups, the draws say little about other photos. */
const FEWEST_UNITS = 5

export interface MeasureOptions {
  classes: string[]
  thresholds: Thresholds
  /** False when low scores were cut off, which would make AP look worse than it is. */
  withAp: boolean
}

export function measure(photos: ScoredPhoto[], {classes, thresholds, withAp}: MeasureOptions) {
  const shown = (ap?: number) => (withAp ? (ap ?? null) : null)
  const rankings = rankByClass(photos, classes)
  const curves = rankings.map((ranking) => curveTracer(ranking)())
  const overall = averagePrecision(curves)
  const outcomes = photos.map((photo) => outcomesOf(photo, thresholds))

  const describeClass = (name: string, index: number) => {
    const tally = tallyAt([rankings[index]], thresholds)
    const {precision, recall} = ratesOf(tally)
    const {ap50, ap75, ap} = averagePrecision([curves[index]]) ?? {}
    const labelled = outcomes.filter((_, photo) => isLabelledFor(photos[photo].image, name))
    const errors = labelled.map((each) => tallyOf(each, name)).map((each) => Math.abs(each.predicted - each.targets))
    const counting = {
      predicted: tally.predicted,
      bias: tally.targets ? (tally.predicted - tally.targets) / tally.targets : null,
      meanAbsoluteError: mean(errors) || 0,
    }
    return {
      name,
      boxes: tally.targets,
      ap50: shown(ap50),
      ap75: shown(ap75),
      ap: shown(ap),
      precision,
      recall,
      curve: withAp ? curves[index]?.[0].map((precision) => Number(precision.toFixed(4))) : undefined,
      counting,
    }
  }

  const describeSize = ({name, areas}: (typeof SIZES)[number]) => {
    const within = rankByClass(photos, classes, areas)
    const {ap50, ap} = meanAveragePrecision(within) ?? {}
    return {name, boxes: sum(within.map(({targets}) => targets.length)), map50: shown(ap50), map: shown(ap)}
  }

  const outlines = measureOutlines(photos, classes, thresholds)
  const tallies = outcomes.map((each) => tallyOf(each))
  return {
    map50: shown(overall?.ap50),
    map75: shown(overall?.ap75),
    map: shown(overall?.ap),
    ...ratesOf(tallyAt(rankings, thresholds)),
    ...thresholds,
    classes: classes.map(describeClass),
    sizes: SIZES.map(describeSize),
    outlines: outlines && {...outlines, ...(!withAp && {map50: null, map75: null, map: null})},
    points: measurePoints(photos, thresholds),
    confusion: confusionMatrix(outcomes.flat(), classes),
    ...(overall && uncertainty(photos, rankings, tallies, withAp)),
  }
}

function uncertainty(photos: ScoredPhoto[], rankings: Ranking[], tallies: Tally[], withAp: boolean) {
  const images = photos.map(({image}) => image)
  const units = unitsOf(images)
  if (units.length < FEWEST_UNITS) return undefined
  const draws = resample(rankings, tallies, units)
  const short = (value: number) => Number(value.toFixed(5))
  const valuesOf = (metric: ResampledMetric) => draws.map((draw) => short(draw[metric]))
  const byClass = rankings.flatMap(({name, targets}, index) => {
    const apOf = (metric: 'ap50' | 'ap') => draws.map(({classes: {[index]: own}}) => (own ? short(own[metric]) : null))
    return withAp && targets.length > 0 ? {name, ap50: apOf('ap50'), ap: apOf('ap')} : []
  })
  const intervals = RESAMPLED_METRICS.map((metric) => [
    metric,
    withAp || !metric.startsWith('map') ? [0.025, 0.975].map((share) => quantile(valuesOf(metric), share)) : null,
  ])
  const bootstrap: Evaluation['bootstrap'] = {
    unit: units.length < photos.length ? 'group' : 'photo',
    units: units.length,
    pairing: hashOfUnits(images, units),
    map50: withAp ? valuesOf('map50') : [],
    map: withAp ? valuesOf('map') : [],
    classes: byClass.length > 1 ? byClass : undefined,
  }
  return {intervals: Object.fromEntries(intervals) as Evaluation['intervals'], bootstrap}
}
