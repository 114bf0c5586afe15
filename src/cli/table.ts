import {lazyPackage} from '../core/base/system/lazy.js'

const measure = lazyPackage<typeof import('string-width')>('string-width')

/** Aligned columns for a terminal: the first to the left, the rest to the right. */
export function table(rows: (string | number)[][]): string {
  const stringWidth = measure().default
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? cell.toLocaleString('en') : cell)))
  const widths = cells[0].map((_, column) =>
    cells.reduce((most, row) => Math.max(most, stringWidth(row[column] ?? '')), 0),
  )
  const aligned = (cell: string, column: number) => {
    const padding = ' '.repeat(widths[column] - stringWidth(cell))
    return column === 0 ? cell + padding : padding + cell
  }
  return cells.map((row) => row.map(aligned).join('  ').trimEnd()).join('\n')
}
