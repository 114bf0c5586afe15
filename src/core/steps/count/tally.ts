// Counting the fruit of one run of detect, image by image.

import {type Box, type ImageEntry, type Manifest, photoPath} from '../../base/documents/manifest.js'
import {type Thresholds, thresholdOf} from '../../base/documents/thresholds.js'
import {InputError} from '../../base/errors.js'
import {addVote, sequenceOf, type Votes, winnerOf} from '../../vision/track/sequence.js'
import {isFruit, weightOfSighting} from './flicker.js'

/** A counted fruit where it scored highest. For a track, that is among the boxes of the class that won its vote. */
export interface Fruit {
  box: Box
  image: Omit<ImageEntry, 'boxes'>
}

/** A photo or a video. */
export interface Item {
  /** Absolute, or a stream's address. */
  path: string
  taken?: string
  gps?: [latitude: number, longitude: number]
  frames?: number
  /** The time of a video's last frame. */
  seconds?: number
  error?: string
  fruit: Fruit[]
  /** Tracks that were found too briefly to count. */
  leftOut: Fruit[]
  /** A few frames of a video, evenly spaced, for the report to show. */
  stills: ImageEntry[]
}

interface Track {
  firstIn: Item
  votes: Votes
  /** Its best sighting in each class. */
  best: Map<string, Fruit>
  /** Of all its sightings. */
  weight: number
}

/** A video, or the photos of a folder. */
interface Sequence {
  tracks: Map<number, Track>
  /** What a fruit would weigh that was found in every image. */
  weight: number
}

const MOST_STILLS = 8

/** The video's length is not known until it ends, so the stills are thinned by half whenever there are too many. */
function addFrame(item: Item, image: ImageEntry): void {
  const before = item.frames ?? 0
  item.frames = before + 1
  const stride = 2 ** Math.max(0, Math.ceil(Math.log2(item.frames / MOST_STILLS)))
  if (before % stride > 0) return
  if (item.stills.length === MOST_STILLS) item.stills = item.stills.filter((_, index) => index % 2 === 0)
  item.stills.push(image)
}

export function createTally(manifest: Pick<Manifest, 'root'>, confidence: Thresholds | number) {
  const items = new Map<string, Item>()
  const sequences = new Map<string, Sequence>()

  function itemOf(image: ImageEntry): Item {
    const {path, taken, gps} = image
    const item = items.get(path) ?? {
      path: path.includes('://') ? path : photoPath(manifest, image),
      taken,
      gps,
      fruit: [],
      leftOut: [],
      stills: [],
    }
    items.set(path, item)
    return item
  }

  return {
    add(image: ImageEntry): void {
      const item = itemOf(image)
      const {boxes = [], ...picture} = image
      const weight = weightOfSighting(image, item.seconds)
      item.seconds = image.time ?? item.seconds
      if (!image.boxes) item.error ??= image.error ?? `${image.path} has no boxes`
      else if (image.frame !== undefined) addFrame(item, image)
      const sequence: Sequence = sequences.get(sequenceOf(image)) ?? {tracks: new Map(), weight: 0}
      sequences.set(sequenceOf(image), sequence)
      sequence.weight += weight
      // Outlines are most of a box's bytes, and no count needs them.
      for (const {outline, ...box} of boxes) {
        const {id, ignore, score = 1} = box
        if (ignore || score < thresholdOf(confidence, box.class)) continue
        if (id === undefined && image.frame !== undefined) {
          throw new InputError(
            `the frames of ${image.path} are not tracked, so a fruit would be counted once in each\n  Detect again without --no-track.`,
          )
        }
        if (id === undefined) {
          item.fruit.push({box, image: picture})
          continue
        }
        const track: Track = sequence.tracks.get(id) ?? {firstIn: item, votes: new Map(), best: new Map(), weight: 0}
        sequence.tracks.set(id, track)
        addVote(track.votes, box)
        // A label does not flicker.
        track.weight += box.score === undefined ? 1 : weight
        const best = track.best.get(box.class)
        if (!best || score > (best.box.score ?? 1)) track.best.set(box.class, {box, image: picture})
      }
    },
    finish(): Item[] {
      for (const sequence of sequences.values()) {
        for (const {firstIn, votes, best, weight} of sequence.tracks.values()) {
          const fruit = best.get(winnerOf(votes))
          if (fruit) firstIn[isFruit(weight, sequence.weight) ? 'fruit' : 'leftOut'].push(fruit)
        }
      }
      return [...items.values()]
    },
  }
}
