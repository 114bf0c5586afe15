// Supervisely: a JSON file for each photo, `ann/a.jpg.json` for `img/a.jpg`, in pixels.
import {inflateSync} from 'node:zlib'
import {InputError} from '../../../base/errors.js'
import {shifting} from '../../../base/geometry/move.js'
import {attempt, createEntry, type Entry, type Position} from '../annotations.js'
import {stemOf} from '../naming.js'
import {polygon, rectangle} from '../read/shapes.js'
import {coordinatesOf, fieldsOf, listOf, nameOf, statedSize, wordOf} from '../read/values.js'

const SHAPES = ['rectangle', 'polygon', 'bitmap', 'alpha_mask', 'point', 'line', 'graph', 'cuboid', 'cuboid_2d']
const MAX_PNG_BYTES = 64 * 2 ** 20

export function isSupervisely(json: unknown): boolean {
  const {objects, size, tags} = fieldsOf(json)
  if (!Array.isArray(objects) || size === undefined) return false
  return objects.length === 0 ? tags !== undefined : objects.some((object) => 'classTitle' in fieldsOf(object))
}

function pngOf(data: unknown): Buffer {
  const bytes = Buffer.from(nameOf(data, "the bitmap's data"), 'base64')
  try {
    return inflateSync(bytes, {maxOutputLength: MAX_PNG_BYTES})
  } catch {
    throw new InputError("the bitmap's data cannot be unpacked")
  }
}

function addObject(entry: Entry, object: Record<string, unknown>, at: Position): void {
  const [name, kind] = [nameOf(object.classTitle, 'classTitle'), wordOf(object.geometryType, 'geometryType', SHAPES)]
  const tags = listOf(object.tags, 'tags').map((tag) => (typeof tag === 'string' ? {name: tag} : fieldsOf(tag)))
  const attributes = Object.fromEntries(tags.map((tag) => [nameOf(tag.name, "a tag's name"), tag.value ?? true]))
  const box = {class: name, attributes, at}
  if (kind === 'bitmap' || kind === 'alpha_mask') {
    const {data, origin} = fieldsOf(object.bitmap)
    const [x, y] = coordinatesOf([origin])
    entry.masks.push({png: pngOf(data), place: shifting(x, y), box})
  } else if (['rectangle', 'polygon', 'point'].includes(kind)) {
    const corners = coordinatesOf(listOf(fieldsOf(object.points).exterior, 'exterior'))
    const [left, top, right, bottom] = rectangle(corners).xyxy
    if (kind === 'point') entry.points.push({points: {[name]: [left, top]}})
    else if (kind === 'polygon') entry.boxes.push({...box, ...polygon(corners)})
    else {
      // The second corner is the last pixel inside, except that a click without a drag holds nothing.
      const last = left === right || top === bottom ? 0 : 1
      entry.boxes.push({...box, xyxy: [left, top, right + last, bottom + last]})
    }
  } else entry.boxless.push(kind)
}

export function readSupervisely(file: string, json: unknown): Entry {
  const {objects, size} = fieldsOf(json)
  const {width, height} = fieldsOf(size)
  const entry = createEntry({file, sidecar: true, reference: stemOf(file), size: statedSize(width, height)})
  for (const [index, object] of listOf(objects, 'objects').entries())
    attempt(entry, ['objects', index], () => addObject(entry, fieldsOf(object), ['objects', index]))
  return entry
}
