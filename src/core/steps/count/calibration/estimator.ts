// From camera counts x to true figures y, given both for a few rows: the ratio and regression estimators of survey
// sampling, with prediction intervals. Each predicts by a weighted sum of the known figures, ŷ = Σ wᵢ yᵢ, so the
// error in the sum of some unknown rows is their own scatter less the same weighted sum of the known rows' scatter.
import {grouped} from '../../../base/grouped.js'
import {correlation, mean, sum, variance} from '../../../base/statistics.js'
import {criticalValue} from '../../../base/student.js'

export interface Count {
  x: number
  /** Rows of one plot on several dates err alike, as its foliage stays. */
  plot: unknown
}

export interface Pair extends Count {
  y: number
}

interface Interval {
  value: number
  low: number
  high: number
}

export interface Estimator {
  kind: 'ratio' | 'regression'
  slope: number
  intercept: number
  correlation: number
  /** Whether the figures follow the counts well enough to be estimated from them. */
  follows: boolean
  /** What each known row is estimated to be from the others. */
  leftOut: number[]
  /** The summed error of those estimates, as a share of the known figures' sum. */
  error: number
  /** The summed figure of unknown rows with these counts, and its 95% interval. */
  predict(unknown: Count[]): Interval
}

/**
 * Full rows scatter more. But a low count is often a leafy row rather than a bare one, so the scatter does not fall to
 * zero with the count: its deviation grows as x plus this share of the mean count (bench/counting/coverage.js).
 */
const SCATTER_AT_ZERO = 0.5

/** Fewer plots say too little about a second parameter. */
const LEAST_FOR_REGRESSION = 10

/** Unless so many plots are known on several dates, foliage is taken to cause this share of a row's variance. */
const LEAST_PLOTS = 3
const ASSUMED_CORRELATION = 0.7

/** Below this, counts explain less than a quarter of the figures' variance. */
const LEAST_CORRELATION = 0.5
/** Rows that are all alike show no correlation, yet their ratio may be steady to within this share. */
const STEADY = 0.15

const plotsIn = (pairs: Pair[]) => new Set(pairs.map(({plot}) => plot)).size
const sumOfSquares = (values: number[]) => sum(values.map((value) => value ** 2))
const meanSquare = (values: number[]) => sumOfSquares(values) / values.length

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

/** The correlation between the errors of one plot's rows, from the known rows' standardised residuals. */
function correlationWithinPlots(pairs: Pair[], residuals: number[]): number {
  const plots = [...grouped(pairs.keys(), (index) => pairs[index].plot).values()]
  const repeated = plots.filter(({length}) => length > 1).map((plot) => plot.map((index) => residuals[index]))
  if (repeated.length < LEAST_PLOTS) return ASSUMED_CORRELATION
  const within = sum(repeated.map((plot) => variance(plot) * (plot.length - 1))) / (pairs.length - plots.length)
  // The fit takes up one plot's worth of the variance between plots.
  const between = (Math.max(0, meanSquare(residuals) - within) * plots.length) / (plots.length - 1)
  return between && between / (between + within)
}

function fit(kind: Estimator['kind'], pairs: Pair[]): Estimator & {hasIntercept: boolean} {
  const [xs, ys] = [pairs.map(({x}) => x), pairs.map(({y}) => y)]
  const weight = WEIGHTS[kind](xs)
  const lineAt = (rows: number, total: number) => sum(pairs.map(({x, y}) => weight(x, rows, total) * y))
  const [intercept, slope] = [lineAt(1, 0), lineAt(0, 1)]
  const floor = SCATTER_AT_ZERO * mean(xs)
  const scatter = (x: number) => x + floor

  const residuals = pairs.map(({x, y}) => y - intercept - slope * x)
  const leftOut = pairs.map(({x, y}, index) => Math.max(0, y - residuals[index] / (1 - weight(x, 1, x))))
  const standardised = xs.map((x, index) => {
    const ofFit = xs.reduce((all, other) => all + (weight(other, 1, x) * scatter(other)) ** 2, 0)
    return residuals[index] / Math.sqrt(scatter(x) ** 2 * (1 - 2 * weight(x, 1, x)) + ofFit)
  })
  const rho = correlationWithinPlots(pairs, standardised)
  /** The variance of a sum of errors with these deviations. */
  function varianceOf(terms: {plot: unknown; deviation: number}[]): number {
    const ofPlots = [...grouped(terms, ({plot}) => plot).values()].map((own) =>
      sum(own.map(({deviation}) => deviation)),
    )
    return (1 - rho) * sumOfSquares(terms.map(({deviation}) => deviation)) + rho * sumOfSquares(ofPlots)
  }
  // Kish's effective number of rows: a plot that is known on several dates tells less than as many plots would.
  const effective = Math.max(2, pairs.length ** 2 / varianceOf(pairs.map(({plot}) => ({plot, deviation: 1}))))
  const sigma = Math.sqrt((meanSquare(standardised) * (1 - 1 / pairs.length)) / (1 - 1 / effective))
  // Where there is a choice of estimator, the intercept and the choice each cost a degree of freedom.
  const spent = plotsIn(pairs) < LEAST_FOR_REGRESSION ? 1 : 3
  const t = criticalValue(Math.max(1, plotsIn(pairs) - spent))
  const fitTerms = (rows: number, total: number) =>
    pairs.map(({x, plot}) => ({plot, deviation: -weight(x, rows, total) * sigma * scatter(x)}))

  function predict(unknown: Count[]): Interval {
    const [rows, total] = [unknown.length, sum(unknown.map(({x}) => x))]
    const ofFit = fitTerms(rows, total)
    const modelled = varianceOf([...ofFit, ...unknown.map(({x, plot}) => ({plot, deviation: sigma * scatter(x)}))])
    // The jackknife adds what it finds beyond that, where the rows scatter otherwise than assumed.
    const jackknife = varianceOf(
      pairs.map(({x, y, plot}, index) => ({plot, deviation: weight(x, rows, total) * (y - leftOut[index])})),
    )
    const margin = t * Math.sqrt(modelled + Math.max(0, jackknife - varianceOf(ofFit)))
    const value = sum(unknown.map(({x}) => Math.max(0, intercept + slope * x)))
    // More can be hidden than can be seen twice, so the interval leans upwards, about as one on the cube root would.
    const lean = margin && margin ** 2 / (3 * (value + margin))
    return {value, low: Math.max(0, value - margin + lean), high: value + margin + lean}
  }
  const error = sum(leftOut.map((value, index) => Math.abs(value - ys[index]))) / sum(ys)
  const r = correlation(xs, ys)
  return {
    ...{kind, slope, intercept, leftOut, error, predict},
    correlation: r,
    follows: r >= LEAST_CORRELATION || (error < STEADY && slope > 0),
    hasIntercept: Math.abs(intercept) > t * Math.sqrt(varianceOf(fitTerms(1, 0))),
  }
}

/** The ratio, unless the figures clearly lie on a line that misses the origin. */
export function fitEstimator(pairs: Pair[]): Estimator {
  const ratio = fit('ratio', pairs)
  if (plotsIn(pairs) < LEAST_FOR_REGRESSION) return ratio
  const regression = fit('regression', pairs)
  return regression.hasIntercept && regression.error < ratio.error ? regression : ratio
}
