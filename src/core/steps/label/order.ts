// Which photo to show next. `bench/training/label-order.js` sets this order against a random one.
import {sum} from '../../base/statistics.js'
import {type Fingerprint, fingerprintPhoto} from '../../media/duplicates/fingerprint.js'
import {matchesInPlace, matchesMoved} from '../../media/duplicates/match.js'
import {pixelsToSharp, readPixels} from '../../media/image/photo.js'
import type {Guess} from './protocol.js'

export interface Looks {
  /** The square roots of a colour histogram, so that the distance between two is Hellinger's. */
  colours: Float32Array
  print: Fingerprint
}

const THUMBNAIL = {width: 120, height: 120}

export async function looksOf(photo: string): Promise<Looks> {
  const pixels = await readPixels(photo, THUMBNAIL)
  const {data} = pixels
  const counts = new Float32Array(64)
  for (let at = 0; at < data.length; at += 3)
    counts[((data[at] >> 6) << 4) | ((data[at + 1] >> 6) << 2) | (data[at + 2] >> 6)]++
  const [print] = await fingerprintPhoto(await pixelsToSharp(pixels).png({compressionLevel: 0}).toBuffer())
  return {colours: counts.map((count) => Math.sqrt((3 * count) / data.length)), print}
}

/** About the number of boxes that could go either way: each counts 1 at its threshold, and less further from it. */
export function uncertaintyOf(guesses: Guess[]): number {
  return sum(guesses.map(({margin}) => 1 / Math.cosh(margin / 2) ** 2))
}

function distance({colours: first}: Looks, {colours: second}: Looks): number {
  let squares = 0
  for (let bin = 0; bin < first.length; bin++) squares += (first[bin] - second[bin]) ** 2
  return Math.sqrt(squares)
}

export interface Candidate {
  path: string
  looks: Looks
  uncertainty: number
}

/** Near-duplicates are sought among this many of the done photos, the nearest in colour. */
const NEIGHBOURS = 8
/** Novelty is judged for this many of the most uncertain photos, so that a choice among thousands stays quick. */
const SHORTLIST = 200

/** Chooses photos one after another, and remembers the near-duplicates that it has met. */
export function createOrder() {
  const duplicates = new Set<string>()

  /** The most uncertain photo that is unlike those `done`. Near-duplicates of those come only when no other is left. */
  return function mostUseful(candidates: Candidate[], done: Looks[]): string | undefined {
    const ranked = candidates.toSorted((a, b) => b.uncertainty - a.uncertainty)
    const open = ranked.filter(({path}) => !duplicates.has(path))
    for (let start = 0; start < open.length; start += SHORTLIST) {
      const judged = open.slice(start, start + SHORTLIST).map(({path, looks, uncertainty}) => {
        const nearest = done.map((other) => ({other, apart: distance(looks, other)})).sort((a, b) => a.apart - b.apart)
        const worth = (1 + uncertainty) * (nearest[0]?.apart ?? 1)
        return {path, print: looks.print, neighbours: nearest.slice(0, NEIGHBOURS), worth}
      })
      for (const {path, print, neighbours} of judged.sort((a, b) => b.worth - a.worth)) {
        if (!neighbours.some(({other}) => matchesInPlace(print, other.print) || matchesMoved(print, other.print)))
          return path
        duplicates.add(path)
      }
    }
    return ranked[0]?.path
  }
}
