// Whether two photos show the same view, judged by the correlation of their detail.
import {clamp} from '../../base/geometry/box.js'
import {type Detail, SIDE, UNIT} from './fingerprint.js'

/** The range of the correlation that a match needs. */
const LENIENT = 0.5
const STRICT = 0.85
/** The furthest that a part of the view may have moved, in pixels of a fingerprint. */
const REACH = 4
const SHIFTS = 2 * REACH + 1
/** The middle of the view is followed as CELLS × CELLS squares of CELL pixels. */
const CELLS = 4
const CELL = (SIDE - 2 * REACH) / CELLS

/** For each small turn and zoom, how far each cell's centre moves: x, y, x, y… */
const WARPS = [-3, -2, -1, 0, 1, 2, 3].flatMap((turn) =>
  [-3, -2, -1, 0, 1, 2, 3].map((zoom) =>
    Int8Array.from({length: 2 * CELLS * CELLS}, (_, index) => {
      const cell = index >> 1
      const [x, y] = [cell % CELLS, Math.floor(cell / CELLS)].map((step) => (step + 0.5 - CELLS / 2) * CELL)
      return Math.round(0.06 * (index % 2 === 0 ? zoom * x - turn * y : zoom * y + turn * x))
    }),
  ),
)

/** The sum of products over the square of `a` at `start`, and the same square of `b` moved by `offset`. */
function dot(a: Int8Array, b: Int8Array, start: number, side: number, offset: number): number {
  let sum = 0
  for (let row = start; row < start + side * SIDE; row += SIDE) {
    for (let index = row; index < row + side; index++) sum += a[index] * b[index + offset]
  }
  return sum
}

/**
 * The least sum of products that shows a match. Unrelated photos full of detail correlate far below 0.5,
 * but any two berries on a plain table look alike: the less detail there is, the closer the match must be.
 */
function needed(a: Detail, b: Detail, start: number, side: number): number {
  const energies = [a, b].map(({detail}) => dot(detail, detail, start, side, 0))
  // A blank photo matches only another blank one.
  if (energies.includes(0)) return Math.max(...energies)
  // The greater, as brightening can wash detail out.
  const detailedShare = Math.max(...energies) / (side * UNIT) ** 2
  // The edges of two margins agree whatever lies inside them.
  const least = a.hasMargins && b.hasMargins ? STRICT : LENIENT
  return Math.sqrt(energies[0] * energies[1]) * clamp(1.35 - 1.2 * detailedShare, least, STRICT)
}

/** Whether they match as they lie, as re-saved, resized and brightened copies do. */
export function matchesInPlace(a: Detail, b: Detail): boolean {
  return dot(a.detail, b.detail, 0, SIDE, 0) >= needed(a, b, 0, SIDE)
}

/** Whether they match after a small shift, turn and zoom, as the shots of a burst and cropped copies do. */
export function matchesMoved(a: Detail, b: Detail): boolean {
  const enough = needed(a, b, REACH * SIDE + REACH, CELLS * CELL)
  const sums = cellSums(a.detail, b.detail)
  if (sumOfBest(sums) <= enough) return false
  return WARPS.some((warp) => {
    for (let shiftY = 0; shiftY < SHIFTS; shiftY++) {
      for (let shiftX = 0; shiftX < SHIFTS; shiftX++) {
        let total = 0
        for (let cell = 0; cell < CELLS * CELLS; cell++) {
          const x = shiftX + warp[2 * cell]
          const y = shiftY + warp[2 * cell + 1]
          if (x >= 0 && x < SHIFTS && y >= 0 && y < SHIFTS) total += sums[(cell * SHIFTS + y) * SHIFTS + x]
        }
        if (total > enough) return true
      }
    }
    return false
  })
}

/** [cell, shift y, shift x]: how well each cell of `a` matches `b` at each shift. */
function cellSums(a: Int8Array, b: Int8Array): Int32Array {
  const sums = new Int32Array(CELLS * CELLS * SHIFTS * SHIFTS)
  let next = 0
  for (let top = REACH; top < SIDE - REACH; top += CELL) {
    for (let left = REACH; left < SIDE - REACH; left += CELL) {
      for (let y = -REACH; y <= REACH; y++) {
        for (let x = -REACH; x <= REACH; x++) sums[next++] = dot(a, b, top * SIDE + left, CELL, y * SIDE + x)
      }
    }
  }
  return sums
}

/** What the cells would score if each could move on its own: a quick bound that rules most pairs out. */
function sumOfBest(sums: Int32Array): number {
  let total = 0
  for (let start = 0; start < sums.length; start += SHIFTS * SHIFTS) {
    let best = 0
    for (let index = start; index < start + SHIFTS * SHIFTS; index++) best = Math.max(best, sums[index])
    total += best
  }
  return total
}
