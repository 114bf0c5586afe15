// VGG Image Annotator 1 and 2: an export or a project, with each photo's regions in pixels.
import {InputError} from '../../../base/errors.js'
import type {Located} from '../../../base/geometry/move.js'
import {attempt, createEntry, type Entry, type Position} from '../annotations.js'
import {CLASS_KEY, UNNAMED_CLASS} from '../naming.js'
import {ellipse, polygon, rectangle} from '../read/shapes.js'
import {fieldsOf, isSet, listOf, nameOf, numberOf, wordOf} from '../read/values.js'

type Fields = Record<string, unknown>

export interface Region {
  entry: Entry
  shape: Fields
  attributes: Fields
  at: Position
}

const SHAPES = ['rect', 'circle', 'ellipse', 'polygon', 'polyline', 'point']
const PROJECT_KEY = '_via_img_metadata'

export function isVia(json: unknown): boolean {
  const [first] = Object.values(fieldsOf(fieldsOf(json)[PROJECT_KEY] ?? json))
  return 'filename' in fieldsOf(first) && 'regions' in fieldsOf(first)
}

function shapeOf(kind: string, shape: Fields): Located | undefined {
  const number = (key: string) => numberOf(shape[key], key)
  if (kind === 'rect')
    return rectangle([number('x'), number('y'), number('x') + number('width'), number('y') + number('height')])
  if (kind === 'circle') return ellipse(number('cx'), number('cy'), number('r'), number('r'))
  if (kind === 'ellipse') {
    const degrees = (numberOf(shape.theta ?? 0, 'theta') * 180) / Math.PI
    return ellipse(number('cx'), number('cy'), number('rx'), number('ry'), degrees)
  }
  if (kind !== 'polygon') return undefined
  const [xs, ys] = [listOf(shape.all_points_x, 'all_points_x'), listOf(shape.all_points_y, 'all_points_y')]
  if (xs.length !== ys.length) throw new InputError(`the polygon has ${xs.length} values of x, but ${ys.length} of y`)
  return polygon(xs.flatMap((x, index) => [x, ys[index]]))
}

/** A checkbox holds its ticked options. */
function choicesOf(value: unknown): unknown[] {
  if (typeof value !== 'object') return value === undefined || value === '' ? [] : [value]
  return Object.entries(fieldsOf(value)).flatMap(([option, ticked]) => (isSet(ticked) ? option : []))
}

/** VIA has no classes, only attributes: the one with a name such as `class`, or else the only one in use. */
function classKeyOf(regions: Region[]): string | undefined {
  const inUse = ({attributes}: Region) => Object.keys(attributes).filter((key) => choicesOf(attributes[key]).length > 0)
  const keys = [...new Set(regions.flatMap(inUse))]
  const named = CLASS_KEY.map((pattern) => keys.find((key) => pattern.test(key))).find(Boolean)
  if (named !== undefined || keys.length < 2) return named ?? keys[0]
  throw new InputError(
    `any of ${keys.slice(0, 10).join(', ')} could be the class: in VIA, rename that attribute to class`,
  )
}

/** Adds each region to its entry. */
export function addViaRegions(regions: Region[]): void {
  const key = classKeyOf(regions)
  for (const {entry, shape, attributes, at} of regions) {
    attempt(entry, at, () => {
      const kind = wordOf(shape.name, "the shape's name", SHAPES)
      if (kind === 'polyline') return entry.boxless.push(kind)
      const located = shapeOf(kind, shape)
      const choices = key === undefined ? [UNNAMED_CLASS] : choicesOf(attributes[key])
      if (choices.length !== 1)
        throw new InputError(`the region has ${choices.length} values for ${key}, but needs one`)
      const name = nameOf(choices[0], 'the class')
      if (!located) return entry.points.push({points: {[name]: [numberOf(shape.cx, 'cx'), numberOf(shape.cy, 'cy')]}})
      return entry.boxes.push({class: name, ...located, attributes: {...attributes, [key ?? '']: undefined}, at})
    })
  }
}

export function readVia(file: string, json: unknown): Entry[] {
  const project = fieldsOf(json)[PROJECT_KEY]
  const regions: Region[] = []
  const entries = Object.entries(fieldsOf(project ?? json)).map(([id, photo]) => {
    const at = project ? [PROJECT_KEY, id] : [id]
    const entry = createEntry({file, at})
    attempt(entry, at, () => {
      entry.reference = nameOf(fieldsOf(photo).filename, 'filename')
    })
    // Version 1 has an object where version 2 has a list.
    for (const [index, region] of Object.values(fieldsOf(fieldsOf(photo).regions))
      .map(fieldsOf)
      .entries()) {
      const [shape, attributes] = [fieldsOf(region.shape_attributes), fieldsOf(region.region_attributes)]
      regions.push({entry, shape, attributes, at: [...at, 'regions', index]})
    }
    return entry
  })
  addViaRegions(regions)
  return entries
}
