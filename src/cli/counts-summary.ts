// Counts as a terminal shows them.

import type {Counts} from '../core/base/documents/counts.js'
import {countRows} from '../core/steps/count/rows.js'
import {table} from './table.js'

const MOST_FILES = 20

export function summariseCounts(counts: Counts): string {
  const {classes, total, groups} = counts
  const [heading, ...rows] = countRows(counts).map((row) =>
    (groups ? row : row.slice(0, -1)).map((cell) => cell ?? '-'),
  )
  if (groups)
    return `${table([heading, ...rows])}\n\n${table([
      ['', ...classes],
      ['total', ...classes.map((name) => total[name])],
    ])}`
  const more = rows.length > MOST_FILES ? [[`and ${(rows.length - MOST_FILES).toLocaleString('en')} more`]] : []
  const sum = rows.length > 1 ? [['total', ...classes.map((name) => total[name])]] : []
  return table([heading, ...rows.slice(0, MOST_FILES), ...more, ...sum])
}
