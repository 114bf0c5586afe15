// The user's table of true figures, joined to the rows of the counts.
import {InputError} from '../../../base/errors.js'
import {folded, parseSheet, type Sheet} from '../../../base/files/sheet.js'
import {readText} from '../../../base/files/text.js'
import type {Reporter} from '../../../base/reporter.js'
import {isComplete, type Row, totalOf} from '../groups.js'
import {figuresOf, isBlank, isFigure} from './figures.js'
import {matchNames} from './matching.js'

export interface Column {
  /** The class that it counts, or else its header. */
  name: string
  figures: Map<Row, number>
}

/** What else `count --csv` writes, and a user who fills that file in leaves standing. */
const OUR_OWN = /^(photos|missing|error)$| (per photo|estimate|low|high)$/
const SUMMARY = /^((grand )?totals?|sum|mean|average):?$/

const cellsOf = (lines: Sheet['rows'], column: number) =>
  lines.map(({where, cells}) => ({where, text: cells[column] ?? ''}))

async function readSheet(path: string, keys: string[]): Promise<Sheet> {
  const isHeader = (cells: string[]) => cells.length > keys.length && keys.every((key) => cells.includes(key))
  const sheet = parseSheet(await readText(path), path, isHeader)
  if (sheet) return sheet
  throw new InputError(
    `${path} has no line of headers with "${keys.join('" and "')}" and a column of true figures, such as ${keys},ripe,kg
  The rows are named as \`count --csv\` names them${keys[0] === 'file' ? ': by file, unless you pass --by' : ' with the same --by'}.`,
  )
}

function rowsNamed(lines: Sheet['rows'], headers: string[], rows: Row[]): Row[] {
  const names = Object.keys(rows[0].key).map((key) => {
    const known = [...new Set(rows.map((row) => row.key[key]))]
    return matchNames(cellsOf(lines, headers.indexOf(key)), known, key)
  })
  const byKey = new Map(rows.map((row) => [Object.values(row.key).join('\0'), row]))
  const seen = new Map<Row, string>()
  return lines.map(({where}, line) => {
    const key = names.map((column) => column[line])
    const row = byKey.get(key.join('\0'))
    if (!row)
      throw new InputError(`${where}: the counts have no row for ${key.join(', ')}\n  Correct the line, or remove it.`)
    if (seen.has(row)) {
      throw new InputError(
        `${where}: ${key.join(', ')} is also at ${seen.get(row)}\n  Give each row's figures on one line.`,
      )
    }
    seen.set(row, where)
    return row
  })
}

/** In a filled-in copy of `count --csv`, a class's cells hold the camera's count unless they were cleared. */
function isCamerasOwn({name, figures}: Column, rows: Row[], isCopy: boolean, path: string): boolean {
  const unchanged = [...figures].filter(([{items}, figure]) => figure === totalOf(items, [name])[name]).length
  if (unchanged === figures.size) return true
  const isFull = rows.filter(isComplete).every((row) => figures.has(row))
  if (!isFull || unchanged <= (isCopy ? 0 : figures.size / 2)) return false
  throw new InputError(
    `${path}: "${name}" is filled in every row, and in ${unchanged} of them it is the camera's own count
  Clear the cells of the rows that you did not count, or delete those lines.`,
  )
}

export async function readTable(path: string, rows: Row[], classes: string[], reporter: Reporter): Promise<Column[]> {
  const keys = Object.keys(rows[0].key)
  const sheet = await readSheet(path, keys)
  const headers = sheet.headers.map(folded)
  const [plots, plotAt] = [new Set(rows.map(({key}) => folded(key[keys[0]]))), headers.indexOf(keys[0])]
  const lines = sheet.rows.filter(({cells}) => {
    const isSummary = !plots.has(folded(cells[plotAt] ?? '')) && cells.some((cell) => SUMMARY.test(folded(cell)))
    return !isSummary && cells.some((cell, at) => !keys.includes(headers[at]) && !isBlank(cell))
  })
  const overfull = lines.find(({cells}) => cells.some((cell, at) => at >= headers.length && cell))
  if (overfull) {
    throw new InputError(
      `${overfull.where}: there are more cells than headers\n  Put quotes around a cell with a comma.`,
    )
  }
  const named = rowsNamed(lines, headers, rows)

  const columns = headers.flatMap((header, at): Column[] => {
    const cells = cellsOf(lines, at)
    const filled = cells.filter(({text}) => !isBlank(text))
    const className =
      classes.find((name) => name === sheet.headers[at]) ?? classes.find((name) => folded(name) === header)
    if (!header || keys.includes(header) || filled.length === 0 || (!className && OUR_OWN.test(header))) return []
    const name = className ?? sheet.headers[at]
    if (!className && 2 * filled.filter(({text}) => isFigure(text)).length < filled.length) {
      reporter.note(`Left out the column "${name}" of ${path}, which holds text.`)
      return []
    }
    if (headers.indexOf(header) < at) throw new InputError(`${path} has two columns "${name}"\n  Rename or remove one.`)
    const values = figuresOf(cells, {isCount: Boolean(className), hasCommas: sheet.hasCommas})
    return [
      {name, figures: new Map(values.flatMap((value, line) => (value === undefined ? [] : [[named[line], value]])))},
    ]
  })
  const isCopy = headers.some((header) => OUR_OWN.test(header))
  const own = columns.filter((column) => classes.includes(column.name) && isCamerasOwn(column, rows, isCopy, path))
  // A table that was typed, and has nothing else, says that the camera is right.
  const kept = isCopy || own.length < columns.length ? columns.filter((column) => !own.includes(column)) : columns
  for (const {name} of columns.filter((column) => !kept.includes(column))) {
    reporter.note(`Left out the column "${name}" of ${path}, which holds the camera's own counts.`)
  }
  if (kept.length > 0) return kept
  throw new InputError(`${path} holds no true figures\n  Add a column for a class, or for another quantity such as kg.`)
}
