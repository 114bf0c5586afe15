// The rows of a CSV file as a spreadsheet saves it.
import {parse} from 'csv-parse/sync'

/** Which one a file uses shows in which one makes its headers come out. */
export const DELIMITERS = [',', ';', '\t', '|']

export interface Row {
  line: number
  cells: string[]
}

/** Without empty rows, and without the spaces and invisible marks around a cell. Throws csv-parse's errors. */
export function rowsOf(text: string, delimiter: string): Row[] {
  const rows: Row[] = []
  const on_record = (cells: string[], {lines}: {lines: number}) => {
    rows.push({line: lines, cells: cells.map((cell) => cell.replace(/\p{Cf}/gu, '').trim())})
    return null
  }
  const lenient = {relax_column_count: true, relax_quotes: true, ltrim: true, record_delimiter: ['\r\n', '\n', '\r']}
  parse(text, {delimiter, on_record, ...lenient})
  return rows.filter(({cells}) => cells.some(Boolean))
}
