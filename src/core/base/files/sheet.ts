// The cells of a CSV file as a spreadsheet saves it: with commas, semicolons or tabs, and perhaps a title above.
import {parse} from 'csv-parse/sync'
import {InputError, messageOf} from '../errors.js'

export interface Sheet {
  /** Whether commas part the cells, as they do where the decimal mark is a point. */
  hasCommas: boolean
  headers: string[]
  /** Without the empty ones. `where` is the file and line. */
  rows: Row[]
}

export interface Row {
  where: string
  line: number
  cells: string[]
}

export const DELIMITERS = [',', ';', '\t', '|']

/** For comparing what was typed. The apostrophe is what `csvOf` puts before a name that starts like a formula. */
export const folded = (text: string) =>
  text.normalize('NFKC').replace(/^'/, '').replace(/\s+/g, ' ').trim().toLowerCase()

/** Throws csv-parse's errors. */
export function rowsOf(text: string, delimiter: string, name: string): Row[] {
  const rows: Row[] = []
  const on_record = (cells: string[], {lines}: {lines: number}) => {
    rows.push({where: `${name}:${lines}`, line: lines, cells: cells.map((cell) => cell.replace(/\p{Cf}/gu, '').trim())})
    return null
  }
  const lenient = {relax_column_count: true, relax_quotes: true, ltrim: true, record_delimiter: ['\r\n', '\n', '\r']}
  parse(text, {delimiter, on_record, ...lenient})
  return rows.filter(({cells}) => cells.some(Boolean))
}

/** Undefined if `isHeader` takes no line's folded cells for the headers. */
export function parseSheet(text: string, name: string, isHeader: (cells: string[]) => boolean): Sheet | undefined {
  if (text.includes('\0')) throw new InputError(`${name} is not a text file\n  Save the sheet as "CSV UTF-8".`)
  let fault: unknown
  for (const delimiter of DELIMITERS) {
    try {
      const rows = rowsOf(text, delimiter, name)
      const at = rows.findIndex(({cells}) => isHeader(cells.map(folded)))
      if (at >= 0) return {hasCommas: delimiter === ',', headers: rows[at].cells, rows: rows.slice(at + 1)}
    } catch (error) {
      fault ??= error
    }
  }
  if (fault) throw new InputError(`${name} cannot be read as CSV: ${messageOf(fault)}`)
  return undefined
}
