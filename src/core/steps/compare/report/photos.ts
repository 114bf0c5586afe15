// The same photos with each model's hits and errors (the RTF paper's figure 10): a column for each model.
import {basename} from 'node:path'
import type {Reporter} from '../../../base/reporter.js'
import {readPixels, scaledToLongSide} from '../../../media/image/photo.js'
import {boxedPhoto, embedded} from '../../report/boxed-photo.js'
import {html} from '../../report/html.js'
import {byFold, type Model} from '../folds.js'
import {type Figure, LETTER_WIDTH, LINE_HEIGHT, label, legendEntry, svgOf} from './svg.js'

const KINDS = [
  {kind: 'hits', name: 'found', style: {stroke: '#0072b2', strokeDasharray: 'none'}},
  {kind: 'misses', name: 'missed', style: {stroke: '#000000', strokeDasharray: '2 3'}},
  {kind: 'falseAlarms', name: 'false alarm', style: {stroke: '#d55e00', strokeDasharray: '7 3'}},
  {kind: 'mistaken', name: 'wrong class', style: {stroke: '#cc79a7', strokeDasharray: '9 3 2 3'}},
] as const

const [COLUMN, GAP, LEGEND_ENTRY] = [290, 8, 120]
/** Pixels of the photo to each of the figure's, so that it prints sharply. */
const DETAIL = 2

/** Of each model's first seed, in the first fold. */
export async function photosFigure(models: Model[], reporter: Reporter): Promise<Figure | undefined> {
  const columns = models.flatMap(({name, evaluations}) => {
    const [[{examples}]] = byFold(evaluations)
    return examples ? {name, examples} : []
  })
  const leftOf = (column: number) => column * (COLUMN + GAP)
  const rows = []
  let top = 2 * LINE_HEIGHT + GAP
  for (const [row, photo] of columns[0]?.examples.entries() ?? []) {
    const size = scaledToLongSide(photo, COLUMN)
    const address = await embedded(readPixels(photo.path, scaledToLongSide(photo, DETAIL * COLUMN)))
    if (!address) {
      reporter.warn(`the report leaves out ${photo.path}, which cannot be read.`)
      continue
    }
    const cells = columns.map(({examples: {[row]: own}}, column) => {
      const boxes = KINDS.flatMap(({kind, style}) => own[kind].map((xyxy) => ({xyxy, style})))
      const counts = KINDS.flatMap(({kind, name}) => (own[kind].length > 0 ? `${name} ${own[kind].length}` : []))
      return html`<g transform="translate(${leftOf(column)} ${top})"><title>${label(basename(photo.path), 100)}</title>${boxedPhoto(address, photo, size, boxes)}<text y="${size.height + 14}" font-size="11">${counts.join(', ')}</text></g>`
    })
    rows.push(cells)
    top += size.height + LINE_HEIGHT + GAP
  }
  if (rows.length === 0) return undefined
  const headings = columns.map(
    ({name}, column) =>
      html`<text x="${leftOf(column)}" y="${2 * LINE_HEIGHT + 2}" font-weight="bold">${label(name, COLUMN / LETTER_WIDTH)}</text>`,
  )
  const key = KINDS.map(({name, style}, index) => legendEntry(index * LEGEND_ENTRY, 2, style, name))
  const [title, width] = ['Hits and errors', Math.max(leftOf(columns.length) - GAP, KINDS.length * LEGEND_ENTRY)]
  return {title, file: 'photos', svg: svgOf(title, width, top, html`${headings}${rows}${key}`)}
}
