// Whether a photo needs tiles, and how fine: the fruit that the network finds on the whole photo tells.

import type {ScoredBox} from '../../base/documents/manifest.js'
import {area, clamp, type Size, type Xyxy} from '../../base/geometry/box.js'
import {moveBox, roundedBox, scaling} from '../../base/geometry/move.js'
import {weightedMedian} from '../../base/statistics.js'
import {isPixels, type Photo} from '../../media/image/letterbox.js'
import {type Pixels, readPixels, resizePixels, scaledToLongSide} from '../../media/image/photo.js'
import {cutTile, joinSeams, OVERLAP, planTiles, type Sighting, sightingsOn} from './tiles.js'

/**
 * In pixels of the network's input, whose finest cells are 8 wide: fruit that is near to being lost, and fruit that is
 * as in an ordinary photo. A model of a smaller size has learnt smaller fruit.
 */
const smallFruit = (size: number) => clamp(size / 20, 16, 24)
const usualFruit = (size: number) => clamp(size / 10, 32, 64)
/** Photos up to this long side are never tiled unasked. */
const ORDINARY_SIDE = 1024
/** Bounds the time and the memory that one photo takes: at most 21×21 tiles. */
const MOST_ZOOM = 16
/** How much closer to look when nothing is found. */
const BLIND_STEP = 3

export interface Tiling {
  /** The network's input, and so the side of a tile. */
  size: number
  /** Boxes from this score up say how large the fruit is. */
  evidence: number
  /** The boxes on one tile, down to that score at least. */
  find(tile: Pixels): Promise<ScoredBox[]>
}

export function isLarge({width, height}: Size, size: number): boolean {
  const side = Math.max(width, height)
  return side > ORDINARY_SIDE && side >= 2 * size
}

/** The median size of the fruit, when the photo is scaled to `longSide`. Likelier boxes weigh more. */
function typicalSize(found: ScoredBox[], photo: Size, longSide: number, evidence: number): number | undefined {
  const scale = longSide / Math.max(photo.width, photo.height)
  const likely = found.filter(({score}) => score >= evidence)
  return weightedMedian(likely.map(({xyxy, score}) => ({value: scale * Math.sqrt(area(xyxy)), weight: score})))
}

export function isFruitSmall(found: ScoredBox[], photo: Size, {size, evidence}: Omit<Tiling, 'find'>): boolean {
  return (typicalSize(found, photo, size, evidence) ?? Infinity) < smallFruit(size)
}

async function findAtZoom(source: Photo, photo: Size, whole: ScoredBox[], zoom: number, {size, find}: Tiling) {
  const scaled = scaledToLongSide(photo, Math.round(zoom * size))
  const pixels = await (isPixels(source) ? resizePixels(source, scaled) : readPixels(source, scaled))
  const everything: Xyxy = [0, 0, scaled.width, scaled.height]
  // What fits well into the overlap is seen better on a tile.
  const sightings: Sighting[] = whole
    .map((box) => ({box: moveBox(box, scaling(photo, scaled)), view: everything, cut: false}))
    .filter(({box: {xyxy}}) => Math.max(xyxy[2] - xyxy[0], xyxy[3] - xyxy[1]) > 0.75 * OVERLAP * size)
  const views = planTiles(scaled, size)
  for (const view of views) sightings.push(...sightingsOn(view, await find(cutTile(pixels, view)), scaled))
  const found = joinSeams(sightings).map((box) => roundedBox(moveBox(box, scaling(scaled, photo))))
  return {found, tiles: views.length}
}

/** Looks ever closer, until the fruit is large enough or the photo has no more pixels. `whole` was found without tiles. */
export async function findOnTiles(source: Photo, photo: Size, whole: ScoredBox[], tiling: Tiling) {
  const {size, evidence} = tiling
  const closest = Math.min(MOST_ZOOM, Math.max(photo.width, photo.height) / size)
  let result: {found: ScoredBox[]; tiles?: number} = {found: whole}
  for (let zoom = 1; zoom < closest; ) {
    const typical = typicalSize(result.found, photo, zoom * size, evidence)
    if (zoom > 1 && typical !== undefined && typical >= 0.7 * usualFruit(size)) break
    zoom = Math.min(closest, zoom * Math.max(1.5, typical ? usualFruit(size) / typical : BLIND_STEP))
    result = await findAtZoom(source, photo, whole, zoom, tiling)
  }
  return result
}
