// Finding a warp from the moves of points, of which many are wrong. Lengths are in a texture's fine pixels.
import {Matrix, solve} from 'ml-matrix'
import {distanceBetween, type Point} from '../../base/geometry/box.js'
import {mean} from '../../base/statistics.js'
import {movePoint, STILL, type Warp} from './warp.js'

export interface Move {
  from: Point
  to: Point
}

interface Consensus {
  motion: Warp
  followers: Move[]
}

/** Between two frames a camera zooms and rolls by less than this share. */
const MOST_CHANGE = 0.25
/** Perspective is believed only from so many moves, and if it leaves at most this share of their error, less the noise. */
const LEAST_FOR_PERSPECTIVE = 6
const ERROR_LEFT = 0.75
const NOISE = 0.05
const MOST_ROUNDS = 5
/** The tolerance is first divided by each of these, and that fit stands if it still has many followers. */
const STRICTNESS = [6, 2.5]
const MANY = {count: 8, share: 0.3}
/** How firmly shear and perspective are held at none, where the moves leave them open. */
const SHEAR_HELD = 1
const PERSPECTIVE_HELD = 100

const errorOf = (warp: Warp, {from, to}: Move) => distanceBetween(movePoint(warp, from), to)
export const followersOf = (warp: Warp, moves: Move[], tolerance: number) =>
  moves.filter((move) => errorOf(warp, move) < tolerance)

/** A pan, a roll and a zoom, by least squares. */
function fitSimilarity(moves: Move[]): Warp {
  const meanOf = (end: keyof Move, axis: number) => moves.reduce((sum, move) => sum + move[end][axis], 0) / moves.length
  const [x0, y0, x1, y1] = [meanOf('from', 0), meanOf('from', 1), meanOf('to', 0), meanOf('to', 1)]
  let [dot, cross, norm] = [0, 0, 0]
  for (const {from, to} of moves) {
    dot += (from[0] - x0) * (to[0] - x1) + (from[1] - y0) * (to[1] - y1)
    cross += (from[0] - x0) * (to[1] - y1) - (from[1] - y0) * (to[0] - x1)
    norm += (from[0] - x0) ** 2 + (from[1] - y0) ** 2
  }
  const [a, c] = [dot / norm, cross / norm]
  return {...STILL, a, b: -c, c, d: a, dx: x1 - a * x0 + c * y0, dy: y1 - c * x0 - a * y0}
}

/** By least squares. */
function fitPerspective(moves: Move[]): Warp {
  const rows = moves.flatMap(({from: [x, y], to: [u, v]}) => [
    [x, y, 0, 0, 1, 0, -u * x, -u * y],
    [0, 0, x, y, 0, 1, -v * x, -v * y],
  ])
  const held = [
    [SHEAR_HELD, 0, 0, -SHEAR_HELD, 0, 0, 0, 0],
    [0, SHEAR_HELD, SHEAR_HELD, 0, 0, 0, 0, 0],
    [0, 0, 0, 0, 0, 0, PERSPECTIVE_HELD, 0],
    [0, 0, 0, 0, 0, 0, 0, PERSPECTIVE_HELD],
  ]
  const targets = Matrix.columnVector([...moves.flatMap(({to}) => to), ...held.map(() => 0)])
  const [a, b, c, d, dx, dy, px, py] = solve([...rows, ...held], targets).to1DArray()
  return {a, b, c, d, dx, dy, px, py}
}

/** Each move is tried with a far and a near partner. */
function mostFollowedSimilarity(moves: Move[], tolerance: number): Move[] {
  let best: Move[] = []
  for (const gap of [moves.length >> 1, Math.ceil(moves.length / 7)]) {
    for (const [at, move] of moves.entries()) {
      const warp = fitSimilarity([move, moves[(at + gap) % moves.length]])
      if (!(Math.hypot(warp.a - 1, warp.b) < MOST_CHANGE)) continue
      const followers = followersOf(warp, moves, tolerance)
      if (followers.length > best.length) best = followers
    }
  }
  return best
}

/** Near things pass faster than far ones, so a similarity may hold in a part of the frame only. This widens that part. */
function widened(followers: Move[], moves: Move[], tolerance: number): Move[] {
  for (let round = 1; ; round++) {
    const warp = fitPerspective(followers)
    const near = followersOf(warp, moves, 2 * tolerance)
    if (near.length <= followers.length || round === MOST_ROUNDS) return followersOf(warp, moves, tolerance)
    followers = near
  }
}

function consensusWithin(moves: Move[], tolerance: number): Consensus {
  const followers = mostFollowedSimilarity(moves, tolerance)
  const plain = {motion: followers.length > 1 ? fitSimilarity(followers) : STILL, followers}
  const wide = followers.length < LEAST_FOR_PERSPECTIVE ? [] : widened(followers, moves, tolerance)
  if (wide.length < LEAST_FOR_PERSPECTIVE) return plain
  const motion = fitPerspective(wide)
  const meanError = (warp: Warp) => mean(wide.map((move) => errorOf(warp, move)))
  // Perspective that only fits noise would throw off the fruit outside the picture.
  return meanError(motion) < ERROR_LEFT * meanError(fitSimilarity(wide)) - NOISE ? {motion, followers: wide} : plain
}

/** The warp that many of the moves follow most closely. A loose fit would blend a slow leaf with the scene behind it. */
export function consensus(moves: Move[], tolerance: number): Consensus {
  for (const strictness of STRICTNESS) {
    const strict = consensusWithin(moves, tolerance / strictness)
    if (strict.followers.length >= Math.max(MANY.count, MANY.share * moves.length)) return strict
  }
  return consensusWithin(moves, tolerance)
}
