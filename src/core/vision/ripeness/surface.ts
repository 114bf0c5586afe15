// How likely each cell of a box is to show the fruit itself, and not what lies behind or beside it.
import {area, clamp, intersectionArea, type Xyxy} from '../../base/geometry/box.js'
import {type Cell, type Grid, isInBox, ramp, SIDE} from './cells.js'

export interface Patch {
  cell: Cell
  weight: number
  /** How much its colour differs from that of the cells next to it. */
  roughness: number
}

export const NEXT_CELLS = [-1, 1, -SIDE, SIDE]
const LEVELS = 16
const NEXT_COLOURS = [0, 0, -1, 1, -LEVELS, LEVELS, -(LEVELS ** 2), LEVELS ** 2]

/** The end levels stay empty, so that every colour has neighbours. */
function colourBin({redGreen, greenBlue, logBrightness}: Cell): number {
  const level = (value: number) => clamp(Math.floor(value), 1, LEVELS - 2)
  return (
    (level((redGreen + 0.66) / 0.13) * LEVELS + level((greenBlue + 0.65) / 0.15)) * LEVELS +
    level(logBrightness / 0.4 - 2)
  )
}

/** A function that gives the share of `cells` with about the colour of a cell. */
function colourFrequency(cells: Cell[]): (cell: Cell) => number {
  const counts = new Uint16Array(LEVELS ** 3)
  for (const cell of cells) counts[colourBin(cell)]++
  return (cell) => {
    const bin = colourBin(cell)
    let count = 0
    for (const step of NEXT_COLOURS) count += counts[bin + step]
    return count / (cells.length || 1)
  }
}

function roughnessAt(grid: Grid, cell: Cell): number {
  let sum = 0
  for (const step of NEXT_CELLS) {
    const next = grid[cell.index + step] ?? cell
    sum += Math.sqrt(
      (cell.redGreen - next.redGreen) ** 2 +
        0.5 * (cell.greenBlue - next.greenBlue) ** 2 +
        0.1 * (cell.logBrightness - next.logBrightness) ** 2,
    )
  }
  return sum / 2
}

/** A fruit whose box lies mostly within another's is the one in front, or it would not be seen. */
export function liesWithin(inner: Xyxy, outer: Xyxy): boolean {
  return intersectionArea(inner, outer) > 0.75 * area(inner)
}

/** Where either fruit could be in front, a cell goes to the one in whose ellipse it lies deeper. */
function belongsTo(other: Xyxy, cell: Cell, own: Xyxy): boolean {
  const x = (own[0] + own[2] + cell.x * (own[2] - own[0]) - other[0] - other[2]) / (other[2] - other[0])
  const y = (own[1] + own[3] + cell.y * (own[3] - own[1]) - other[1] - other[3]) / (other[3] - other[1])
  const depth = Math.sqrt(x * x + y * y)
  return depth < 1 && (depth < cell.radius + 0.15 || liesWithin(other, own))
}

/** Lowers a patch's weight by `factor`, less so the redder it is: nothing that hides a fruit is red. */
export function discountUnlessRed(patch: Patch, factor: number): void {
  patch.weight *= factor + (1 - factor) * ramp(patch.cell.redness, 0.4, 1)
}

export function findSurface(grid: Grid, box: Xyxy, neighbours: readonly Xyxy[]): Patch[] {
  const cells = grid.filter((cell) => cell !== undefined)
  const inMiddle = colourFrequency(cells.filter(({radius}) => radius < 0.75))
  const around = colourFrequency(cells.filter(({radius}) => radius > 1.15))
  return cells.filter(isInBox).map((cell) => {
    const roughness = roughnessAt(grid, cell)
    const central = 1 / (1 + (cell.radius / 1.05) ** 6)
    // Leaves, soil and other fruit go on outside the box, and this fruit does not.
    const distinct = 1 / (1 + (4 * around(cell)) / (inMiddle(cell) + 0.02))
    // Stalks, sepals and outlines are thin. Red skin is rough too, from its seeds and glints.
    const smooth = 1 / (1 + (roughness / (0.25 + 0.75 * cell.redness ** 4)) ** 2)
    const own = neighbours.some((other) => belongsTo(other, cell, box)) ? 0.05 : 1
    const patch = {cell, roughness, weight: central * distinct * smooth * own}
    discountUnlessRed(patch, 1 - 0.97 * ramp(-cell.redGreen, 0.15, 0.3))
    return patch
  })
}

export function weightedMean(patches: Patch[], value: (patch: Patch) => number): number {
  let [sum, total] = [0, 0]
  for (const patch of patches) {
    sum += patch.weight * value(patch)
    total += patch.weight
  }
  return total && sum / total
}
