// A class's predictions over all photos, from the highest score down.
import {ANY_AREA, EVERY_LEVEL, isTarget, matchPhoto} from './match.js'
import type {ScoredPhoto} from './photo.js'

export interface Ranked {
  score: number
  /** The index of its photo. */
  photo: number
  /** One bit for each IoU level, as in a `Match`. */
  hit: number
  excused: number
}

export interface Ranking {
  /** Of the class. */
  name: string
  ranked: Ranked[]
  /** For each labelled box that should be found, the index of its photo. */
  targets: number[]
}

/** One ranking for each of `classes`, in their order. */
export function rankByClass(photos: ScoredPhoto[], classes: readonly string[], areas = ANY_AREA): Ranking[] {
  const rankings = new Map<string, Ranking>(classes.map((name) => [name, {name, ranked: [], targets: []}]))
  photos.forEach((scored, photo) => {
    for (const box of scored.truth) if (isTarget(box, areas)) rankings.get(box.class)?.targets.push(photo)
    for (const {prediction, hit, excused} of matchPhoto(scored, areas)) {
      if (excused === EVERY_LEVEL) continue
      rankings.get(prediction.class)?.ranked.push({score: prediction.score, photo, hit, excused})
    }
  })
  for (const {ranked} of rankings.values()) ranked.sort((a, b) => b.score - a.score)
  return [...rankings.values()]
}
