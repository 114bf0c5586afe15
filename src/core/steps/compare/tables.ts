// A comparison as the papers print theirs: scores in percent, then cost, then which differences are real.
import type {Comparison, ComparisonRow, Difference, Spread, Test} from '../../base/documents/comparison.js'
import {describeLabels, METRIC_NAMES} from '../../vision/metrics/wording.js'

export interface Table {
  caption: string
  /** How many columns name a row, if not one. */
  names?: number
  rows: string[][]
}

/** A column's heading, and its cell in a row; undefined where that is not known. */
type Column = [string, (row: ComparisonRow) => string | undefined]

export const SCORES = {precision: 'P', recall: 'R', map50: 'mAP50', map75: 'mAP75', map: 'mAP50:95'} as const
export const SCORE_KEYS = Object.keys(SCORES) as (keyof typeof SCORES)[]
export const TESTED = ['map50', 'map'] as const

const percent = (value: number) => (100 * value).toFixed(1)
const scaled = (value: number | undefined, unit: number, digits: number) =>
  value === undefined ? undefined : (value / unit).toFixed(digits)

function spreadText(spread?: Spread): string | undefined {
  if (!spread) return undefined
  return spread.deviation === null ? percent(spread.mean) : `${percent(spread.mean)} ± ${percent(spread.deviation)}`
}

export function classNames({rows}: Comparison): string[] {
  return [...new Set(rows.flatMap(({classes}) => classes.map(({name}) => name)))]
}

/** Columns and rows that would be empty are left out, and so is a table without any. */
function tableOf(caption: string, rows: ComparisonRow[], columns: Column[]): Table[] {
  const filled = columns.filter(([, cell]) => rows.some(cell))
  const body = rows
    .filter((row) => filled.some(([, cell]) => cell(row)))
    .map((row) => [row.name, ...filled.map(([, cell]) => cell(row) ?? '-')])
  return body.length > 0 ? [{caption, rows: [['model', ...filled.map(([heading]) => heading)], ...body]}] : []
}

function verdict({real, p}: Test): string {
  return `${real ? 'real' : 'within noise'} (p ${p < 0.001 ? '< 0.001' : `= ${p.toFixed(3)}`})`
}

function differenceTable([baseline, ...rows]: ComparisonRow[], folds?: number): Table[] {
  const cells = ({difference, models, architectures, reason}: Difference) => [
    `${difference > 0 ? '+' : ''}${percent(difference)}`,
    ...(folds ? [] : [models ? verdict(models) : `no verdict: ${reason}`]),
    architectures ? verdict(architectures) : `no verdict${models ? ' from one seed' : ''}`,
  ]
  const body = rows.flatMap(({name, againstBaseline}) =>
    TESTED.flatMap((metric) => {
      const difference = againstBaseline?.[metric]
      return difference ? [[name, METRIC_NAMES[metric], ...cells(difference)]] : []
    }),
  )
  const heading = ['model', 'metric', 'difference', ...(folds ? [] : ['for these weights']), 'for the architecture']
  const test = folds ? `a corrected t-test over ${folds} folds` : 'a paired bootstrap'
  return body.length > 0 ? [{caption: `Against ${baseline.name}, by ${test}`, rows: [heading, ...body]}] : []
}

function classTable(rows: ComparisonRow[]): Table[] {
  const body = rows.flatMap((row) =>
    row.classes.map(({name, boxes, predicted, precision, recall, ap50, ap}) => [
      row.name,
      name,
      ...[boxes, predicted].map((count) => scaled(count, 1, 0) ?? '-'),
      ...[precision, recall, ap50, ap].map((spread) => spreadText(spread) ?? '-'),
    ]),
  )
  const heading = ['model', 'class', 'labelled', 'predicted', 'P', 'R', 'AP50', 'AP50:95']
  return body.length > 0 ? [{caption: 'By class', names: 2, rows: [heading, ...body]}] : []
}

export function tablesOf(comparison: Comparison): Table[] {
  const {labels, rows} = comparison
  const hasSeeds = rows.some(({seeds}) => seeds.length > 1)
  const accuracy: Column[] = [
    ['seeds', ({seeds}) => (hasSeeds && seeds.length > 0 ? String(seeds.length) : undefined)],
    ...SCORE_KEYS.map((key): Column => [SCORES[key], ({scores}) => spreadText(scores?.[key])]),
    ...classNames(comparison).map(
      (name): Column => [`AP50 ${name}`, ({classes}) => spreadText(classes.find((each) => each.name === name)?.ap50)],
    ),
  ]
  const timedAt = [...new Set(rows.flatMap(({size, networkFps}) => (networkFps ? size : [])))]
  const at = timedAt.length === 1 ? ` at ${timedAt[0]} px` : ''
  const cost: Column[] = [
    ['layers', ({layers}) => layers?.toString()],
    ['parameters, M', ({parameters}) => scaled(parameters, 1e6, 2)],
    ['GFLOPs at 640 px', ({gflops}) => gflops?.toFixed(1)],
    ['file, MB', ({bytes}) => scaled(bytes, 1e6, 1)],
    ['timed at, px', ({size, networkFps}) => (networkFps && !at ? String(size) : undefined)],
    [`network FPS${at}`, ({networkFps}) => networkFps?.toFixed(1)],
    [`FPS${at}`, ({fps}) => fps?.toFixed(1)],
  ]
  const spread =
    labels?.folds || hasSeeds
      ? `; mean ± standard deviation over ${labels?.folds ? `${labels.folds} folds` : 'seeds'}`
      : ''
  const shared = labels?.classes ? ` of ${labels.classes.join(', ')}` : ''
  return [
    ...(labels ? tableOf(`Percent, on ${describeLabels(labels)}${shared}${spread}`, rows, accuracy) : []),
    ...classTable(rows),
    ...tableOf('Size and speed', rows, cost),
    ...differenceTable(rows, labels?.folds),
  ]
}
