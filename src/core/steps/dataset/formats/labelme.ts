// LabelMe: a JSON file for each photo, with shapes as points in pixels.
import {InputError} from '../../../base/errors.js'
import {type Located, shifting} from '../../../base/geometry/move.js'
import {attempt, createEntry, type Entry, type Position} from '../annotations.js'
import {folded} from '../naming.js'
import {ellipse, polygon, rectangle} from '../read/shapes.js'
import {coordinatesOf, fieldsOf, groupOf, listOf, nameOf, statedSize} from '../read/values.js'

const WITHOUT_AREA = ['points', 'line', 'linestrip']

export function isLabelMe(json: unknown): boolean {
  return 'shapes' in fieldsOf(json)
}

function shapeOf(kind: string, coordinates: number[]): Located {
  if (kind === 'polygon') return polygon(coordinates)
  if (kind !== 'circle') return rectangle(coordinates)
  if (coordinates.length !== 4) throw new InputError('a circle needs its centre and one point on its edge')
  const [x, y, edgeX, edgeY] = coordinates
  const radius = Math.hypot(edgeX - x, edgeY - y)
  return ellipse(x, y, radius, radius)
}

function addShape(entry: Entry, shape: Record<string, unknown>, at: Position): void {
  const {flags, difficult, description, mask} = shape
  const kind = typeof shape.shape_type === 'string' ? folded(shape.shape_type) : 'polygon'
  if (WITHOUT_AREA.includes(kind)) return void entry.boxless.push(kind)
  const [name, group] = [nameOf(shape.label, 'label'), groupOf(shape.group_id)]
  const coordinates = coordinatesOf(listOf(shape.points, 'points'))
  const [x, y] = coordinates
  const attributes = {difficult, description, ...fieldsOf(flags), ...fieldsOf(shape.attributes)}
  const box = {class: name, attributes, group, at}
  if (kind === 'point') entry.points.push({points: {[name]: [x, y]}, group})
  else if (kind === 'mask' && typeof mask === 'string')
    entry.masks.push({png: Buffer.from(mask, 'base64'), place: shifting(Math.floor(x), Math.floor(y)), box})
  else entry.boxes.push({...box, ...shapeOf(kind, coordinates)})
}

export function readLabelMe(file: string, json: unknown): Entry {
  const {shapes, imagePath, imageWidth, imageHeight} = fieldsOf(json)
  const reference = typeof imagePath === 'string' && imagePath.trim() ? imagePath : undefined
  const entry = createEntry({file, sidecar: true, reference, size: statedSize(imageWidth, imageHeight)})
  for (const [index, shape] of listOf(shapes, 'shapes').entries())
    attempt(entry, ['shapes', index], () => addShape(entry, fieldsOf(shape), ['shapes', index]))
  return entry
}
