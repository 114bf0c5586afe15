// Smooth noise for patterns, and the ramps that shape it.
import {seededRandom} from '../../../base/random.js'

const SIDE = 128
const random = seededRandom('noise')
const LATTICE = Float32Array.from({length: SIDE * SIDE}, () => random.uniform(-1, 1))
/** Keeps coordinates positive, so that truncation rounds down. */
const ORIGIN = 1024 * SIDE

/** Value noise from −1 to 1, which changes over about one unit. */
export function noise(across: number, down: number): number {
  const x = across + ORIGIN
  const y = down + ORIGIN
  const column = x | 0
  const row = y | 0
  const right = eased(x - column)
  const left = column & (SIDE - 1)
  const next = (column + 1) & (SIDE - 1)
  const upper = SIDE * (row & (SIDE - 1))
  const lower = SIDE * ((row + 1) & (SIDE - 1))
  const top = LATTICE[upper + left] + right * (LATTICE[upper + next] - LATTICE[upper + left])
  const bottom = LATTICE[lower + left] + right * (LATTICE[lower + next] - LATTICE[lower + left])
  return top + eased(y - row) * (bottom - top)
}

const eased = (share: number) => share * share * (3 - 2 * share)

// These three have no branch to mispredict, and are several times as quick as Math.min and Math.max on fractions.
export const least = (a: number, b: number) => 0.5 * (a + b - Math.abs(a - b))
export const most = (a: number, b: number) => 0.5 * (a + b + Math.abs(a - b))
export const saturate = (value: number) => 0.5 * (Math.abs(value) - Math.abs(value - 1) + 1)

/** From 0 at `from` to 1 at `to`, as GLSL's smoothstep. */
export const smoothstep = (from: number, to: number, value: number) => eased(saturate((value - from) / (to - from)))
