// Greedy non-maximum suppression, with a grid so that each box meets only its neighbours.

import type {ScoredBox} from '../../base/documents/manifest.js'
import {iou, type Size, type Xyxy} from '../../base/geometry/box.js'

export interface SuppressOptions {
  /** A box goes if it overlaps a better one by more than this. */
  nmsIou: number
  nmsPerClass: boolean
}

/** Lists of boxes by the square cells that they touch. */
class Grid {
  private readonly cells: ScoredBox[][] = []

  constructor(
    private readonly cellSize: number,
    private readonly columns: number,
  ) {}

  /** Visits the cells under a box that has lost `inset` of its size on each side, until `visit` gives true. */
  some(box: Xyxy, inset: number, visit: (cell: ScoredBox[]) => boolean): boolean {
    const {cells, cellSize, columns} = this
    const [across, down] = [inset * (box[2] - box[0]), inset * (box[3] - box[1])]
    const [first, last] = [Math.floor((box[0] + across) / cellSize), Math.floor((box[2] - across) / cellSize)]
    for (let row = Math.floor((box[1] + down) / cellSize); row * cellSize <= box[3] - down; row++) {
      for (let at = row * columns + first; at <= row * columns + last; at++) {
        cells[at] ??= []
        if (visit(cells[at])) return true
      }
    }
    return false
  }
}

/**
 * The boxes that survive, best first. They must lie within `bounds`.
 * A box with an IoU above t covers over t of the other's width and height, so it reaches that box's middle:
 * what is left after cutting t off each side. Only the cells there need a look.
 */
export function suppress<Found extends ScoredBox>(
  candidates: Found[],
  bounds: Size,
  {nmsIou, nmsPerClass}: SuppressOptions,
): Found[] {
  const columns = Math.ceil(Math.sqrt(candidates.length) / 3) + 1
  const grid = new Grid(Math.max(bounds.width, bounds.height) / (columns - 1), columns)
  const inset = Math.min(nmsIou, 0.49)
  return candidates
    .toSorted((a, b) => b.score - a.score)
    .filter((box) => {
      const beats = (kept: ScoredBox) => (!nmsPerClass || kept.class === box.class) && iou(kept.xyxy, box.xyxy) > nmsIou
      if (grid.some(box.xyxy, inset, (cell) => cell.some(beats))) return false
      grid.some(box.xyxy, 0, (cell) => !cell.push(box))
      return true
    })
}
