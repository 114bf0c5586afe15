// One fruit's place, size and nearness, kept by a Kalman filter while the camera moves. Lengths are as in motion.ts.
import {clamp, type Size} from '../../base/geometry/box.js'
import {growthAt, type Motion, moveAt, type Place, parallaxAt} from './motion.js'

/** A box's extent along one axis. */
export interface Span {
  centre: number
  length: number
  /** −1 or 1 if the frame's edge cuts off its start or its end. */
  cut: number
}

/** A box in a frame. */
export interface Sighting {
  across: Span
  down: Span
  class: string
  isWeak: boolean
}

export interface Track extends Place, Size {
  /** The covariance of x, y and nearness. */
  xx: number
  xy: number
  yy: number
  xn: number
  yn: number
  nn: number
  class: string
  sightings: number
  /** Frames since the last. */
  missed: number
  /** From 1, once the tracker has given it one. */
  id: number
}

// Standard deviations, chosen on rendered rows (bench/counting/rows.js) with seeds that no reported figure uses.
/** Of a box's place: a share of the fruit's length, and the least that it can be. */
const BOX_ERROR = 0.07
const LEAST_ERROR = 0.001
/** Of a fruit's place in each frame: by swaying, as a share of its length, and as a share of its move. */
const SWAY = 0.02
const MOVE_ERROR = 0.04
/** Of its nearness, as a share: at first, and in each frame. */
const FIRST_NEARNESS_ERROR = 0.4
const NEARNESS_DRIFT = 0.025

/** The share of a difference that a fruit's size takes on. It shrinks slowly, as leaves hide parts of it. */
const GROWING = 0.7
const SHRINKING = 0.07
/** A box of another size may lie anywhere on its fruit. This share of that play is forgiven, and as much of its square is doubt. */
const PLAY = 0.3

/** The degrees of freedom of the offsets, which follow Student's t: fruit sways and boxes jump. */
const TAILS = 3
// What a pairing loses in log-likelihood, chosen in the same way.
/** For each unit by which the logarithm of a side differs. */
const RESIZED = 4
/** Times the logarithm of the frames since the fruit was seen, and divided by the times that it was. */
const ABSENT = 0.2
const YOUNG = 3
const OTHER_CLASS = 1
/** Confident boxes get the first choice, as in ByteTrack (Zhang and others 2022). */
const WEAK = 2.5

export const lengthOf = ({width, height}: Size) => Math.max(width, height)
const boxVariance = (length: number) => (BOX_ERROR * length) ** 2 + LEAST_ERROR ** 2

export function startTrack({across, down, class: name}: Sighting, nearness: number): Track {
  // Where the frame's edge cuts a fruit off, it is taken to be round.
  const longer = Math.max(across.length, down.length)
  const [width, height] = [across, down].map(({cut, length}) => (cut ? longer : length))
  const [x, y] = [across, down].map(({centre, cut, length}) => centre + (cut * (longer - length)) / 2)
  const [xx, nn] = [boxVariance(longer), (FIRST_NEARNESS_ERROR * nearness) ** 2]
  return {
    x,
    y,
    nearness,
    width,
    height,
    xx,
    xy: 0,
    yy: xx,
    xn: 0,
    yn: 0,
    nn,
    class: name,
    sightings: 1,
    missed: 0,
    id: 0,
  }
}

/** The track a frame later. A doubt about its nearness becomes one about its place, along the camera's travel. */
export function predicted(track: Track, motion: Motion): Track {
  const {xx, xy, yy, xn, yn, nn} = track
  const move = moveAt(motion, track)
  const parallax = parallaxAt(motion, track)
  const u = parallax[0]
  const v = parallax[1]
  const growth = growthAt(motion, track)
  const noise = (SWAY * lengthOf(track)) ** 2 + MOVE_ERROR ** 2 * (move[0] ** 2 + move[1] ** 2)
  return {
    x: track.x + move[0],
    y: track.y + move[1],
    nearness: track.nearness * growth,
    width: track.width * growth,
    height: track.height * growth,
    xx: xx + u * (2 * xn + u * nn) + noise,
    xy: xy + u * yn + v * (xn + u * nn),
    yy: yy + v * (2 * yn + v * nn) + noise,
    xn: xn + u * nn,
    yn: yn + v * nn,
    nn: nn + (NEARNESS_DRIFT * track.nearness) ** 2,
    class: track.class,
    sightings: track.sightings,
    missed: track.missed + 1,
    id: track.id,
  }
}

/** A box may show only a part of its fruit, beside a leaf or the frame's edge. At the edge, only its other side tells. */
function offsetOf(found: Span, centre: number, length: number): number {
  const [apart, play] = [found.centre - centre, (found.length - length) / 2]
  return apart - (found.cut ? found.cut * play : clamp(apart, -PLAY * Math.abs(play), PLAY * Math.abs(play)))
}

/** From where the fruit was expected to where it is, and the variances of that for which the box is to blame. */
export function missOf(track: Track, {across, down}: Sighting) {
  const variance = boxVariance(lengthOf(track))
  return {
    dx: offsetOf(across, track.x, track.width),
    dy: offsetOf(down, track.y, track.height),
    xx: variance + PLAY * ((across.length - track.width) / 2) ** 2,
    yy: variance + PLAY * ((down.length - track.height) / 2) ** 2,
  }
}

const resizing = (found: Span, length: number) => (found.cut ? 0 : Math.abs(Math.log(found.length / length)))

/**
 * The logarithm of how much likelier the box shows this fruit than a new one, up to a constant.
 * `slack` is the variance of the motion's own error.
 */
export function likeness(track: Track, sighting: Sighting, slack: number): number {
  const miss = missOf(track, sighting)
  const {dx, dy} = miss
  const xx = track.xx + miss.xx + slack
  const yy = track.yy + miss.yy + slack
  const determinant = xx * yy - track.xy ** 2
  const distance = (yy * dx * dx - 2 * track.xy * dx * dy + xx * dy * dy) / determinant
  const place =
    Math.log((0.1 * lengthOf(track)) ** 2 / Math.sqrt(determinant)) - (TAILS / 2 + 1) * Math.log1p(distance / TAILS)
  const size = resizing(sighting.across, track.width) + resizing(sighting.down, track.height)
  const doubts =
    ABSENT * Math.log(track.missed) +
    YOUNG / track.sightings +
    (track.class === sighting.class ? 0 : OTHER_CLASS) +
    (sighting.isWeak ? WEAK : 0)
  return place - RESIZED * size - doubts
}

function rateOf(found: Span, length: number): number {
  return found.length > length ? GROWING : found.cut ? 0 : SHRINKING
}

/** The Kalman update, in place. */
export function correct(track: Track, sighting: Sighting): void {
  const {x, y, width, height, xx, xy, yy, xn, yn} = track
  const {across, down} = sighting
  const miss = missOf(track, sighting)
  const determinant = (xx + miss.xx) * (yy + miss.yy) - xy * xy
  /** The product of (a, b), the inverse of the miss's covariance, and (c, d). */
  const weighed = (a: number, b: number, c: number, d: number) =>
    (a * c * (yy + miss.yy) - (a * d + b * c) * xy + b * d * (xx + miss.xx)) / determinant
  const [widening, heightening] = [rateOf(across, width), rateOf(down, height)]
  track.x += weighed(xx, xy, miss.dx, miss.dy) + widening * (across.centre - x - miss.dx)
  track.y += weighed(xy, yy, miss.dx, miss.dy) + heightening * (down.centre - y - miss.dy)
  track.nearness += Math.max(-track.nearness / 2, weighed(xn, yn, miss.dx, miss.dy))
  track.width += widening * (across.length - width)
  track.height += heightening * (down.length - height)
  track.xx -= weighed(xx, xy, xx, xy)
  track.xy -= weighed(xx, xy, xy, yy)
  track.yy -= weighed(xy, yy, xy, yy)
  track.xn -= weighed(xx, xy, xn, yn)
  track.yn -= weighed(xy, yy, xn, yn)
  track.nn -= weighed(xn, yn, xn, yn)
  track.class = sighting.class
  track.sightings++
  track.missed = 0
}
