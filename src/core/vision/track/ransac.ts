// The pan, roll and zoom that most patches follow, when many of their moves are wrong.
import {distanceBetween, type Point} from '../../base/geometry/box.js'
import {mean} from '../../base/statistics.js'

export interface Move {
  from: Point
  to: Point
}

/** Takes (x, y) to (a·x − b·y + dx, b·x + a·y + dy). */
export type Similarity = Record<'a' | 'b' | 'dx' | 'dy', number>

export const STILL: Similarity = {a: 1, b: 0, dx: 0, dy: 0}

/** Between two frames a camera zooms and rolls by less than this share. */
const MOST_CHANGE = 0.25

export const movePoint = ({a, b, dx, dy}: Similarity, [x, y]: Point): Point => [a * x - b * y + dx, b * x + a * y + dy]

/** By least squares. */
export function fitSimilarity(moves: Move[]): Similarity {
  const meanOf = (end: keyof Move, axis: number) => mean(moves.map((move) => move[end][axis]))
  const [x0, y0, x1, y1] = [meanOf('from', 0), meanOf('from', 1), meanOf('to', 0), meanOf('to', 1)]
  let [dot, cross, norm] = [0, 0, 0]
  for (const {from, to} of moves) {
    dot += (from[0] - x0) * (to[0] - x1) + (from[1] - y0) * (to[1] - y1)
    cross += (from[0] - x0) * (to[1] - y1) - (from[1] - y0) * (to[0] - x1)
    norm += (from[0] - x0) ** 2 + (from[1] - y0) ** 2
  }
  const [a, b] = [dot / norm, cross / norm]
  return {a, b, dx: x1 - a * x0 + b * y0, dy: y1 - b * x0 - a * y0}
}

/**
 * RANSAC without chance, so that results repeat: each move is tried with a far and a near partner. Close fits count most,
 * as a loose one can blend a slow leaf and the scene behind it into a zoom.
 */
export function inliersOf(moves: Move[], tolerance: number): Move[] {
  const errorOf = (fit: Similarity, {from, to}: Move) => distanceBetween(movePoint(fit, from), to) / tolerance
  let best = {fit: STILL, support: 0}
  for (const gap of [moves.length >> 1, Math.ceil(moves.length / 7)]) {
    for (const [at, move] of moves.entries()) {
      const fit = fitSimilarity([move, moves[(at + gap) % moves.length]])
      if (!(Math.hypot(fit.a - 1, fit.b) < MOST_CHANGE)) continue
      const support = moves.reduce((sum, other) => sum + Math.max(0, 1 - errorOf(fit, other)) ** 2, 0)
      if (support > best.support) best = {fit, support}
    }
  }
  return moves.filter((move) => errorOf(best.fit, move) < 1)
}
