// The upright box around other shapes.
import {InputError} from '../../../base/errors.js'
import type {Xyxy} from '../../../base/geometry/box.js'
import {numberOf} from './values.js'

/** `coordinates` are x, y, x, y and so on, so two opposite corners in any order will do. */
export function boxAround(coordinates: unknown[]): Xyxy {
  if (coordinates.length < 4 || coordinates.length % 2 === 1)
    throw new InputError(`a shape needs at least two pairs of coordinates, but has ${coordinates.length} numbers`)
  const box: Xyxy = [Infinity, Infinity, -Infinity, -Infinity]
  for (const [index, coordinate] of coordinates.entries()) {
    const axis = index % 2
    const value = numberOf(coordinate, axis === 0 ? 'x' : 'y')
    box[axis] = Math.min(box[axis], value)
    box[axis + 2] = Math.max(box[axis + 2], value)
  }
  return box
}

function cosineAndSine(degrees: number): [number, number] {
  return [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)]
}

/** Around a rectangle that is turned clockwise about `pivot`. */
export function boxAroundTurned([left, top, right, bottom]: Xyxy, degrees: number, pivot: [number, number]): Xyxy {
  const [cosine, sine] = cosineAndSine(degrees)
  const turned = (x: number, y: number) => [
    pivot[0] + (x - pivot[0]) * cosine - (y - pivot[1]) * sine,
    pivot[1] + (x - pivot[0]) * sine + (y - pivot[1]) * cosine,
  ]
  return boxAround([turned(left, top), turned(right, top), turned(right, bottom), turned(left, bottom)].flat())
}

export function boxAroundEllipse(x: number, y: number, radiusX: number, radiusY: number, degrees = 0): Xyxy {
  const [cosine, sine] = cosineAndSine(degrees)
  const across = Math.hypot(radiusX * cosine, radiusY * sine)
  const down = Math.hypot(radiusX * sine, radiusY * cosine)
  return [x - across, y - down, x + across, y + down]
}
