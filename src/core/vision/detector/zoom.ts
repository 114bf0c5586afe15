// Whether a photo needs tiles, and how fine: the fruit that the network finds on the whole photo tells.
// At a zoom of 2, the photo is scaled to twice the model's size and cut into tiles.

import type {ScoredBox} from '../../base/documents/manifest.js'
import {area, clamp, type Size, type Xyxy} from '../../base/geometry/box.js'
import {moveBox, roundedBox, scaling} from '../../base/geometry/move.js'
import {sum, weightedMedian} from '../../base/statistics.js'
import {isPixels, type Photo} from '../../media/image/letterbox.js'
import {type Pixels, readPixels, resizePixels, scaledToLongSide} from '../../media/image/photo.js'
import {cutTile, joinSeams, planTiles, type Sighting, sightingsOn, type TileShape} from './tiles.js'

/**
 * In pixels of the network's input, whose finest cells are 8 wide: fruit that is near to being lost, and fruit that is
 * as in an ordinary photo. A model of a smaller size has learnt smaller fruit.
 */
const smallFruit = (size: number) => clamp(size / 20, 16, 24)
const usualFruit = (size: number) => clamp(size / 10, 32, 64)
/** A video's fruit has many frames to be found in, and a look means decoding the file again, so its fruit must be smaller. */
const SMALL_IN_VIDEO = 0.8
/** The last bounds the time and the memory that one photo takes. */
const ZOOMS = [1.5, 2, 3, 4, 6, 8, 12, 16]
/** Up to this zoom, our own networks gain from a photo that is enlarged beyond its pixels. */
const MOST_ENLARGED = 2
/** A photo that is this many times the model's size may hide all its fruit, so an empty one gets a look at `BLIND_STEP`. */
const HIDING = 4
const BLIND_STEP = 3
/** A closer look is kept if its scores add up to this many times as much. A model that has learnt small fruit gains nothing. */
const WORTHWHILE = 1.1

export interface Tiling extends TileShape {
  /** The model's size. */
  size: number
  /** Boxes from this score up say how large the fruit is. */
  evidence: number
  /** The boxes on one tile, down to that score at least. */
  find(tile: Pixels): Promise<ScoredBox[]>
  /** NMS, of the boxes of all tiles. */
  suppress(boxes: ScoredBox[], photo: Size): ScoredBox[]
}

/** A video's frame that was decoded small, and can be had larger. */
export interface Enlargeable {
  /** The most that it can give. */
  longSide: number
  enlarge?(longSide: number): Promise<Pixels>
}

export interface Subject {
  source: Photo
  /** What the boxes refer to. */
  photo: Size
  /** Those found without tiles. */
  whole: ScoredBox[]
  frame?: Enlargeable
}

export interface Look {
  found: ScoredBox[]
  zoom: number
  tiles?: number
}

const longSideOf = ({width, height}: Size) => Math.max(width, height)

export async function findAtZoom({source, photo, whole, frame}: Subject, zoom: number, tiling: Tiling): Promise<Look> {
  if (zoom === 1) return {found: whole, zoom}
  const scaled = scaledToLongSide(photo, Math.round(zoom * tiling.size))
  const finest = (await frame?.enlarge?.(longSideOf(scaled))) ?? source
  const pixels = await (isPixels(finest) ? resizePixels(finest, scaled) : readPixels(finest, scaled))
  const everything: Xyxy = [0, 0, scaled.width, scaled.height]
  // What fits well into the overlap is seen better on a tile.
  const sightings: Sighting[] = whole
    .map((box) => ({box: moveBox(box, scaling(photo, scaled)), view: everything, cut: false}))
    .filter(({box: {xyxy}}) => Math.max(xyxy[2] - xyxy[0], xyxy[3] - xyxy[1]) > 0.75 * tiling.overlap)
  const views = planTiles(scaled, tiling)
  for (const view of views) {
    sightings.push(...sightingsOn(view, await tiling.find(cutTile(pixels, view)), scaled, tiling.overlap))
  }
  const found = joinSeams(sightings).map((box) => roundedBox(moveBox(box, scaling(scaled, photo))))
  return {found: tiling.suppress(found, photo), zoom, tiles: views.length}
}

/**
 * Looks ever closer while the fruit is small and that finds more. `isAsked` takes the first closer look in any case.
 * A video pays for its zoom in every frame, so it stops as soon as the fruit is no longer small.
 */
export async function zoomIn(subject: Subject, tiling: Tiling, isAsked = false): Promise<Look> {
  const {photo, frame} = subject
  const {size, evidence} = tiling
  const own = (frame?.longSide ?? longSideOf(photo)) / size
  const enlarged = tiling.isFixed ? 0 : MOST_ENLARGED * Math.min(1, own)
  const closest = clamp(own, enlarged, ZOOMS[ZOOMS.length - 1])
  const small = (frame ? SMALL_IN_VIDEO : 1) * smallFruit(size)
  const enough = frame ? smallFruit(size) : 0.7 * usualFruit(size)
  const likely = ({found}: Look) => found.filter(({score}) => score >= evidence)
  const yieldOf = (look: Look) => sum(likely(look).map(({score}) => score))

  let best: Look = {found: subject.whole, zoom: 1}
  while (best.zoom < closest) {
    const {zoom} = best
    const scale = (zoom * size) / longSideOf(photo)
    const typical = weightedMedian(
      likely(best).map(({xyxy, score}) => ({value: scale * Math.sqrt(area(xyxy)), weight: score})),
    )
    const isForced = isAsked && (zoom === 1 || !typical)
    const isSmall = typical ? typical < (zoom === 1 ? small : enough) : own >= HIDING
    if (!isForced && !isSmall) break
    const wanted = typical ? (zoom * enough) / typical : zoom * BLIND_STEP
    const look = await findAtZoom(subject, Math.min(closest, ZOOMS.find((step) => step >= wanted) ?? closest), tiling)
    if (!isForced && yieldOf(look) <= WORTHWHILE * yieldOf(best)) break
    best = look
  }
  return best
}
