// How the picture moves between two frames: a search of every shift at a coarse size, then patches matched around it.
import type {Point} from '../../base/geometry/box.js'
import {fitSimilarity, inliersOf, type Move, movePoint, type Similarity, STILL} from './ransac.js'
import {COARSENESS, FINE_SIDE, type Plane, type Texture} from './texture.js'

/** The largest shift that is looked for, as a share of each side. */
const REACH = 0.6
/** In fine pixels: the side of a patch, the distance between patches, and how far each is sought from its expected place. */
const PATCH = 12
const SPACING = 16
const SEARCH = 4
const TOLERANCE = 1.2
/** Patches whose mean squared contrast is lower are blank. */
const FAINTEST = 0.004
const LEAST_CORRELATION = 0.5
/** Unrelated frames of one row have shown up to 10 patches that agree, and neighbouring frames no fewer than 18. */
const SURE_SUPPORT = 14
const LEAST_SUPPORT = 5
/** When this share of them agrees, no other shift is looked for. */
const SURE_SHARE = 0.4
const TOO_FEW_TO_REFINE = 3

/** The two likeliest shifts that are well apart: a passing leaf may have one, and the scene the other. */
function coarseShifts(before: Plane, after: Plane): Point[] {
  const {width, height} = before
  const [across, down] = [Math.floor(REACH * width), Math.floor(REACH * height)]
  const shifts: {score: number; dx: number; dy: number}[] = []
  for (let dy = -down; dy <= down; dy++) {
    for (let dx = -across; dx <= across; dx++) {
      const count = width - Math.abs(dx)
      let sum = 0
      for (let y = Math.max(0, -dy); y < Math.min(height, height - dy); y++) {
        const start = y * width + Math.max(0, -dx)
        for (let at = start; at < start + count; at++) sum += before.data[at] * after.data[at + dy * width + dx]
      }
      // By chance alone, the sum grows as the root of the overlap.
      const score = sum / Math.sqrt(count * (height - Math.abs(dy)))
      if (score > 0) shifts.push({score, dx, dy})
    }
  }
  const [best] = shifts.sort((a, b) => b.score - a.score)
  const rival = shifts.find(({dx, dy}) => Math.hypot(dx - best.dx, dy - best.dy) > 2.5)
  return [best, rival].flatMap((shift): Point[] => (shift ? [[shift.dx * COARSENESS, shift.dy * COARSENESS]] : []))
}

/** The normalised correlation of two patches, each given by its first pixel. Zero if either is blank. */
function correlation(before: Plane, from: number, after: Plane, to: number): number {
  let product = 0
  let first = 0
  let second = 0
  for (let row = 0; row < PATCH * before.width; row += before.width) {
    for (let at = row; at < row + PATCH; at++) {
      const a = before.data[from + at]
      const b = after.data[to + at]
      product += a * b
      first += a * a
      second += b * b
    }
  }
  return Math.min(first, second) > FAINTEST * PATCH * PATCH ? product / Math.sqrt(first * second) : 0
}

function followPatch(before: Plane, after: Plane, [left, top]: Point, expected: Point): Point | undefined {
  const {width, height} = after
  const scoreAt = (x: number, y: number) =>
    x < 0 || y < 0 || x > width - PATCH || y > height - PATCH
      ? 0
      : correlation(before, top * width + left, after, y * width + x)
  let [x, y, best] = [0, 0, LEAST_CORRELATION]
  for (let row = expected[1] - SEARCH; row <= expected[1] + SEARCH; row++) {
    for (let column = expected[0] - SEARCH; column <= expected[0] + SEARCH; column++) {
      const score = scoreAt(column, row)
      if (score > best) [x, y, best] = [column, row, score]
    }
  }
  const [west, east, north, south] = [scoreAt(x - 1, y), scoreAt(x + 1, y), scoreAt(x, y - 1), scoreAt(x, y + 1)]
  // The best place at the rim of the search may be only the way to a better one.
  if (best === LEAST_CORRELATION || Math.max(west, east, north, south) >= best) return undefined
  const vertex = (low: number, high: number) => (low && high ? (high - low) / (2 * (2 * best - low - high)) : 0)
  return [x + vertex(west, east), y + vertex(north, south)]
}

function followPatches(before: Plane, after: Plane, guess: Similarity): {moves: Move[]; tried: number} {
  const moves: Move[] = []
  const centred = ([x, y]: Point): Point => [x + PATCH / 2, y + PATCH / 2]
  let tried = 0
  for (let top = 2; top + PATCH <= before.height; top += SPACING) {
    for (let left = 2; left + PATCH <= before.width; left += SPACING) {
      const from = centred([left, top])
      const [x, y] = movePoint(guess, from).map((value) => Math.round(value - PATCH / 2))
      if (x < -SEARCH || y < -SEARCH || x > after.width - PATCH + SEARCH || y > after.height - PATCH + SEARCH) continue
      tried++
      const found = followPatch(before, after, [left, top], [x, y])
      if (found) moves.push({from, to: centred(found)})
    }
  }
  return {moves, tried}
}

export interface Flow {
  /** Those of the patches that move together, in units of the long side and from the frame's centre. */
  moves: Move[]
  /** In the texture's fine pixels. */
  similarity: Similarity
  /** Whether so many agree that it is not just a wall or a horizon which two scenes share. */
  isSure: boolean
}

/** None if the frames have too little in common. `expected` is the flow before, near which it is sought first. */
export function estimateFlow(before: Texture, after: Texture, expected = STILL): Flow | undefined {
  const {width, height} = after.fine
  if (before.fine.width !== width || before.fine.height !== height) return undefined
  let best: Move[] = []
  /** Whether most of the frame follows one motion near the guess. */
  function tryGuess(guess: Similarity): boolean {
    const {moves, tried} = followPatches(before.fine, after.fine, guess)
    const inliers = inliersOf(moves, TOLERANCE)
    if (inliers.length <= Math.max(best.length, TOO_FEW_TO_REFINE)) return false
    best = inliers
    // A motion that holds in a part of the frame is a better guess for the rest.
    return inliers.length >= Math.max(SURE_SUPPORT, SURE_SHARE * tried) || tryGuess(fitSimilarity(inliers))
  }
  if (!tryGuess(expected)) coarseShifts(before.coarse, after.coarse).some(([dx, dy]) => tryGuess({...STILL, dx, dy}))
  if (best.length < LEAST_SUPPORT) return undefined
  const inUnits = ([x, y]: Point): Point => [(x - width / 2) / FINE_SIDE, (y - height / 2) / FINE_SIDE]
  return {
    isSure: best.length >= SURE_SUPPORT,
    similarity: fitSimilarity(best),
    moves: best.map(({from, to}) => ({from: inUnits(from), to: inUnits(to)})),
  }
}
