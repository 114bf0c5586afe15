// Moving a box between a photo and a copy of it. Everything that has a place moves together, here and nowhere else.
import type {Point, Size, Xyxy} from './box.js'

/** The parts of a box that have a place in its photo. */
export interface Located {
  xyxy: Xyxy
  /** Rings, each `[x, y, x, y, …]`. */
  outline?: number[][]
  points?: Record<string, Point>
}

/** Where a point of one picture lies in another. */
export type Transform = (x: number, y: number) => Point

export function scaling(from: Size, to: Size): Transform {
  return (x, y) => [(x * to.width) / from.width, (y * to.height) / from.height]
}

export function shifting(across: number, down: number): Transform {
  return (x, y) => [x + across, y + down]
}

/** The smallest box around rings of `[x, y, x, y, …]`. */
export function boundsOf(rings: number[][]): Xyxy {
  const bounds: Xyxy = [Infinity, Infinity, -Infinity, -Infinity]
  for (const ring of rings) {
    for (let at = 0; at < ring.length; at++) {
      bounds[at % 2] = Math.min(bounds[at % 2], ring[at])
      bounds[2 + (at % 2)] = Math.max(bounds[2 + (at % 2)], ring[at])
    }
  }
  return bounds
}

function moveRing(ring: number[], transform: Transform): number[] {
  const moved: number[] = []
  for (let at = 0; at < ring.length; at += 2) moved.push(...transform(ring[at], ring[at + 1]))
  return moved
}

const OTHER_SIDE: Record<string, string> = {left: 'right', right: 'left', Left: 'Right', Right: 'Left'}

/** In a mirror, a point such as `left shoulder` becomes its `right shoulder`. */
export function withSidesSwapped(points: Record<string, Point>): Record<string, Point> {
  const swapped = (name: string) => name.replace(/(?<![a-zA-Z])(left|right)|Left|Right/, (side) => OTHER_SIDE[side])
  return Object.fromEntries(Object.entries(points).map(([name, point]) => [swapped(name), point]))
}

/** A copy of the box with its outline and points. Under a rotation, `xyxy` becomes the bounds of its four corners. */
export function moveBox<Box extends Located>(box: Box, transform: Transform): Box {
  const [left, top, right, bottom] = box.xyxy
  const moved = {...box, xyxy: boundsOf([moveRing([left, top, right, top, right, bottom, left, bottom], transform)])}
  if (box.outline) moved.outline = box.outline.map((ring) => moveRing(ring, transform))
  if (box.points) {
    moved.points = Object.fromEntries(Object.entries(box.points).map(([name, [x, y]]) => [name, transform(x, y)]))
  }
  return moved
}

/** To a hundredth of a pixel, which keeps documents short. */
export function roundedBox<Box extends Located>(box: Box): Box {
  return moveBox(box, (x, y) => [Math.round(x * 100) / 100, Math.round(y * 100) / 100])
}
