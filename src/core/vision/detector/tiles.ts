// Cutting a large photo into overlapping tiles, and joining what is found on them.

import type {ScoredBox} from '../../base/documents/manifest.js'
import {clamp, iou, type Size, type Xyxy} from '../../base/geometry/box.js'
import {moveBox, shifting} from '../../base/geometry/move.js'
import type {Pixels} from '../../media/image/photo.js'

/** A box that ends this near to a seam, in pixels of the tile, may go on beyond it. */
const SEAM = 4

/** A box, and the part of the photo that the network saw when it found it. */
export interface Sighting {
  box: ScoredBox
  view: Xyxy
  /** Whether a seam cuts it. */
  cut: boolean
}

export interface TileShape {
  /** The most that a tile's side may be. */
  side: number
  /** The least that neighbours share. A fruit narrower than this is whole on some tile. */
  overlap: number
  /** Whether the network takes one size only. Otherwise tiles are as small as covers the photo. */
  isFixed?: boolean
}

function spans(length: number, {side, overlap, isFixed}: TileShape): [number, number][] {
  if (length <= side) return [[0, length]]
  const count = Math.ceil((length - overlap) / (side - overlap))
  const each = isFixed ? side : Math.ceil((length + (count - 1) * overlap) / count)
  const starts = Array.from({length: count}, (_, step) => Math.round((step * (length - each)) / (count - 1)))
  return starts.map((start) => [start, start + each])
}

export function planTiles({width, height}: Size, shape: TileShape): Xyxy[] {
  return spans(height, shape).flatMap(([top, bottom]) =>
    spans(width, shape).map(([left, right]): Xyxy => [left, top, right, bottom]),
  )
}

export function cutTile(photo: Pixels, [left, top, right, bottom]: Xyxy): Pixels {
  const [width, height] = [right - left, bottom - top]
  const data = new Uint8Array(width * height * 3)
  for (let row = 0; row < height; row++) {
    const start = ((top + row) * photo.width + left) * 3
    data.set(photo.data.subarray(start, start + width * 3), row * width * 3)
  }
  return {data, width, height}
}

/** A tile's boxes, in the photo. A cut piece that lies within the overlap goes, as the next tile sees more of that fruit. */
export function sightingsOn(view: Xyxy, found: ScoredBox[], {width, height}: Size, overlap: number): Sighting[] {
  const borders = [0, 0, width, height]
  return found.flatMap((onTile) => {
    const box = moveBox(onTile, shifting(view[0], view[1]))
    const {xyxy} = box
    const cuts = [0, 1, 2, 3].filter((side) => view[side] !== borders[side] && Math.abs(xyxy[side] - view[side]) < SEAM)
    const isSliver = cuts.some((side) => Math.abs(xyxy[(side + 2) % 4] - view[side]) < overlap - 2 * SEAM)
    return isSliver ? [] : {box, view, cut: cuts.length > 0}
  })
}

const within = (box: Xyxy, view: Xyxy) => box.map((value, at) => clamp(value, view[at % 2], view[2 + (at % 2)])) as Xyxy
const hull = (a: Xyxy, b: Xyxy) => a.map((value, at) => (at < 2 ? Math.min : Math.max)(value, b[at])) as Xyxy

/** Two boxes show one fruit if they agree where both views reach. A small fruit beside or before a large one does not. */
function agree(a: Sighting, b: Sighting): boolean {
  return a.view !== b.view && iou(within(a.box.xyxy, b.view), within(b.box.xyxy, a.view)) > 0.6
}

/** Makes one box of each fruit that a seam cuts. Boxes that are whole on two tiles are left to suppression. */
export function joinSeams(sightings: Sighting[]): ScoredBox[] {
  const kept: Sighting[] = []
  const pieces: Sighting[] = []
  for (const sighting of sightings.toSorted((a, b) => b.box.score - a.box.score)) {
    const better = (sighting.cut ? kept : pieces).find((other) => (other.cut || sighting.cut) && agree(other, sighting))
    if (!better) {
      kept.push({...sighting})
      if (sighting.cut) pieces.push(kept[kept.length - 1])
    } else if (better.cut && sighting.box.score >= better.box.score / 4) {
      const {class: name, score, xyxy} = better.box
      // The outline and points of a piece do not fit the whole fruit.
      const shape = sighting.cut ? {xyxy: hull(xyxy, sighting.box.xyxy)} : sighting.box
      better.box = {...shape, class: name, score}
      better.view = hull(better.view, sighting.view)
      better.cut = sighting.cut
    }
  }
  return kept.map(({box}) => box)
}
