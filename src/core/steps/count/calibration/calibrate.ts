// --calibrate: estimates for every row, from the true figures of a few.
import type {Counts, Estimates} from '../../../base/documents/counts.js'
import {InputError} from '../../../base/errors.js'
import {folded} from '../../../base/files/sheet.js'
import type {Reporter} from '../../../base/reporter.js'
import {mean, sum} from '../../../base/statistics.js'
import {counted, someOf} from '../../../base/wording.js'
import {fruitClasses, ripeClasses} from '../../../vision/ripeness/classes.js'
import {isComplete, nameOf, plotOf, type Row} from '../groups.js'
import {type Estimator, fitEstimator} from './estimator.js'
import {type Column, readTable} from './table.js'

/** What a column is estimated from. */
interface Measure {
  classes: string[]
  bySize: boolean
  /** Of the rows whose files could all be read. */
  counts: Map<Row, number>
}

export interface Calibration extends Column, Measure {
  /** The rows that it was fitted on, in the order of `estimator.leftOut`. */
  known: Row[]
  estimator: Estimator
}

const LEAST_ROWS = 3
const WEIGHT =
  /(^|[^a-z])(kgs?|kilo\w*|g|gram\w*|lbs?|pounds?|oz|t|ton\w*|weight|mass|yield|pick\w*|harvest\w*)([^a-z]|$)/

/** By size, the mean fruit counts as 1, and a fruit without a diameter as the mean of its row's. */
function measureOf(rows: Row[], classes: string[], bySize: boolean): Measure[] {
  const boxes = rows.map(({items}) => items.flatMap(({fruit}) => fruit).filter(({box}) => classes.includes(box.class)))
  const volumes = boxes.map((fruit) => fruit.flatMap(({box}) => (bySize && box.diameterMm ? box.diameterMm ** 3 : [])))
  const typical = mean(volumes.flat())
  if (classes.length === 0 || (bySize && !typical)) return []
  const counts = new Map(rows.map((row, at) => [row, boxes[at].length * (mean(volumes[at]) / typical || 1)]))
  return [{classes, bySize, counts}]
}

/** What the column may follow, the likeliest first. */
function measuresFor(name: string, rows: Row[], classes: string[]): Measure[] {
  if (classes.includes(name)) return measureOf(rows, [name], false)
  const wordsOf = (text: string) =>
    ` ${folded(text)
      .replace(/[^\p{L}\d]+/gu, ' ')
      .trim()} `
  const [named] = classes.filter((each) => wordsOf(name).includes(wordsOf(each))).sort((a, b) => b.length - a.length)
  const isWeight = WEIGHT.test(folded(name))
  const [ripe, all] = [ripeClasses(classes), fruitClasses(classes)]
  const sets = named ? [[named]] : isWeight ? [ripe, all] : [all, ripe]
  return sets.flatMap((set) => [isWeight, !isWeight].flatMap((bySize) => measureOf(rows, set, bySize)))
}

function calibrateColumn(column: Column, rows: Row[], classes: string[], path: string): Calibration {
  const {name, figures} = column
  const known = rows.filter((row) => figures.has(row))
  const refuse = (fault: string, advice: string) => new InputError(`${path}: "${name}" ${fault}\n  ${advice}`)
  if (known.length < LEAST_ROWS) {
    const unread = figures.size > known.length ? ' whose files could all be read' : ''
    throw refuse(
      `has figures for ${counted(known.length, 'row')}${unread}, which is too few to tell the error`,
      `Give at least ${LEAST_ROWS}, and 10 for narrow intervals.`,
    )
  }
  const fits = measuresFor(name, rows, classes).flatMap((measure) => {
    const pairs = known.map((row) => ({
      x: measure.counts.get(row) ?? 0,
      y: figures.get(row) ?? 0,
      plot: plotOf(row) || row,
    }))
    const isUsable = pairs.filter(({x}) => x > 0).length > 1 && pairs.some(({y}) => y > 0)
    return isUsable ? {...column, ...measure, known, estimator: fitEstimator(pairs)} : []
  })
  if (fits.length === 0) {
    throw refuse(
      'cannot be scaled, as its rows hold next to no such fruit',
      'Add rows that have some, or remove the column.',
    )
  }
  // Among a few rows, another measure is often a little better by chance.
  const chosen = fits.reduce((best, fit) => (fit.estimator.error + 0.01 < best.estimator.error / 2 ? fit : best))
  const {correlation, follows} = chosen.estimator
  if (follows) return chosen
  throw refuse(
    `does not follow the counts of ${chosen.classes.join(' and ')}: their correlation over ${known.length} rows is ${correlation.toFixed(2)}`,
    'Check that each figure is on the right line, add rows with much and with little fruit, or remove the column.',
  )
}

function warnOfExtrapolation({name, counts, known, figures}: Calibration, reporter: Reporter): void {
  const most = known.reduce((most, row) => Math.max(most, counts.get(row) ?? 0), 0)
  const beyond = [...counts].filter(([row, count]) => count > 3 * most && !figures.has(row)).map(([row]) => nameOf(row))
  if (beyond.length === 0) return
  reporter.warn(
    `"${name}" is less sure than it looks for ${someOf(beyond)}, with over three times the fruit of any known row.`,
  )
}

export async function calibrate(path: string, rows: Row[], classes: string[], reporter: Reporter) {
  if (rows.length === 0) throw new InputError('there are no photos or videos to calibrate')
  const columns = await readTable(path, rows, classes, reporter)
  const calibrations = columns.map((column) => calibrateColumn(column, rows.filter(isComplete), classes, path))
  for (const calibration of calibrations) warnOfExtrapolation(calibration, reporter)
  const partial = rows.filter((row) => !isComplete(row) && !columns.every(({figures}) => figures.has(row)))
  if (partial.length > 0) {
    reporter.warn(`the estimates leave out ${someOf(partial.map(nameOf))}, where a file could not be read.`)
  }
  return calibrations
}

const rounded = (value: number) => Number(value.toFixed(3))

/** The sum of these rows: the true figure where there is one, and else the estimate. */
export function estimatesOf(rows: Row[], calibrations: Calibration[]): Estimates | undefined {
  const entries = calibrations.flatMap(({name, figures, counts, estimator}) => {
    const known = rows.flatMap((row) => figures.get(row) ?? [])
    const unknown = rows.flatMap((row) =>
      counts.has(row) && !figures.has(row) ? {x: counts.get(row) ?? 0, plot: plotOf(row) || row} : [],
    )
    if (known.length + unknown.length === 0) return []
    const predicted = estimator.predict(unknown)
    const [value, low, high] = [predicted.value, predicted.low, predicted.high].map((part) =>
      rounded(sum(known) + part),
    )
    return [[name, {value, low, high, ...(unknown.length === 0 && {known: true})}] as const]
  })
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

export function factsOf({
  name,
  classes,
  bySize,
  known,
  estimator,
}: Calibration): NonNullable<Counts['calibration']>[number] {
  const {kind, slope, intercept, correlation, error} = estimator
  const fit = {slope, intercept, correlation: rounded(correlation), error: rounded(error)}
  return {column: name, classes, bySize, estimator: kind, known: known.length, ...fit}
}
