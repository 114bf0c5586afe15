// Points and directions in metres: x right, y down, z ahead of a camera that has not been turned.
import type {Random} from '../../../base/random.js'

export type Vector = [x: number, y: number, z: number]

export const DOWN: Vector = [0, 1, 0]
export const AHEAD: Vector = [0, 0, 1]

export const dot = (a: Vector, b: Vector) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
export const times = (a: Vector, factor: number): Vector => [a[0] * factor, a[1] * factor, a[2] * factor]
export const length = (a: Vector) => Math.sqrt(dot(a, a))
export const unit = (a: Vector) => times(a, 1 / (length(a) || 1))

/** `a + factor × b`. */
export function plus(a: Vector, b: Vector, factor = 1): Vector {
  return [a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]]
}

export function mix(a: Vector, b: Vector, share: number): Vector {
  return [a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1]), a[2] + share * (b[2] - a[2])]
}

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/** A direction that strays from `direction` by about `spread` radians. */
export function strayed(direction: Vector, spread: number, random: Random): Vector {
  return unit(plus(direction, [random.normal(), random.normal(), random.normal()], spread))
}

/** An origin and three right-handed unit axes. */
export interface Pose {
  origin: Vector
  x: Vector
  y: Vector
  z: Vector
}

/** The pose with this z axis whose y axis is nearest to `towards`. */
export function poseAlong(origin: Vector, z: Vector, towards: Vector = [0.01, 1, 0.02]): Pose {
  const x = unit(cross(towards, z))
  return {origin, x, y: cross(z, x), z}
}

/** From a pose's own coordinates to the world's. */
export function inWorld({origin, x, y, z}: Pose, across: number, down: number, along: number): Vector {
  return [
    origin[0] + across * x[0] + down * y[0] + along * z[0],
    origin[1] + across * x[1] + down * y[1] + along * z[1],
    origin[2] + across * x[2] + down * y[2] + along * z[2],
  ]
}

/** From the world's coordinates to a pose's own. */
export function inPose({origin, x, y, z}: Pose, point: Vector): Vector {
  const offset = plus(point, origin, -1)
  return [dot(offset, x), dot(offset, y), dot(offset, z)]
}
