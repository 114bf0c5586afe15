export function sum(values: ArrayLike<number>): number {
  let total = 0
  for (let index = 0; index < values.length; index++) total += values[index]
  return total
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length
}

/** The unbiased estimate from a sample. */
export function variance(values: readonly number[]): number {
  const centre = mean(values)
  return sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1)
}

/** Pearson's r, or 0 if either side does not vary. */
export function correlation(xs: readonly number[], ys: readonly number[]): number {
  const [x, y] = [mean(xs), mean(ys)]
  const covariance = sum(xs.map((_, index) => (xs[index] - x) * (ys[index] - y))) / (xs.length - 1)
  const scale = Math.sqrt(variance(xs) * variance(ys))
  return scale > 0 ? covariance / scale : 0
}

/** The value below which `share` of the values lie. */
export function quantile(values: readonly number[], share: number): number {
  return Float64Array.from(values).sort()[Math.round(share * (values.length - 1))]
}

/** The lowest value that has half of the weight at or below it. */
export function weightedMedian(items: readonly {value: number; weight: number}[]): number | undefined {
  let half = sum(items.map(({weight}) => weight)) / 2
  for (const {value, weight} of items.toSorted((a, b) => a.value - b.value)) {
    half -= weight
    if (half <= 0) return value
  }
  return undefined
}
