// The fruit of one unbroken take, and how a frame moves it: guess the motion, pair, fit the motion, pair again.
import type {Point} from '../../base/geometry/box.js'
import {quantile} from '../../base/statistics.js'
import {commonShift, pairUp} from './match.js'
import {fitMotion, type Motion, moveAt, NO_MOTION, type Observation} from './motion.js'
import type {Move} from './ransac.js'
import {correct, lengthOf, missOf, predicted, type Sighting, startTrack, type Track} from './track.js'

export interface Scene {
  tracks: Track[]
  /** Into the last frame. */
  motion: Motion
  /** That of the typical fruit in view. */
  nearness: number
  /** How the fruit has lately moved beyond the picture, which may follow the background. */
  lead: Motion
}

export interface Step {
  scene: Scene
  /** The track of each sighting, if it has one. */
  owners: (Track | undefined)[]
  /** How many sightings joined a known track. */
  paired: number
}

export const EMPTY_SCENE: Scene = {tracks: [], motion: NO_MOTION, nearness: 1, lead: NO_MOTION}

/** The standard deviation of a patch's move. It is under a pixel, but the patch may be nearer or further than the fruit. */
const FLOW_ERROR = 0.005
/** That of the guessed motion, as a share of the pace, and how far a vote looks: beyond the pace, and without any flow. */
const GUESS_ERROR = 0.3
const REACH = 0.015
const BLIND_REACH = 0.1
/** A pair that is off by two standard deviations weighs half. */
const OUTLIER = 4
const LEAD_KEPT = 0.9
/** A fruit is forgotten after so many frames unseen, when it is so many views away, or when it has passed the camera. */
const MEMORY = 900
const FURTHEST = 4
const LONGEST = 2

export const typicalMove = ({nearness}: Scene, motion: Motion) => moveAt(motion, {x: 0, y: 0, nearness})

/**
 * How far each term of the motion may stray from its prior. Travel is the freest, so that steady motion is put down to it
 * and teaches each fruit's nearness. If the camera only pans, all fruit then seems equally near, which does no harm.
 */
function freedomOf({nearness}: Scene, pace: number): number[] {
  const [turn, travel] = [0.003 + 0.1 * pace, (0.002 + 0.3 * pace) / nearness]
  return [turn, turn, turn, 0.0005, travel, travel, travel]
}

/** A camera keeps its travel from frame to frame, but not its shake. */
function guessMotion(scene: Scene, moves: Move[]): Motion {
  if (moves.length === 0) return scene.motion
  const {nearness, lead} = scene
  const observations = moves.map(({from: [x, y], to}): Observation => {
    const [dx, dy] = moveAt(lead, {x, y, nearness})
    return {
      place: {x, y, nearness},
      move: [to[0] - x + dx, to[1] - y + dy],
      variance: [FLOW_ERROR ** 2, FLOW_ERROR ** 2],
    }
  })
  const travel = scene.motion.map((value, at) => (at < 4 ? 0 : value))
  return fitMotion(observations, travel, freedomOf(scene, Math.hypot(...observations[0].move)))
}

/** The motion that the fruit shows. Pairs that disagree with the rest weigh less in a second fit. */
function refitMotion(scene: Scene, sightings: Sighting[], guess: Motion, hasFlow: boolean): Motion {
  const pace = Math.max(...[guess, scene.motion].map((motion) => Math.hypot(...typicalMove(scene, motion))))
  const recent = scene.tracks.filter(({missed}) => missed < 2)
  const placesAfter = (motion: Motion) => recent.map((track) => predicted(track, motion))
  const shift: Point = commonShift(placesAfter(guess), sightings, hasFlow ? REACH + pace : BLIND_REACH)
  const shifted = guess.with(4, guess[4] + shift[0] / scene.nearness).with(5, guess[5] + shift[1] / scene.nearness)

  const expected = placesAfter(shifted)
  const observations = pairUp(expected, sightings, (GUESS_ERROR * pace) ** 2).map(({track, sighting}): Observation => {
    const [place, {xx, yy}] = [recent[track], expected[track]]
    const miss = missOf(expected[track], sightings[sighting])
    const [dx, dy] = moveAt(shifted, place)
    return {place, move: [dx + miss.dx, dy + miss.dy], variance: [miss.xx + xx, miss.yy + yy]}
  })
  const first = fitMotion(observations, shifted, freedomOf(scene, pace))
  const reweighted = observations.map(({place, move, variance}): Observation => {
    const [dx, dy] = moveAt(first, place)
    const doubt = 1 + ((move[0] - dx) ** 2 / variance[0] + (move[1] - dy) ** 2 / variance[1]) / OUTLIER
    return {place, move, variance: [doubt * variance[0], doubt * variance[1]]}
  })
  return fitMotion(reweighted, shifted, freedomOf(scene, pace))
}

const isRemembered = (track: Track) =>
  track.missed <= MEMORY && lengthOf(track) < LONGEST && Math.abs(track.x) + Math.abs(track.y) < FURTHEST

/** The scene a frame later. The one given is not changed. `moves` are those of the picture, if it shows any. */
export function advance(scene: Scene, sightings: Sighting[], moves: Move[]): Step {
  const guess = guessMotion(scene, moves)
  const motion = refitMotion(scene, sightings, guess, moves.length > 0)
  const tracks = scene.tracks.map((track) => predicted(track, motion))
  const owners: Step['owners'] = sightings.map(() => undefined)
  for (const {track, sighting} of pairUp(tracks, sightings)) {
    correct(tracks[track], sightings[sighting])
    owners[sighting] = tracks[track]
  }
  const known = owners.flatMap((track) => track?.nearness ?? [])
  const nearness = quantile(known, 0.5) ?? scene.nearness
  for (const [at, sighting] of sightings.entries()) {
    if (owners[at] || sighting.isWeak) continue
    owners[at] = startTrack(sighting, nearness)
    tracks.push(owners[at])
  }
  const lead = scene.lead.map((value, at) => LEAD_KEPT * (value + motion[at] - guess[at]))
  return {scene: {tracks: tracks.filter(isRemembered), motion, nearness, lead}, owners, paired: known.length}
}
