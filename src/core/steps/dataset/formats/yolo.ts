// YOLO: a text file for each photo, with a row for each box or polygon, in fractions of the photo.
import {stringify} from 'yaml'
import {type ImageEntry, SPLITS} from '../../../base/documents/manifest.js'
import {InputError} from '../../../base/errors.js'
import {fromCentre} from '../../../base/geometry/box.js'
import {attempt, createEntry, type Entry, type Shape} from '../annotations.js'
import {stemOf} from '../naming.js'
import {boxAround} from '../read/outline.js'
import {linesOf, numberOf} from '../read/values.js'
import {textLines, type Writer} from './format.js'

export interface YoloClasses {
  /** Without names, a class is called by its number. */
  names?: string[]
  /** Each row goes on with keypoints after its box. */
  keypoints?: boolean
}

/** How far past the border a value can lie and still be a fraction. */
const SLACK = 0.25
const COLUMNS = ['x', 'y', 'width', 'height']

export function looksLikeYolo(text: string): boolean {
  return /^\s*\d[\d.]*[ \t,;]+[\d.-]/.test(text)
}

/** Commas separate the values, unless spaces or semicolons do and the commas stand in for decimal points. */
function valuesOf(row: string): string[] {
  const hasDecimalCommas = !row.includes('.') && /[\s;]/.test(row)
  return row.split(hasDecimalCommas ? /,?[\s;]+/ : /[\s,;]+/).filter(Boolean)
}

function fractionOf(text: string, what: string): number {
  const value = numberOf(text, what)
  if (value >= -SLACK && value <= 1 + SLACK) return value
  const cause = value >= 2 ? 'is in pixels' : 'is out of range'
  throw new InputError(`${what} ${text} ${cause}, but YOLO labels are fractions of the photo (0 to 1)`)
}

function classOf(text: string, names?: string[]): string {
  const id = numberOf(text, 'the class')
  if (!Number.isInteger(id) || id < 0) throw new InputError(`class ${text} is not a whole number from 0`)
  if (names && names[id] === undefined)
    throw new InputError(`class ${id} has no name: the names are for classes 0 to ${names.length - 1}`)
  return names?.[id] ?? String(id)
}

function shapeOf(row: string, at: number, {names, keypoints}: YoloClasses): Shape {
  const [id, ...values] = valuesOf(row).slice(0, keypoints ? 5 : undefined)
  if (values.length >= 6 && values.length % 2 === 0) {
    const ring = values.map((text, n) => fractionOf(text, COLUMNS[n % 2]))
    return {class: classOf(id, names), xyxy: boxAround(ring), outline: [ring], at}
  }
  if (values.length !== 4 && values.length !== 5)
    throw new InputError(
      `the row has ${values.length + 1} values, but needs class, x, y, width and height, or a polygon`,
    )
  const [x, y, width, height] = COLUMNS.map((what, column) => fractionOf(values[column], what))
  if (width < 0 || height < 0) throw new InputError('the width or the height is negative')
  const shape = {class: classOf(id, names), xyxy: fromCentre(x, y, width, height), at}
  if (values.length === 4) return shape
  const score = numberOf(values[4], 'the sixth value')
  if (score < 0 || score > 1) throw new InputError(`the sixth value, ${values[4]}, is not a score (0 to 1)`)
  return {...shape, score}
}

export function readYolo(file: string, text: string, classes: YoloClasses): Entry {
  const entry = createEntry({file, sidecar: true, fractions: true, classes: classes.names})
  for (const {text: row, at} of linesOf(text)) attempt(entry, at, () => entry.shapes.push(shapeOf(row, at, classes)))
  return entry
}

function rowsOf({boxes = [], width, height}: ImageEntry, classes: string[]): string[] {
  return boxes.map(({class: name, xyxy: [left, top, right, bottom]}) => {
    const values = [(left + right) / 2, (top + bottom) / 2, right - left, bottom - top]
    const fractions = values.map((value, column) => Number((value / (column % 2 ? height : width)).toFixed(8)))
    return [classes.indexOf(name), ...fractions].join(' ')
  })
}

export const yoloWriter: Writer = {
  keepsIgnore: false,
  folderFor: (image) => `images/${image.split ?? 'unsplit'}`,
  *files({classes, images}) {
    for (const image of images)
      yield [`labels/${image.split ?? 'unsplit'}/${stemOf(image.path)}.txt`, textLines(rowsOf(image, classes))]
    const used = [...SPLITS, 'unsplit'].filter((name) => images.some(({split = 'unsplit'}) => split === name))
    const folders = Object.fromEntries(used.map((name) => [name, `images/${name}`]))
    // Ultralytics needs both keys, and photos to validate on. Its YAML 1.1 needs quotes around names such as `no`.
    const standIns = {train: folders.unsplit ?? null, val: folders.unsplit ?? folders.train ?? null}
    const config = {...standIns, ...folders, names: classes}
    yield ['data.yaml', stringify(config, {version: '1.1'})]
  },
}
