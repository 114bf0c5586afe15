// Counts as a terminal shows them.

import type {Counts, Estimates} from '../core/base/documents/counts.js'
import {countRows, fruitRows} from '../core/steps/count/rows.js'
import {describeCalibration, estimateText} from '../core/steps/count/wording.js'
import {table} from './table.js'

const MOST_LINES = 20

type Line = (string | number)[]

function firstOf(lines: Line[]): Line[] {
  const more = lines.length > MOST_LINES ? [[`and ${(lines.length - MOST_LINES).toLocaleString('en')} more`]] : []
  return [...lines.slice(0, MOST_LINES), ...more]
}

function countTable(counts: Counts): string {
  const {classes, total, groups} = counts
  const [heading, ...rows] = countRows({...counts, calibration: []}).map((row) =>
    (groups ? row : row.slice(0, -1)).map((cell) => cell ?? '-'),
  )
  const totals = ['total', ...classes.map((name) => total[name])]
  if (!groups) return table([heading, ...firstOf(rows), ...(rows.length > 1 ? [totals] : [])])
  return `${table([heading, ...rows], heading.indexOf('photos'))}\n\n${table([['', ...classes], totals])}`
}

function estimateTable({calibration = [], classes, groups, images, estimate}: Counts): string {
  const cells = (estimates?: Estimates) =>
    calibration.flatMap(({column}) =>
      estimates?.[column] ? Object.values(estimateText(estimates[column], classes.includes(column))) : ['-', '-'],
    )
  const rows =
    groups?.map(({key, estimate}) => [Object.values(key).join(' '), ...cells(estimate)]) ??
    firstOf(images.map(({path, estimate}) => [path, ...cells(estimate)]))
  const heading = ['estimate', ...calibration.flatMap(({column}) => [column, '95% interval'])]
  return [table([heading, ...rows, ['total', ...cells(estimate)]]), ...calibration.map(describeCalibration)].join('\n')
}

function fruitTable(counts: Counts): string {
  const [heading, ...rows] = fruitRows(counts)
  const filled = heading.flatMap((_, column) => (rows.some((row) => row[column] !== undefined) ? column : []))
  const [names, ...lines] = [heading, ...rows].map((row) => filled.map((column) => row[column] ?? '-'))
  return table([names, ...firstOf(lines)])
}

export function summariseCounts(counts: Counts): string {
  const parts = [
    counts.fruit?.length && fruitTable(counts),
    countTable(counts),
    counts.calibration && estimateTable(counts),
  ]
  return parts.filter(Boolean).join('\n\n')
}
