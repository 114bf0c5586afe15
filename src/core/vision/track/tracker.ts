// Lasting ids for fruit that stands still before a moving camera.
import type {Box} from '../../base/documents/manifest.js'
import {
  area,
  centreOf,
  clamp,
  clip,
  iou,
  isCutAlong,
  type Point,
  type Size,
  type Xyxy,
} from '../../base/geometry/box.js'
import {quantile} from '../../base/statistics.js'
import type {Pixels} from '../../media/image/photo.js'
import {fittestMotion, type Pair, pairUp, patternShift} from './match.js'
import {estimateMotions} from './motion.js'
import {type Texture, textureOf} from './texture.js'
import {inUnits, moveBox, STILL, type Warp} from './warp.js'

/** Frames for which an unseen fruit's place is kept: behind a leaf, or out of the picture. */
const MEMORY = 300
const RECENT = 5
/** A fruit that has grown to so many times the frame's area has passed the camera. */
const MOST_FRAMES_FILLED = 4
/** The likeness that a box needs to join a track, and the same when the camera's motion was lost since the last one. */
const LEAST_LIKENESS = 0.12
const LEAST_WHEN_ADRIFT = 0.4
const SAME_PLACE = 0.5
/** The share of a fruit's hidden length that is still believed a frame later. A slow leaf takes dozens to pass. */
const HIDDEN_KEPT = 0.98
/** Frames for which a lost camera is sought in the last frame before it was lost. */
const LONGEST_BLACKOUT = 45

interface Track {
  id: number
  /** Where the fruit is now, seen or not. */
  xyxy: Xyxy
  lastSeen: number
  sightings: number
  adrift: boolean
  /** The sum of the scores of each class. */
  votes: Map<string, number>
}

export interface Tracker {
  /** The next frame's boxes, each with its `id` and the class voted so far. `size` is what the boxes refer to. */
  track(pixels: Pixels, boxes: Box[], size?: Size): Box[]
}

function vote({votes}: Track, {class: name, score = 1}: Box): string {
  votes.set(name, (votes.get(name) ?? 0) + score)
  return [...votes].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0]
}

/** How far the found fruit is from where it was expected, as when it is nearer than the ground that the motion follows. */
function commonMiss(pairs: Pair[], tracks: Track[], found: Xyxy[], size: Size): Point {
  const misses = pairs
    .filter((pair) => pair.likeness > 0.5)
    .map((pair) => [centreOf(clip(tracks[pair.expected].xyxy, size)), centreOf(found[pair.found])])
  const along = (axis: number) =>
    quantile(
      misses.map(([from, to]) => to[axis] - from[axis]),
      0.5,
    )
  return misses.length >= 3 ? [along(0), along(1)] : [0, 0]
}

/**
 * A box that is smaller than its fruit was is likely a part, beside a leaf or the frame's edge. The fruit keeps its size
 * and, as far as the box allows, its place, so that it is known when its other side comes out.
 */
function wholeFruit(found: Xyxy, known: Xyxy, frame: Size): Xyxy {
  const [across, down] = [0, 1].map((axis) => {
    const [start, end] = [found[axis], found[axis + 2]]
    const hidden = Math.max(0, known[axis + 2] - known[axis] - (end - start))
    const kept = isCutAlong(axis, found, frame) ? hidden : HIDDEN_KEPT * hidden
    const before = hidden && (kept / hidden) * clamp(start - known[axis], 0, hidden)
    return [start - before, end + kept - before]
  })
  return [across[0], down[0], across[1], down[1]]
}

export function createTracker(): Tracker {
  let tracks: Track[] = []
  let [frame, lastId] = [0, 0]
  let previous: Texture | undefined
  let lastMotion = STILL
  /** The last frame before the motion was lost, and where the fruit was then. */
  let anchor: {texture: Texture; frame: number; places: Map<Track, Xyxy>} | undefined

  function moveAll(motion: Warp): void {
    for (const track of tracks) track.xyxy = moveBox(motion, track.xyxy)
  }

  /** Where the fruit was seen in the last few frames. */
  const recentPlaces = () => tracks.filter(({lastSeen}) => frame - lastSeen <= RECENT).map(({xyxy}) => xyxy)

  function followCamera(before: Texture, now: Texture, found: Xyxy[], size: Size): void {
    const longSide = Math.max(size.width, size.height)
    const motionsSince = (texture: Texture, expected: Warp) =>
      estimateMotions(texture, now, inUnits(expected, 1 / longSide)).map((motion) => inUnits(motion, longSide))
    const motion = fittestMotion(motionsSince(before, lastMotion), recentPlaces(), found, size)
    lastMotion = motion ?? lastMotion
    if (anchor && frame - anchor.frame > LONGEST_BLACKOUT) anchor = undefined
    const sinceAnchor = anchor && motionsSince(anchor.texture, STILL)[0]
    if (!motion) {
      const sure = tracks.filter(({adrift}) => !adrift)
      anchor ??= {texture: before, frame, places: new Map(sure.map((track) => [track, track.xyxy]))}
      for (const track of tracks) track.adrift = true
    }
    moveAll(lastMotion)
    if (!anchor || !sinceAnchor) return
    for (const [track, place] of anchor.places) {
      if (track.adrift) Object.assign(track, {xyxy: moveBox(sinceAnchor, place), adrift: false})
    }
    anchor = undefined
  }

  return {
    track(pixels, boxes, size = pixels) {
      frame++
      const largest = MOST_FRAMES_FILLED * size.width * size.height
      tracks = tracks.filter(({lastSeen, xyxy}) => frame - lastSeen <= MEMORY && area(xyxy) < largest)
      const texture = textureOf(pixels)
      const found = boxes.map(({xyxy}) => xyxy)
      if (previous) followCamera(previous, texture, found, size)
      previous = texture
      const shift = patternShift(recentPlaces(), found, size)
      if (shift) moveAll({...STILL, dx: shift[0], dy: shift[1]})

      const least = (place: number) => (tracks[place].adrift ? LEAST_WHEN_ADRIFT : LEAST_LIKENESS)
      const pairs = pairUp(
        tracks.map(({xyxy}) => xyxy),
        found,
        size,
        least,
      )
      const [dx, dy] = commonMiss(pairs, tracks, found, size)
      moveAll({...STILL, dx, dy})

      const trackOf = new Map(pairs.map((pair) => [pair.found, tracks[pair.expected]]))
      // Two tracks in one place are one fruit. Left alone, they would take turns and both be counted.
      const matched = new Set(trackOf.values())
      for (const [at, track] of trackOf) {
        const twin = tracks.find((other) => !matched.has(other) && iou(other.xyxy, found[at]) > SAME_PLACE)
        if (!twin) continue
        const [kept, dropped] = twin.sightings > track.sightings ? [twin, track] : [track, twin]
        trackOf.set(at, kept)
        matched.add(twin)
        dropped.lastSeen = -Infinity
      }
      return boxes.map((box, at) => {
        const track = trackOf.get(at) ?? {
          id: ++lastId,
          xyxy: box.xyxy,
          lastSeen: frame,
          adrift: false,
          sightings: 0,
          votes: new Map(),
        }
        if (!trackOf.has(at)) tracks.push(track)
        Object.assign(track, {xyxy: wholeFruit(box.xyxy, track.xyxy, size), lastSeen: frame, adrift: false})
        track.sightings++
        return {...box, class: vote(track, box), id: track.id}
      })
    },
  }
}
