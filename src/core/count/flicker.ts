// Tells a fruit from a box that only flickers. A count of sightings cannot, as it depends on the camera's pace.
import type {Point} from '../geometry/box.js'
import {weightedMedian} from '../statistics.js'

export interface Sighting {
  frame: number
  /** The box's centre, as shares of the frame. */
  place: Point
}

export interface Sightings {
  first: Sighting
  last: Sighting
  count: number
  /** Unbroken runs of frames: the latest, and the longest. */
  run: number
  longestRun: number
}

/** Any one of these makes a fruit: a share of its frames in view, a share of the typical fruit's sightings, or a run. */
const SHARE_IN_VIEW = 0.25
const SHARE_OF_TYPICAL = 0.5
const ENOUGH_RUN = 20

export function withSighting(before: Sightings | undefined, last: Sighting): Sightings {
  const {first = last, count = 0, longestRun = 0} = before ?? {}
  const run = before?.last.frame === last.frame - 1 ? before.run + 1 : 1
  return {first, last, count: count + 1, run, longestRun: Math.max(longestRun, run)}
}

/** From when it came into the picture until it left, had it kept its mean speed. */
function framesInView({first, last}: Sightings, frames: number): number {
  let [from, to] = [0, frames - 1]
  for (const axis of [0, 1]) {
    const speed = (last.place[axis] - first.place[axis]) / (last.frame - first.frame)
    if (!speed) continue
    const [entry, exit] = speed > 0 ? [0, 1] : [1, 0]
    from = Math.max(from, first.frame + (entry - first.place[axis]) / speed)
    to = Math.min(to, last.frame + (exit - last.place[axis]) / speed)
  }
  return to - from + 1
}

/**
 * The tracks of one sequence that are fruit. The typical one is that of the median box: it stands in where the speed
 * misleads, as when the camera comes back, or when photos barely overlap.
 */
export function withoutFlickers<Track extends Sightings>(tracks: Track[], frames: number): Track[] {
  const typical = weightedMedian(tracks.map(({count}) => ({value: count, weight: count}))) ?? 1
  return tracks.filter(
    (track) =>
      track.count >= SHARE_OF_TYPICAL * typical ||
      track.longestRun >= ENOUGH_RUN ||
      (track.count > 1 && track.count >= SHARE_IN_VIEW * framesInView(track, frames)),
  )
}
