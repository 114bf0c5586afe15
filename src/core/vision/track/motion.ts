// How the camera's step between two frames moves each fruit. Turning moves all alike, and travel moves near fruit most:
//   move = pan + roll·(−y, x) + zoom·(x, y) + nearness·(sideways + forwards·(x, y))
// This is the motion field of Longuet-Higgins and Prazdny (1980) for a narrow view. Places are in units of the frame's
// long side, from its centre. Nearness is 1 ÷ depth, in any unit.
import {Matrix, solve} from 'ml-matrix'
import type {Point} from '../../base/geometry/box.js'

/** Pan x and y, roll, zoom, sideways x and y, forwards. */
export type Motion = number[]

export const NO_MOTION: Motion = [0, 0, 0, 0, 0, 0, 0]

export interface Place {
  x: number
  y: number
  nearness: number
}

export interface Observation {
  place: Place
  move: Point
  /** Of the move's error, along each axis. */
  variance: Point
}

/** The move for each unit of nearness. */
export const parallaxAt = (motion: Motion, {x, y}: Place): Point => [
  motion[4] + motion[6] * x,
  motion[5] + motion[6] * y,
]

export const growthAt = (motion: Motion, {nearness}: Place) => 1 + motion[3] + nearness * motion[6]

const termsAt = ({x, y, nearness}: Place) => [
  [1, 0, -y, x, nearness, 0, nearness * x],
  [0, 1, x, y, 0, nearness, nearness * y],
]

export function moveAt(motion: Motion, place: Place): Point {
  const {x, y, nearness} = place
  const parallax = parallaxAt(motion, place)
  return [
    motion[0] - motion[2] * y + motion[3] * x + nearness * parallax[0],
    motion[1] + motion[2] * x + motion[3] * y + nearness * parallax[1],
  ]
}

/** Least squares. What the observations leave open stays near `prior`, by the standard deviations in `freedom`. */
export function fitMotion(observations: Observation[], prior: Motion, freedom: number[]): Motion {
  const normal = Matrix.diag(freedom.map((deviation) => deviation ** -2)).to2DArray()
  const target = prior.map((value, at) => value * normal[at][at])
  for (const {place, move, variance} of observations) {
    for (const [axis, terms] of termsAt(place).entries()) {
      for (let row = 0; row < terms.length; row++) {
        const weighted = terms[row] / variance[axis]
        target[row] += weighted * move[axis]
        for (let column = 0; column < terms.length; column++) normal[row][column] += weighted * terms[column]
      }
    }
  }
  return solve(normal, Matrix.columnVector(target)).to1DArray()
}
