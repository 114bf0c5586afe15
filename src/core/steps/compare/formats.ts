// A comparison as Markdown or CSV, in which names stay plain text.

import type {Comparison, ComparisonRow, Spread} from '../../base/documents/comparison.js'
import {csvOf} from '../../base/files/csv.js'
import {METRIC_NAMES} from '../../vision/metrics/wording.js'
import {classNames, SCORE_KEYS, SCORES, TESTED, tablesOf} from './tables.js'

function markdownText(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|&~$]/g, '\\$&')
}

export function toMarkdown(comparison: Comparison): string {
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`
  const tables = tablesOf(comparison).map(({caption, rows, names = 1}) => {
    const [heading, ...body] = rows.map((cells) => cells.map(markdownText))
    const rule = heading.map((_, column) => (column < names ? '---' : '---:'))
    return `${markdownText(caption)}:\n\n${[heading, rule, ...body].map(line).join('\n')}\n`
  })
  return tables.join('\n')
}

type Cell = [heading: string, value: string | number | null | undefined]

function csvCells(row: ComparisonRow, classes: string[]): Cell[] {
  const spread = (heading: string, value?: Spread): Cell[] => [
    [heading, value?.mean],
    [`${heading} SD`, value?.deviation],
  ]
  const differences = TESTED.flatMap((metric): Cell[] => {
    const {difference, models, architectures} = row.againstBaseline?.[metric] ?? {}
    return [
      [`${METRIC_NAMES[metric]} difference`, difference],
      [`${METRIC_NAMES[metric]} p for the weights`, models?.p],
      [`${METRIC_NAMES[metric]} p for the architecture`, architectures?.p],
    ]
  })
  return [
    ['model', row.name],
    ...(['arch', 'width', 'variant', 'size', 'precision'] as const).map((fact): Cell => [fact, row[fact]]),
    ['seeds', row.seeds.length || undefined],
    ...SCORE_KEYS.flatMap((key) => spread(SCORES[key], row.scores?.[key])),
    ...classes.flatMap((name) => {
      const {ap50, ap, precision, recall, boxes, predicted} = row.classes.find((each) => each.name === name) ?? {}
      const counts: Cell[] = [
        [`labelled ${name}`, boxes],
        [`predicted ${name}`, predicted],
      ]
      return [
        ...spread(`AP50 ${name}`, ap50),
        ...spread(`AP50:95 ${name}`, ap),
        ...spread(`P ${name}`, precision),
        ...spread(`R ${name}`, recall),
        ...counts,
      ]
    }),
    ['layers', row.layers],
    ['parameters', row.parameters],
    ['GFLOPs', row.gflops],
    ['bytes', row.bytes && Math.round(row.bytes)],
    ['network FPS', row.networkFps],
    ['FPS', row.fps],
    ...differences,
  ]
}

/** One row for each model and one number in each cell, as fractions of 1. */
export function toCsv(comparison: Comparison): string {
  const rows = comparison.rows.map((row) => csvCells(row, classNames(comparison)))
  const records = [rows[0].map(([heading]) => heading), ...rows.map((cells) => cells.map(([, value]) => value))]
  return csvOf(records)
}
