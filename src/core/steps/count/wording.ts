// Estimates in words, for the terminal and the page.
import type {Counts, Estimates} from '../../base/documents/counts.js'

/** Two or three digits, or the whole number: more would claim a precision that no estimate has. */
export const figure = (value: number) =>
  value.toLocaleString('en', value >= 100 ? {maximumFractionDigits: 0} : {maximumSignificantDigits: value < 1 ? 2 : 3})

/** Fruit is counted whole. */
export function estimateText({value, low, high, known}: Estimates[string], isCount: boolean) {
  const text = (value: number) => figure(isCount ? Math.round(value) : value)
  return {value: text(value), interval: known ? 'known' : `${text(low)} to ${text(high)}`}
}

export function describeCalibration(facts: NonNullable<Counts['calibration']>[number]): string {
  const {column, classes, bySize, slope, intercept, known, error} = facts
  const digits = (value: number) => Math.abs(value).toLocaleString('en', {maximumSignificantDigits: 3})
  const offset = intercept ? ` ${intercept < 0 ? '−' : '+'} ${digits(intercept)}` : ''
  const line = `${slope < 0 ? '−' : ''}${digits(slope)} × the count of ${classes.join(' and ')}${bySize ? ' by size' : ''}${offset}`
  return `${column} = ${line}. Each of the ${known} known rows, estimated from the others, is off by ${Math.round(100 * error)}% on average.`
}
