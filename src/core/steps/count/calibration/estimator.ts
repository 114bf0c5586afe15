// From camera counts x to true figures y, given both for a few rows: the ratio and regression estimators of survey
// sampling, with prediction intervals. Each predicts by a weighted sum of the known figures, ŷ = Σ wᵢ yᵢ, so if a row
// scatters with variance σ² v(x), the error in the sum of some unknown rows has variance σ² (Σ v(x) + Σ wᵢ² v(xᵢ)).
import {correlation, mean, sum} from '../../../base/statistics.js'
import {criticalValue} from '../../../base/student.js'

export interface Pair {
  x: number
  y: number
}

export interface Estimator {
  kind: 'ratio' | 'regression'
  slope: number
  intercept: number
  correlation: number
  /** What each known row is estimated to be from the others. */
  leftOut: number[]
  /** The summed error of those estimates, as a share of the known figures' sum. */
  error: number
  /** The summed figure of unknown rows with these counts, and its 95% interval. */
  predict(counts: number[]): {value: number; low: number; high: number}
}

/**
 * Full rows scatter more. But a low count is often a leafy row rather than a bare one, so the scatter does not fall to
 * zero with the count: its deviation grows as x plus this share of the mean count (bench/counting/coverage.js).
 */
const SCATTER_AT_ZERO = 0.5

/** Fewer rows say too little about a second parameter. */
const LEAST_FOR_REGRESSION = 10

/** The weight of a known row that counted `x`, in the estimate of `rows` rows that counted `total`. */
type Weight = (x: number, rows: number, total: number) => number

const WEIGHTS: Record<Estimator['kind'], (xs: number[]) => Weight> = {
  ratio(xs) {
    const known = sum(xs)
    return (_x, _rows, total) => total / known
  },
  regression(xs) {
    const centre = mean(xs)
    const spread = sum(xs.map((x) => (x - centre) ** 2))
    return (x, rows, total) => rows / xs.length + ((total - rows * centre) * (x - centre)) / spread
  },
}

function fit(kind: Estimator['kind'], pairs: Pair[]): Estimator & {hasIntercept: boolean} {
  const [xs, ys] = [pairs.map(({x}) => x), pairs.map(({y}) => y)]
  const weight = WEIGHTS[kind](xs)
  const floor = SCATTER_AT_ZERO * mean(xs)
  const scatter = (x: number) => (x + floor) ** 2
  const lineAt = (rows: number, total: number) => pairs.reduce((all, {x, y}) => all + weight(x, rows, total) * y, 0)
  const fitScatter = (rows: number, total: number) =>
    xs.reduce((all, x) => all + weight(x, rows, total) ** 2 * scatter(x), 0)
  const [intercept, slope] = [lineAt(1, 0), lineAt(0, 1)]

  const residuals = pairs.map(({x, y}) => {
    const [residual, leverage] = [y - intercept - slope * x, weight(x, 1, x)]
    const variance = scatter(x) * (1 - 2 * leverage) + fitScatter(1, x)
    return {standardised: residual ** 2 / variance, leftOut: Math.max(0, y - residual / (1 - leverage))}
  })
  const variance = mean(residuals.map(({standardised}) => standardised))
  const t = criticalValue(pairs.length - (kind === 'ratio' ? 1 : 2))
  const leftOut = residuals.map(({leftOut}) => leftOut)
  return {
    ...{kind, slope, intercept, leftOut},
    correlation: correlation(xs, ys),
    error: sum(leftOut.map((value, index) => Math.abs(value - ys[index]))) / sum(ys),
    hasIntercept: Math.abs(intercept) > t * Math.sqrt(variance * fitScatter(1, 0)),
    predict(counts) {
      const [rows, total] = [counts.length, sum(counts)]
      // The jackknife takes over where the rows scatter otherwise than assumed.
      const jackknife = sum(pairs.map(({x, y}, index) => (weight(x, rows, total) * (y - leftOut[index])) ** 2))
      const ofFit = Math.max(variance * fitScatter(rows, total), jackknife)
      const value = sum(counts.map((x) => Math.max(0, intercept + slope * x)))
      const margin = t * Math.sqrt(variance * sum(counts.map(scatter)) + ofFit)
      // More can be hidden than can be seen twice, so the interval leans upwards, about as one on the cube root would.
      const lean = margin && margin ** 2 / (3 * (value + margin))
      return {value, low: Math.max(0, value - margin + lean), high: value + margin + lean}
    },
  }
}

/** The ratio, unless the figures clearly lie on a line that misses the origin. */
export function fitEstimator(pairs: Pair[]): Estimator {
  const ratio = fit('ratio', pairs)
  if (pairs.length < LEAST_FOR_REGRESSION) return ratio
  const regression = fit('regression', pairs)
  return regression.hasIntercept && regression.error < ratio.error ? regression : ratio
}
