// Points as COCO and YOLO list them: x, y and a visibility, which is 0 if absent, 1 if occluded and 2 if seen.
import type {Box} from '../../../base/documents/manifest.js'
import type {Point} from '../../../base/geometry/box.js'

/** As `detect` names those of a model that does not say. */
export const unnamedPoint = (index: number) => `point${index}`

/** With a `stride` of 2 there is no visibility, and 0, 0 is absent. */
export function readKeypoints(values: number[], names: string[] = [], stride = 3): Pick<Box, 'points' | 'attributes'> {
  const points: [string, Point][] = []
  const occludedPoints: string[] = []
  for (let at = 0; at < values.length; at += stride) {
    const [x, y, visibility = x > 0 || y > 0 ? 2 : 0] = values.slice(at, at + stride)
    const name = names[at / stride] ?? unnamedPoint(at / stride)
    if (visibility > 0) points.push([name, [x, y]])
    if (visibility === 1) occludedPoints.push(name)
  }
  return {
    ...(points.length > 0 && {points: Object.fromEntries(points)}),
    ...(occludedPoints.length > 0 && {attributes: {occludedPoints}}),
  }
}

/** In the order of the box that has the most. Those that are only numbered keep their places, gaps and all. */
export function pointNames(boxes: Box[]): string[] {
  const lists = boxes.flatMap(({points}) => (points ? [Object.keys(points)] : []))
  const names = [...new Set(lists.sort((a, b) => b.length - a.length).flat())]
  const numbers = names.map((name) => Number(/^point(0|[1-9]\d{0,2})$/.exec(name)?.[1]))
  if (names.length === 0 || numbers.some(Number.isNaN)) return names
  return Array.from({length: Math.max(...numbers) + 1}, (_, index) => unnamedPoint(index))
}

export function isOccluded({attributes}: Box, name: string): boolean {
  return [attributes?.occludedPoints].flat().includes(name)
}

export function keypointsOf(box: Box, names: string[]): [x: number, y: number, visibility: number][] {
  const points = new Map(Object.entries(box.points ?? {}))
  return names.map((name) => {
    const point = points.get(name)
    return point ? [...point, isOccluded(box, name) ? 1 : 2] : [0, 0, 0]
  })
}
