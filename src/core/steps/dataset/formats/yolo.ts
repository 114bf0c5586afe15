// YOLO: a text file for each photo, with a row for each box or polygon, in fractions of the photo.
import {stringify, YAMLMap} from 'yaml'
import {allBoxes, type Box, type ImageEntry, SPLITS} from '../../../base/documents/manifest.js'
import {InputError} from '../../../base/errors.js'
import {centreOf, fromCentre} from '../../../base/geometry/box.js'
import {attempt, createEntry, type Entry} from '../annotations.js'
import {stemOf} from '../naming.js'
import {cornersOf, polygon} from '../read/shapes.js'
import {linesOf, numberOf} from '../read/values.js'
import {textLines, type Writer} from './format.js'
import {keypointsOf, pointNames, readKeypoints} from './keypoints.js'

export interface YoloClasses {
  /** Without names, a class is called by its number. */
  names?: string[]
  /** Each row goes on with `count` keypoints of `stride` values. Their names are by class number or name. */
  keypoints?: {count: number; stride: number; names?: Map<string, string[]>}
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

function fractionOf(text: unknown, what: string): number {
  const value = numberOf(text, what)
  if (value >= -SLACK && value <= 1 + SLACK) return value
  const cause = value >= 2 ? 'is in pixels' : 'is out of range'
  throw new InputError(`${what} ${text} ${cause}, but YOLO labels are fractions of the photo (0 to 1)`)
}

function classOf(text: unknown, names?: string[]): string {
  const id = numberOf(text, 'the class')
  if (!Number.isInteger(id) || id < 0) throw new InputError(`class ${text} is not a whole number from 0`)
  if (names && names[id] === undefined)
    throw new InputError(`class ${id} has no name: the names are for classes 0 to ${names.length - 1}`)
  return names?.[id] ?? String(id)
}

/** Where no config states them. A polygon has an even count of values, none of which is 2. */
function keypointsIn(values: unknown[]): YoloClasses['keypoints'] {
  if (values.length <= 4 || values.length % 3 !== 1) return undefined
  const rest = values.slice(4).map(Number)
  if (!rest.every((value, at) => at % 3 < 2 || [0, 1, 2].includes(value))) return undefined
  const isPolygon = rest.length % 2 === 0 && !rest.includes(2) && rest.some((value) => value !== 0)
  return isPolygon ? undefined : {count: rest.length / 3, stride: 3}
}

/** A row holds one polygon, so the parts of an outline are joined by paths that go there and back. */
function joinRings([first, ...others]: number[][]): number[] {
  return [first, ...others.flatMap((ring) => [first.slice(0, 2), ring, ring.slice(0, 2)])].flat()
}

/** Undoes that: a ring closes wherever the path comes back to an earlier corner. */
function splitRings(path: number[]): number[][] {
  const rings: number[][] = []
  const open: number[] = []
  const places = new Map<string, number>()
  for (let at = 0; at < path.length; at += 2) {
    const [x, y] = [path[at], path[at + 1]]
    const place = places.get(`${x} ${y}`)
    if (place !== undefined && open[place] === x && open[place + 1] === y) rings.push(open.splice(place))
    places.set(`${x} ${y}`, open.length)
    open.push(x, y)
  }
  return [...rings, open]
}

export function boxOfRow([id, ...values]: unknown[], {names, keypoints = keypointsIn(values)}: YoloClasses): Box {
  if (!keypoints && values.length >= 6 && values.length % 2 === 0) {
    const path = values.map((text, n) => fractionOf(text, COLUMNS[n % 2]))
    return {class: classOf(id, names), ...polygon(...splitRings(path))}
  }
  const end = keypoints && values.length > 5 ? 4 + keypoints.count * keypoints.stride : 4
  if (values.length !== end && values.length !== end + 1) {
    const rest = keypoints ? `and the ${end - 4} values of kpt_shape` : 'or a polygon'
    throw new InputError(`the row has ${values.length + 1} values, but needs class, x, y, width and height, ${rest}`)
  }
  const [x, y, width, height] = COLUMNS.map((what, column) => fractionOf(values[column], what))
  if (width < 0 || height < 0) throw new InputError('the width or the height is negative')
  const box: Box = {class: classOf(id, names), xyxy: fromCentre(x, y, width, height)}
  if (keypoints) {
    const numbers = values.slice(4, end).map((text) => numberOf(text, 'a value of a keypoint'))
    const own = keypoints.names?.get(String(Number(id))) ?? keypoints.names?.get(box.class)
    Object.assign(box, readKeypoints(numbers, own, keypoints.stride))
    for (const value of Object.values(box.points ?? {}).flat()) fractionOf(value, 'the keypoint at')
  }
  if (values.length === end) return box
  const score = numberOf(values[end], 'the last value')
  if (score < 0 || score > 1) throw new InputError(`the last value, ${score}, is not a score (0 to 1)`)
  return {...box, score}
}

export function readYolo(file: string, text: string, classes: YoloClasses): Entry {
  const entry = createEntry({file, sidecar: true, fractions: true, classes: classes.names})
  for (const {text: row, at} of linesOf(text))
    attempt(entry, at, () => entry.boxes.push(Object.assign(boxOfRow(valuesOf(row), classes), {at})))
  return entry
}

const hasOutlines = (images: ImageEntry[]) => allBoxes(images).some(({outline}) => outline)

/** Ultralytics needs one kind of row in a dataset, so among polygons a plain box is written as its four corners. */
function rowOf(box: Box, {width, height}: ImageEntry, asPolygon: boolean, names: string[]): number[] {
  const fractions = (values: number[]) =>
    values.map((value, at) => Number((value / (at % 2 ? height : width)).toFixed(8)))
  if (asPolygon) return fractions(joinRings(box.outline ?? [cornersOf(box.xyxy)]))
  const [left, top, right, bottom] = box.xyxy
  const points = keypointsOf(box, names).flatMap(([x, y, visibility]) => [...fractions([x, y]), visibility])
  return [...fractions([...centreOf(box.xyxy), right - left, bottom - top]), ...points]
}

export const yoloWriter: Writer = {
  fields: (images) => [hasOutlines(images) ? 'outline' : 'points'],
  folderFor: (image) => `images/${image.split ?? 'unsplit'}`,
  *files({classes, images}) {
    const [asPolygon, names] = [hasOutlines(images), pointNames(allBoxes(images))]
    for (const image of images) {
      const rows = image.boxes?.map((box) =>
        [classes.indexOf(box.class), ...rowOf(box, image, asPolygon, names)].join(' '),
      )
      yield [`labels/${image.split ?? 'unsplit'}/${stemOf(image.path)}.txt`, textLines(rows ?? [])]
    }
    const used = [...SPLITS, 'unsplit'].filter((name) => images.some(({split = 'unsplit'}) => split === name))
    const folders = Object.fromEntries(used.map((name) => [name, `images/${name}`]))
    // Ultralytics needs both keys, and photos to validate on. Its YAML 1.1 needs quotes around names such as `no`.
    const standIns = {train: folders.unsplit ?? null, val: folders.unsplit ?? folders.train ?? null}
    const byClass = new YAMLMap()
    for (const id of classes.keys()) byClass.set(id, [...names])
    const pose = {kpt_shape: [names.length, 3], kpt_names: byClass}
    const config = {...standIns, ...folders, names: classes, ...(names.length > 0 && pose)}
    yield ['data.yaml', stringify(config, {version: '1.1'})]
  },
}
