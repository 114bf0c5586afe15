// The curves of the run that a model came from.
import {existsSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {parse} from 'csv-parse/sync'
import {messageOf} from '../../base/errors.js'
import {readText} from '../../base/files/text.js'
import type {Reporter} from '../../base/reporter.js'
import {METRIC_NAMES} from '../../vision/metrics/wording.js'
import {RUN_FILES} from '../../weights/runs/run-files.js'
import {card, type Markup, section} from './html.js'
import {lineChart, type Series, wholeTicks} from './plot.js'

type Row = Record<string, string | undefined>

const SCORES = ['map50', 'map', 'precision', 'recall'] as const

async function readHistory(path: string): Promise<Row[]> {
  const rows = parse<Row>(await readText(path), {
    columns: true,
    trim: true,
    skip_records_with_empty_values: true,
    skip_empty_lines: true,
    // A run that was killed may have written half a line.
    relax_column_count_less: true,
  })
  const lacking = ['epoch', 'loss', ...SCORES].filter((column) => !(column in (rows[0] ?? {})))
  if (lacking.length > 0) throw new Error(`it has no column ${lacking.join(', ')}`)
  return rows
}

/** An epoch without validation has empty cells, which are gaps and not zeros. */
function seriesOf(rows: Row[], column: string, name = column): Series {
  const points = rows.map((row): [number, number] => [
    Number(row.epoch || Number.NaN),
    Number(row[column] || Number.NaN),
  ])
  return {name, points: points.filter((point) => point.every(Number.isFinite))}
}

export async function trainingSection(modelPath: string, reporter: Reporter): Promise<Markup | undefined> {
  const path = join(dirname(modelPath), RUN_FILES.history)
  if (!existsSync(path)) return undefined
  const rows = await readHistory(path).catch((error) =>
    reporter.warn(`the report has no training curves, as ${path} cannot be read: ${messageOf(error)}`),
  )
  if (!rows) return undefined
  const columns = Object.keys(rows[0])
  const losses = columns.slice(columns.indexOf('loss'), columns.indexOf('map50'))
  const epochs = seriesOf(rows, 'epoch').points.map(([epoch]) => epoch)
  const x = {label: 'epoch', domain: [epochs[0], epochs.at(-1)], ...wholeTicks(rows.length - 1)}
  const curves = (title: string, series: Series[], y: object, caption?: string) =>
    card(title, lineChart(`${title} by epoch`, series, {x, y}), caption)
  return section('Training', [
    curves(
      'Loss',
      losses.map((column) => seriesOf(rows, column)),
      {zero: true, nice: true},
    ),
    curves(
      'Scores on val',
      SCORES.map((column) => ({...seriesOf(rows, column, METRIC_NAMES[column]), marked: true})),
      {domain: [0, 1]},
      'A dot is an epoch that was measured. The lines only join the dots.',
    ),
  ])
}
