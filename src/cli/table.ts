import {lazyPackage} from '../core/base/system/lazy.js'

const measure = lazyPackage<typeof import('string-width')>('string-width')

const GAP = '  '

/** Keeps both ends, since paths that differ mostly differ there. */
function shortened(text: string, width: number): string {
  const stringWidth = measure().default
  if (stringWidth(text) <= width) return text
  const letters = [...text]
  for (let kept = Math.min(letters.length, width) - 1; ; kept--) {
    const start = Math.floor(kept / 3)
    const short = [...letters.slice(0, start), '…', ...letters.slice(letters.length - kept + start)].join('')
    if (kept <= 0 || stringWidth(short) <= width) return short
  }
}

/**
 * Aligned columns for a terminal: the first `keys`, which name a row, to the left, and the rest to the right.
 * To fit the terminal, long names are shortened, and the columns that still do not fit go on below, after the names again.
 */
export function table(rows: (string | number)[][], keys = 1, room = process.stdout.columns || Infinity): string {
  const stringWidth = measure().default
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? cell.toLocaleString('en') : cell)))
  const columns = [...cells[0].keys()]
  const widths = columns.map((column) => cells.reduce((most, row) => Math.max(most, stringWidth(row[column] ?? '')), 0))
  const widthOf = (some: number[]) => some.reduce((sum, column) => sum + GAP.length + widths[column], -GAP.length)

  const [names, figures] = [columns.slice(0, keys), columns.slice(keys)]
  const roomForNames = Math.max(room / 2, room - widthOf(figures) - GAP.length)
  while (widthOf(names) > Math.max(roomForNames, 4 * keys))
    widths[names.reduce((widest, column) => (widths[column] > widths[widest] ? column : widest))]--

  const blocks = [[...names]]
  for (const column of figures) {
    const last = blocks[blocks.length - 1]
    if (last.length > keys && widthOf([...last, column]) > room) blocks.push([...names, column])
    else last.push(column)
  }
  const aligned = (whole = '', column: number) => {
    const cell = column < keys ? shortened(whole, widths[column]) : whole
    const padding = ' '.repeat(Math.max(0, widths[column] - stringWidth(cell)))
    return column < keys ? cell + padding : padding + cell
  }
  const line = (row: string[], block: number[]) => block.map((column) => aligned(row[column], column)).join(GAP)
  return blocks.map((block) => cells.map((row) => line(row, block).trimEnd()).join('\n')).join('\n\n')
}
