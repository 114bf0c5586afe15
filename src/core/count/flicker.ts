// Tells a fruit from a box that only flickers. A count of sightings cannot, as it depends on the camera's pace.
import type {Point} from '../geometry/box.js'
import {mean, quantile, weightedMedian} from '../statistics.js'

interface Sighting {
  frame: number
  /** The box's centre, as shares of the frame. */
  place: Point
}

interface Track {
  id: number
  first: Sighting
  last: Sighting
  count: number
  /** Unbroken runs of frames: the latest, and the longest. */
  run: number
  longestRun: number
}

export interface Sightings {
  /** The next frame's tracked boxes. */
  add(boxes: {id: number; place: Point}[]): void
  /** The ids that are fruit, of those that were seen at least `least` times. */
  fruit(least: number): number[]
}

/** Any one of these makes a fruit: a share of its frames in view, a share of the typical fruit's sightings, or a run. */
const SHARE_IN_VIEW = 0.28
const SHARE_OF_TYPICAL = 0.5
const ENOUGH_RUN = 20
const NEAR_STEPS = 5

const byAxis = (value: (axis: number) => number): Point => [value(0), value(1)]

/** How far the scene has moved by each frame. A step that no fruit shows is the mean of the known ones around it. */
function pathOf(steps: (Point | undefined)[]): Point[] {
  const known = steps.filter((step) => step !== undefined)
  let [passed, at]: [number, Point] = [0, [0, 0]]
  return steps.map((step) => {
    const near = step ? [known[passed++]] : known.slice(Math.max(0, passed - NEAR_STEPS), passed + NEAR_STEPS)
    if (near.length > 0) at = byAxis((axis) => at[axis] + mean(near.map((each) => each[axis])))
    return at
  })
}

function isOftenFound({first, last, count}: Track, path: Point[]): boolean {
  const isInView = ({frame: seen, place}: Sighting, frame: number) =>
    frame in path && place.every((at, axis) => Math.abs(at + path[frame][axis] - path[seen][axis] - 0.5) <= 0.5)
  let spare = count / SHARE_IN_VIEW
  for (let frame = first.frame; frame <= last.frame; frame++) if (isInView(first, frame)) spare--
  for (let frame = first.frame - 1; spare >= 0 && isInView(first, frame); frame--) spare--
  for (let frame = last.frame + 1; spare >= 0 && isInView(last, frame); frame++) spare--
  return count > 1 && spare >= 0
}

/** Of one video, or one sequence of photos. */
export function createSightings(): Sightings {
  const tracks = new Map<number, Track>()
  const steps: (Point | undefined)[] = []
  return {
    add(boxes) {
      const frame = steps.length
      const moves: Point[] = []
      for (const {id, place} of boxes) {
        const [before, last] = [tracks.get(id), {frame, place}]
        const {first = last, count = 0, longestRun = 0} = before ?? {}
        const isUnbroken = before?.last.frame === frame - 1
        if (isUnbroken) moves.push(byAxis((axis) => place[axis] - before.last.place[axis]))
        const run = isUnbroken ? before.run + 1 : 1
        tracks.set(id, {id, first, last, count: count + 1, run, longestRun: Math.max(longestRun, run)})
      }
      const median = (axis: number) =>
        quantile(
          moves.map((move) => move[axis]),
          0.5,
        )
      steps.push(moves.length > 0 ? byAxis(median) : undefined)
    },
    fruit(least) {
      const [all, path] = [[...tracks.values()], pathOf(steps)]
      // The typical fruit is that of the median box. It stands in where photos barely overlap, and show no path.
      const typical = weightedMedian(all.map(({count}) => ({value: count, weight: count}))) ?? 1
      const isFruit = (track: Track) =>
        track.count >= SHARE_OF_TYPICAL * typical || track.longestRun >= ENOUGH_RUN || isOftenFound(track, path)
      return all.filter((track) => track.count >= least && isFruit(track)).map(({id}) => id)
    },
  }
}
