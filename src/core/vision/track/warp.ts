// How the picture of a flat scene changes when the camera moves: a homography.
import {centreOf, clamp, distanceBetween, fromCentre, type Point, type Xyxy} from '../../base/geometry/box.js'

/** Takes (x, y) to (a·x + b·y + dx, c·x + d·y + dy), divided by 1 + px·x + py·y. */
export type Warp = Record<'a' | 'b' | 'c' | 'd' | 'dx' | 'dy' | 'px' | 'py', number>

export const STILL: Warp = {a: 1, b: 0, c: 0, d: 1, dx: 0, dy: 0, px: 0, py: 0}

/** The same warp, where lengths are `factor` times as large. */
export function inUnits(warp: Warp, factor: number): Warp {
  return {...warp, dx: warp.dx * factor, dy: warp.dy * factor, px: warp.px / factor, py: warp.py / factor}
}

export function movePoint({a, b, c, d, dx, dy, px, py}: Warp, [x, y]: Point): Point {
  // What has passed behind the camera would otherwise come back into the picture.
  const distance = clamp(1 + px * x + py * y, 0.5, 2)
  return [(a * x + b * y + dx) / distance, (c * x + d * y + dy) / distance]
}

export function moveBox(warp: Warp, box: Xyxy): Xyxy {
  const [x, y] = centreOf(box)
  const [left, right] = [box[0], box[2]].map((side) => movePoint(warp, [side, y]))
  const [top, bottom] = [box[1], box[3]].map((side) => movePoint(warp, [x, side]))
  const [width, height] = [distanceBetween(left, right), distanceBetween(top, bottom)]
  return fromCentre((left[0] + right[0]) / 2, (top[1] + bottom[1]) / 2, width, height)
}
