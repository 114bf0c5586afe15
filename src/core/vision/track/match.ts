// Pairing the places where fruit is expected with the boxes that were found.
import type {Point} from '../../base/geometry/box.js'
import {lengthOf, likeness, type Sighting, type Track} from './track.js'

/** Places in the two lists. */
export interface Pair {
  track: number
  sighting: number
}

/** Below this, a box is likelier a new fruit. It was chosen on rendered rows, as the constants in track.ts were. */
const LEAST_LIKENESS = -9
/** A vote counts half for a shift that is off by this share of the fruit's length. */
const VOTE_TOLERANCE = 0.25
/** With this share of the votes, no shift is needed. */
const CLEAR_MAJORITY = 0.6
/** Bounds the search for a shift in a crowded frame. */
const MOST_VOTERS = 16

function isWithin(reach: number, {x, y}: Track, {across, down}: Sighting): boolean {
  return Math.abs(across.centre - x) < reach + across.length / 2 && Math.abs(down.centre - y) < reach + down.length / 2
}

/** Each track and each box at most once, the likest first. `slack` is the variance of the motion's error. */
export function pairUp(tracks: Track[], sightings: Sighting[], slack = 0): Pair[] {
  const pairs: (Pair & {rank: number})[] = []
  for (const [track, expected] of tracks.entries()) {
    const reach = lengthOf(expected) / 2 + 2 * Math.sqrt(slack + expected.xx + expected.yy)
    if (Math.abs(expected.x) > 0.5 + reach) continue
    for (let sighting = 0; sighting < sightings.length; sighting++) {
      const found = sightings[sighting]
      if (!isWithin(reach, expected, found)) continue
      const rank = likeness(expected, found, slack)
      if (rank > LEAST_LIKENESS) pairs.push({track, sighting, rank})
    }
  }
  const [pairedTracks, pairedBoxes] = [new Set<number>(), new Set<number>()]
  return pairs
    .sort((a, b) => b.rank - a.rank)
    .filter(
      ({track, sighting}) =>
        !pairedTracks.has(track) && !pairedBoxes.has(sighting) && pairedTracks.add(track) && pairedBoxes.add(sighting),
    )
}

/**
 * The shift that lays the pattern of the tracks best on the boxes, for when the picture follows the background or a leaf.
 * Each track votes for its offsets to the boxes near it. Shifts beyond `reach` need many more votes.
 */
export function commonShift(tracks: Track[], sightings: Sighting[], reach: number): Point {
  const voters = tracks.filter((_, at) => at % Math.ceil(tracks.length / MOST_VOTERS) === 0)
  const ballots = voters.map((track) => ({
    tolerance: (VOTE_TOLERANCE * lengthOf(track)) ** 2,
    offsets: sightings
      .filter((found) => isWithin(2 * reach, track, found))
      .map(({across, down}) => ({x: across.centre - track.x, y: down.centre - track.y})),
  }))
  function supportOf([dx, dy]: Point): number {
    let votes = 0
    for (const {tolerance, offsets} of ballots) {
      let nearest = Infinity
      for (const {x, y} of offsets) nearest = Math.min(nearest, (x - dx) ** 2 + (y - dy) ** 2)
      votes += 1 / (1 + nearest / tolerance)
    }
    return votes - (dx * dx + dy * dy) / reach ** 2
  }
  let best = {shift: [0, 0] as Point, support: supportOf([0, 0])}
  if (best.support > CLEAR_MAJORITY * voters.length) return best.shift
  for (const {x, y} of ballots.flatMap(({offsets}) => offsets)) {
    const shift: Point = [x, y]
    const support = supportOf(shift)
    if (support > best.support) best = {shift, support}
  }
  return best.shift
}
