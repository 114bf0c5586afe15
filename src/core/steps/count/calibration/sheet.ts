// The cells of a CSV file as a spreadsheet saves it: with commas, semicolons or tabs, and perhaps a title above.
import {parse} from 'csv-parse/sync'
import {InputError, messageOf} from '../../../base/errors.js'
import {readText} from '../../../base/files/text.js'

export interface Sheet {
  /** Whether commas part the cells, as they do where the decimal mark is a point. */
  hasCommas: boolean
  headers: string[]
  /** `where` is the file and line. */
  rows: {where: string; cells: string[]}[]
}

/** For comparing what was typed. The apostrophe is what `count --csv` puts before a name that starts like a formula. */
export const folded = (text: string) =>
  text.normalize('NFKC').replace(/^'/, '').replace(/\s+/g, ' ').trim().toLowerCase()

function rowsOf(text: string, delimiter: string, path: string): Sheet['rows'] {
  const rows: Sheet['rows'] = []
  const on_record = (cells: string[], {lines}: {lines: number}) => {
    rows.push({where: `${path}:${lines}`, cells: cells.map((cell) => cell.replace(/\p{Cf}/gu, '').trim())})
    return null
  }
  const lenient = {relax_column_count: true, relax_quotes: true, ltrim: true, record_delimiter: ['\r\n', '\n', '\r']}
  parse(text, {delimiter, on_record, ...lenient})
  return rows.filter(({cells}) => cells.some(Boolean))
}

/** The headers are the first line that has each of `keys` and something more. */
export async function readSheet(path: string, keys: string[]): Promise<Sheet> {
  const text = await readText(path)
  if (text.includes('\0')) throw new InputError(`${path} is not a text file\n  Save the sheet as "CSV UTF-8".`)
  const isHeader = (cells: string[]) =>
    cells.length > keys.length && keys.every((key) => cells.map(folded).includes(key))
  let fault: unknown
  for (const delimiter of [',', ';', '\t', '|']) {
    try {
      const rows = rowsOf(text, delimiter, path)
      const at = rows.findIndex(({cells}) => isHeader(cells))
      if (at >= 0) return {hasCommas: delimiter === ',', headers: rows[at].cells, rows: rows.slice(at + 1)}
    } catch (error) {
      fault ??= error
    }
  }
  if (fault) throw new InputError(`${path} cannot be read as CSV: ${messageOf(fault)}`)
  throw new InputError(
    `${path} has no line of headers with ${keys.map((key) => `"${key}"`).join(' and ')} and a column of true figures, such as ${keys},ripe,kg
  The rows are named as \`count --csv\` names them${keys[0] === 'file' ? ': by file, unless you pass --by' : ' with the same --by'}.`,
  )
}
