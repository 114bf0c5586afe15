// Tells a fruit from a box that only flickers. A count of sightings cannot, as it depends on the camera's pace.
import type {Box} from '../../base/documents/manifest.js'
import {area, centreOf, isCutAlong, type Size, type Xyxy} from '../../base/geometry/box.js'
import {mean, quantile, weightedMedian} from '../../base/statistics.js'

interface Sighting {
  frame: number
  /** The box's centre, as shares of the frame, and the logarithm of its size, which grows as the camera comes closer. */
  place: [x: number, y: number, nearness: number]
}

interface Track {
  id: number
  first: Sighting
  last: Sighting
  count: number
  /** The sightings whose score leaves no doubt. */
  sure: number
}

export interface Sightings {
  /** The next frame's tracked boxes. */
  add(boxes: Box[], size: Size): void
  /** The ids that are fruit, of those that were seen at least `least` times. */
  fruit(least: number): number[]
}

/** Any one of these makes a fruit: a share of its frames in view, a share of the typical fruit's sightings, or many sure ones. */
const SHARE_IN_VIEW = 1 / 3
const SHARE_OF_TYPICAL = 0.5
const ENOUGH_SURE = 12
/** At this share of the size at which it was found, a fruit is too far away to count as in view. */
const TOO_FAR = 0.7
const NEAR_STEPS = 5

const AXES = [0, 1, 2]

function sightingOf(xyxy: Xyxy, size: Size, frame: number): Sighting {
  const [x, y] = centreOf(xyxy)
  // A box at the frame's edge grows as its fruit comes in, which says nothing of its distance.
  const nearness = isCutAlong(0, xyxy, size) || isCutAlong(1, xyxy, size) ? Number.NaN : Math.log1p(area(xyxy)) / 2
  return {frame, place: [x / size.width, y / size.height, nearness]}
}

/** How far the scene has moved along an axis by each frame. A step that no fruit shows is the mean of the known ones around it. */
function pathOf(steps: number[]): Float64Array {
  const known = Float32Array.from(steps).filter((step) => !Number.isNaN(step))
  let [passed, at] = [0, 0]
  return Float64Array.from(steps).map((step) => {
    if (!Number.isNaN(step)) at += known[passed++]
    else if (known.length > 0) at += mean(known.subarray(Math.max(0, passed - NEAR_STEPS), passed + NEAR_STEPS))
    return at
  })
}

function isOftenFound({first, last, count}: Track, paths: Float64Array[]): boolean {
  function isInView({frame: seen, place: [x, y]}: Sighting, frame: number): boolean {
    if (!(frame in paths[0])) return false
    const [across, down, nearer] = paths.map((path) => path[frame] - path[seen])
    return Math.abs(x + across - 0.5) <= 0.5 && Math.abs(y + down - 0.5) <= 0.5 && nearer >= Math.log(TOO_FAR)
  }
  let spare = count / SHARE_IN_VIEW
  for (let frame = first.frame; frame <= last.frame; frame++) if (isInView(first, frame)) spare--
  for (let frame = first.frame - 1; spare >= 0 && isInView(first, frame); frame--) spare--
  for (let frame = last.frame + 1; spare >= 0 && isInView(last, frame); frame++) spare--
  return count > 1 && spare >= 0
}

/** Of one video, or one sequence of photos, whose boxes score `threshold` or more. */
export function createSightings(threshold: number): Sightings {
  // A slow camera gives many sightings even of what barely passes.
  const sureScore = (threshold + 1) / 2
  const tracks = new Map<number, Track>()
  // Bare numbers, as a day of video has millions. A step that no fruit shows is NaN.
  const steps: number[][] = AXES.map(() => [])
  return {
    add(boxes, size) {
      const frame = steps[0].length
      const moves: number[][] = AXES.map(() => [])
      for (const {id, xyxy, score = 1} of boxes) {
        if (id === undefined) continue
        const [before, last] = [tracks.get(id), sightingOf(xyxy, size, frame)]
        const {first = last, count = 0, sure = 0} = before ?? {}
        if (before?.last.frame === frame - 1)
          for (const axis of AXES) moves[axis].push(last.place[axis] - before.last.place[axis])
        tracks.set(id, {id, first, last, count: count + 1, sure: sure + Number(score >= sureScore)})
      }
      for (const axis of AXES) steps[axis].push(quantile(moves[axis].filter(Number.isFinite), 0.5) ?? Number.NaN)
    },
    fruit(least) {
      const [all, paths] = [[...tracks.values()], steps.map(pathOf)]
      // The typical fruit is that of the median box. It stands in where photos barely overlap, and show no path.
      const typical = weightedMedian(all.map(({count}) => ({value: count, weight: count}))) ?? 1
      const isFruit = (track: Track) =>
        track.count >= SHARE_OF_TYPICAL * typical || track.sure >= ENOUGH_SURE || isOftenFound(track, paths)
      return all.filter((track) => track.count >= least && isFruit(track)).map(({id}) => id)
    },
  }
}
