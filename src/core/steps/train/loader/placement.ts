// A training image is a few photos laid on a square canvas. Its pixels and its boxes both follow from these placements.
import type {Xyxy} from '../../../base/geometry/box.js'
import {moveBox, type Transform} from '../../../base/geometry/move.js'
import type {Random} from '../../../base/random.js'
import type {Colouring} from './colouring.js'
import type {TrainingPhoto} from './photos.js'

export interface Placement {
  photo: number
  /** Where the photo's corners land. Right lies before left if it is mirrored, and bottom before top if it is upside down. */
  frame: Xyxy
  /** The whole pixels of the canvas that it may cover. */
  region: Xyxy
  colouring: Colouring
}

export interface Scene {
  photos: TrainingPhoto[]
  /** The long side of a photo at its usual scale. */
  size: number
  canvas: number
  random: Random
}

export interface Augmentation {
  /** The long sides at which photos are cached, as multiples of the size. */
  cachedScales: number[]
  /** A box with less than this share of itself in view is no target. */
  minVisible: number
  /** Lays out the photo with others. */
  place(scene: Scene, photo: number): Placement[]
}

/** From shares of the photo to pixels of the canvas. */
export function toCanvas([left, top, right, bottom]: Xyxy): Transform {
  return (x, y) => [left + x * (right - left), top + y * (bottom - top)]
}

export function onCanvas(frame: Xyxy, shares: Xyxy): Xyxy {
  return moveBox({xyxy: shares}, toCanvas(frame)).xyxy
}

export function intersection(a: Xyxy, b: Xyxy): Xyxy {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])]
}

/** The whole pixels that a placement covers. */
export function coveredBy({frame, region}: Placement): Xyxy {
  return intersection(onCanvas(frame, [0, 0, 1, 1]).map(Math.round) as Xyxy, region)
}
