// Tells a fruit from a box that only flickers. A number of sightings cannot, as it depends on the camera's pace and rate.
import type {ImageEntry} from '../../base/documents/manifest.js'
import {clamp} from '../../base/geometry/box.js'

/**
 * A track is a fruit once its sightings weigh 1: if it is found while the picture moves by this share of its length, or
 * for so many seconds or frames. bench/counting checks them on rendered rows and on real footage.
 */
const ENOUGH_TRAVEL = 0.06
const ENOUGH_SECONDS = 0.25
const ENOUGH_FRAMES = 8
const LEAP = 0.15

/** How much a sighting in this image weighs. `before` is the time of the frame before it. */
export function weightOfSighting({frame, time = 0, width, height, motion, cut}: ImageEntry, before = time): number {
  // Nothing says that such an image overlaps another, in which its fruit could be found again.
  if (cut || (!motion && frame === undefined)) return 1
  const [right, down, growth] = motion ?? [0, 0, 1]
  const pace = Math.hypot(right, down) / Math.max(width, height) + Math.abs(Math.log(growth)) / 2
  // One sighting alone is enough only where the next frame may not show the fruit at all.
  return Math.max(
    pace > LEAP ? 1 : Math.min(1 / 2, pace / ENOUGH_TRAVEL),
    clamp((time - before) / ENOUGH_SECONDS, 1 / ENOUGH_FRAMES, 1 / 2),
  )
}

/** `total` is what all the images of the sequence weigh together. In a very short video, half of that is enough. */
export function isFruit(weight: number, total: number): boolean {
  return weight >= 0.999 * Math.min(1, total / 2)
}
