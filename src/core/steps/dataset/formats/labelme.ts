// LabelMe: a JSON file for each photo, with shapes as points in pixels.
import {InputError} from '../../../base/errors.js'
import type {Xyxy} from '../../../base/geometry/box.js'
import {attempt, createEntry, type Entry} from '../annotations.js'
import {boxAround, boxAroundEllipse} from '../read/outline.js'
import {fieldsOf, isSet, listOf, nameOf, numberOf, statedSize} from '../read/values.js'

const WITHOUT_AREA = ['point', 'points', 'line', 'linestrip']

export function isLabelMe(json: unknown): boolean {
  return 'shapes' in fieldsOf(json)
}

function outlineOf(kind: unknown, points: unknown[]): Xyxy {
  const coordinates = points.flatMap((point) => {
    const pair = listOf(point, 'a point')
    if (pair.length !== 2) throw new InputError(`a point has ${pair.length} values, but needs x and y`)
    return pair.map((value) => numberOf(value, 'a coordinate'))
  })
  if (kind !== 'circle') return boxAround(coordinates)
  if (points.length !== 2) throw new InputError('a circle needs its centre and one point on its edge')
  const [x, y, edgeX, edgeY] = coordinates
  const radius = Math.hypot(edgeX - x, edgeY - y)
  return boxAroundEllipse(x, y, radius, radius)
}

export function readLabelMe(file: string, json: unknown): Entry {
  const {shapes, imagePath, imageWidth, imageHeight} = fieldsOf(json)
  const reference = typeof imagePath === 'string' && imagePath.trim() ? imagePath : undefined
  const entry = createEntry({file, sidecar: true, reference, size: statedSize(imageWidth, imageHeight)})
  for (const [index, shape] of listOf(shapes, 'shapes').entries()) {
    const at = ['shapes', index]
    const {label, points, shape_type: kind, flags, difficult} = fieldsOf(shape)
    if (typeof kind === 'string' && WITHOUT_AREA.includes(kind)) {
      entry.boxless.push(kind)
      continue
    }
    const ignore = [difficult, fieldsOf(flags).difficult, fieldsOf(flags).ignore, fieldsOf(flags).iscrowd].some(isSet)
    attempt(entry, at, () =>
      entry.shapes.push({class: nameOf(label, 'label'), xyxy: outlineOf(kind, listOf(points, 'points')), ignore, at}),
    )
  }
  return entry
}
