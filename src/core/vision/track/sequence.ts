// What holds for a whole track: the images that its id is unique in, and the class that its boxes vote for.
import {posix} from 'node:path'
import type {Box, ImageEntry} from '../../base/documents/manifest.js'
import {grouped} from '../../base/grouped.js'
import {weightedMedian} from '../../base/statistics.js'

/** What an image's ids are unique in: its video, or for a photo, its folder. */
export function sequenceOf({path, frame}: ImageEntry): string {
  return frame === undefined ? `${posix.dirname(path)}/` : path
}

/** By class, the sum of the scores of a track's boxes. */
export type Votes = Map<string, number>

export function addVote(votes: Votes, {class: name, score = 1}: Box): Votes {
  return votes.set(name, (votes.get(name) ?? 0) + score)
}

export function winnerOf(votes: Votes): string {
  return [...votes].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0]
}

/** Gives every box its track's class. A box that is outvoted also takes the median `ripeness` of those that won. */
export function settleClasses(images: ImageEntry[]): void {
  const tracked = images.flatMap((image) =>
    (image.boxes ?? []).flatMap((box) => (box.id === undefined ? [] : {box, track: `${box.id} ${sequenceOf(image)}`})),
  )
  for (const members of grouped(tracked, ({track}) => track).values()) {
    const boxes = members.map(({box}) => box)
    const winner = winnerOf(boxes.reduce(addVote, new Map()))
    const ripeness = weightedMedian(
      boxes.flatMap(({class: name, ripeness: value, score: weight = 1}) =>
        name === winner && value !== undefined ? {value, weight} : [],
      ),
    )
    for (const box of boxes)
      if (box.class !== winner) Object.assign(box, {class: winner}, box.ripeness !== undefined && {ripeness})
  }
}
