// A table with a row for each box, as Roboflow, VoTT, makesense.ai, VIA and people's own scripts write it.
import {InputError, messageOf} from '../../../base/errors.js'
import {DELIMITERS, type Row, rowsOf} from '../../../base/files/sheet.js'
import {fromCentre} from '../../../base/geometry/box.js'
import type {Located} from '../../../base/geometry/move.js'
import {attempt, createEntry, type Entry, SyntaxFault} from '../annotations.js'
import {splitNamed, UNNAMED_CLASS} from '../naming.js'
import {parseLabelJson} from '../read/json.js'
import {rectangle} from '../read/shapes.js'
import {fieldsOf, nameOf, numberOf, statedSize, typed} from '../read/values.js'
import {type Columns, columnsOf, columnsWithoutHeaders, completed} from './csv-columns.js'
import {addViaRegions, type Region} from './via.js'

/** A title may stand above the headers. */
const MOST_TITLE_LINES = 20

function layoutOf(text: string): {delimiter: string; columns: Columns; hasHeaders: boolean} | undefined {
  const lines = text.slice(0, 100_000).split(/[\r\n]+/, MOST_TITLE_LINES)
  for (const line of lines) {
    for (const delimiter of DELIMITERS) {
      // A line may open a quotation that only a later one closes, and neither headers nor boxes need quotes.
      const cells = line.split(delimiter).map((cell) => cell.replace(/["\p{Cf}]/gu, '').trim())
      const columns = columnsOf(cells) ?? columnsWithoutHeaders(cells)
      if (columns) return {delimiter, columns, hasHeaders: columns.headers === cells}
    }
  }
  return undefined
}

function parsed(text: string, delimiter: string, file: string): Row[] {
  try {
    return rowsOf(text, delimiter, file)
  } catch (error) {
    throw new SyntaxFault(
      `not valid CSV: ${messageOf(error).split(':')[0].toLowerCase()}`,
      Number(fieldsOf(error).lines),
    )
  }
}

function shapeOf(cells: string[], {box, headers}: Columns): Located {
  const values = box.at.map((column) => {
    if (/^[1-9]\d{0,2},\d{3}$/.test(cells[column]))
      throw new InputError(`${headers[column]} is ${cells[column]}, where the comma could mark thousands or decimals`)
    return numberOf(cells[column], headers[column])
  })
  const [x, y, width, height] = values
  if (box.kind === 'corners') return rectangle(values)
  return rectangle(box.kind === 'centre' ? fromCentre(x, y, width, height) : [x, y, x + width, y + height])
}

function addRow(entry: Entry, {cells, line}: Row, columns: Columns): void {
  const {headers, box, photo, class: name, split, score, size = []} = columns
  if (cells.slice(headers.length).some(Boolean))
    throw new InputError(`the row has ${cells.length} values, but there are ${headers.length} columns`)
  // A row without a box lists a photo that shows no fruit.
  if (cells.length === headers.length && box.at.every((column) => !cells[column])) return
  const known = [...box.at, ...size, photo, name, split, score]
  const others = [...headers.entries()].filter(([at, header]) => header && !known.includes(at) && cells[at])
  const sureness = score === undefined || !cells[score] ? 1 : numberOf(cells[score], headers[score])
  if (sureness < 0 || sureness > 1) throw new InputError(`${sureness} is not a score (0 to 1)`)
  entry.boxes.push({
    class: name === undefined ? UNNAMED_CLASS : nameOf(cells[name], headers[name]),
    ...shapeOf(cells, columns),
    attributes: Object.fromEntries(others.map(([at, header]) => [header, typed(cells[at])])),
    score: sureness,
    at: line,
  })
}

/** Undefined if the table is not one of boxes. Without a column of photos, it is about the photo of its own name. */
export function readCsv(file: string, text: string): Entry[] | undefined {
  const layout = layoutOf(text)
  if (!layout) return undefined
  const {delimiter, hasHeaders} = layout
  const {headers, box, split, size} = layout.columns
  const all = parsed(text, delimiter, file)
  // Tables that were joined end to end repeat their headers.
  const isHeaders = ({cells}: Row) => box.at.every((column) => cells[column] === headers[column])
  const rows = all.slice(hasHeaders ? all.findIndex(isHeaders) + 1 : 0).filter((row) => !isHeaders(row))
  const columns = completed(
    layout.columns,
    rows.map(({cells}) => cells),
  )
  const {photo} = columns

  const entries = new Map<string | undefined, Entry>()
  if (photo === undefined) entries.set(undefined, createEntry({file, sidecar: true}))
  const regions: Region[] = []
  for (const row of rows) {
    const {cells, line: at} = row
    const reference = photo === undefined ? undefined : cells[photo] || ''
    const entry = entries.get(reference) ?? createEntry({file, at, omitsBackground: box.kind !== 'via'})
    entries.set(reference, entry)
    entry.size ??= size && statedSize(cells[size[0]], cells[size[1]])
    entry.split ??= split === undefined ? undefined : splitNamed(cells[split] ?? '')
    attempt(entry, at, () => {
      if (photo !== undefined) entry.reference = nameOf(reference, headers[photo])
      if (box.kind !== 'via') return addRow(entry, row, columns)
      const [shape, attributes] = box.at.map((column) => fieldsOf(parseLabelJson(cells[column] || '{}')))
      if ('name' in shape) regions.push({entry, shape, attributes, at})
    })
  }
  addViaRegions(regions)

  const boxes = [...entries.values()].flatMap((entry) => entry.boxes)
  if (boxes.every(({score}) => score === 1)) for (const each of boxes) each.score = undefined
  // Only YOLO's centres and Open Images' corners are known to be fractions.
  const mayBeFractions = box.kind === 'centre' || headers[photo ?? -1] === 'ImageID'
  const fractions = mayBeFractions && boxes.every(({xyxy}) => xyxy.every((value) => value < 1.25))
  return [...entries.values()].map((entry) => ({...entry, fractions}))
}
