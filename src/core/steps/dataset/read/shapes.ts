// The shapes that tools draw, each as an upright box, with its outline if it has one.
import {InputError} from '../../../base/errors.js'
import {centreOf, type Point, type Xyxy} from '../../../base/geometry/box.js'
import {boundsOf, type Located, moveBox} from '../../../base/geometry/move.js'
import {numberOf} from './values.js'

/** `coordinates` are x, y, x, y and so on. */
export function ringOf(coordinates: unknown[]): number[] {
  if (coordinates.length === 0 || coordinates.length % 2 === 1)
    throw new InputError(`a shape needs pairs of coordinates, but has ${coordinates.length} numbers`)
  return coordinates.map((value, index) => numberOf(value, index % 2 ? 'y' : 'x'))
}

/** From two opposite corners in any order, or from all four. */
export function rectangle(coordinates: unknown[]): Located {
  return {xyxy: boundsOf([ringOf(coordinates)])}
}

export function polygon(...rings: unknown[][]): Located {
  const outline = rings.map(ringOf)
  return {xyxy: boundsOf(outline), outline}
}

function cosineAndSine(degrees: number): [number, number] {
  return [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)]
}

/** Around a rectangle that is turned clockwise about a point. */
export function turned({xyxy}: Located, degrees: number, [pivotX, pivotY]: Point = centreOf(xyxy)): Located {
  const [cosine, sine] = cosineAndSine(degrees)
  return moveBox({xyxy}, (x, y) => [
    pivotX + (x - pivotX) * cosine - (y - pivotY) * sine,
    pivotY + (x - pivotX) * sine + (y - pivotY) * cosine,
  ])
}

export function ellipse(x: number, y: number, radiusX: number, radiusY: number, degrees = 0): Located {
  const [cosine, sine] = cosineAndSine(degrees)
  const across = Math.hypot(radiusX * cosine, radiusY * sine)
  const down = Math.hypot(radiusX * sine, radiusY * cosine)
  return {xyxy: [x - across, y - down, x + across, y + down]}
}

export function cornersOf([left, top, right, bottom]: Xyxy): number[] {
  return [left, top, right, top, right, bottom, left, bottom]
}
