// Counting the fruit of one run of detect, image by image.

import {type Box, type ImageEntry, type Manifest, photoPath} from '../../base/documents/manifest.js'
import {lowestThreshold, type Thresholds, thresholdOf} from '../../base/documents/thresholds.js'
import {InputError} from '../../base/errors.js'
import {sequenceOf} from '../../vision/track/sequence.js'
import {createSightings, type Sightings} from './flicker.js'

/** A counted fruit where it scored highest. A track's class is its vote. */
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
  /** A few frames of a video, evenly spaced, for the report to show. */
  stills: ImageEntry[]
}

interface Sequence {
  sightings: Sightings
  /** By id. The class is the last, as the tracker's vote is then complete. */
  tracks: Map<number, {class: string; firstIn: Item; best: Fruit}>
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

export function createTally(manifest: Pick<Manifest, 'root' | 'predicted'>, confidence: Thresholds | number) {
  const threshold = Math.max(lowestThreshold(confidence), manifest.predicted?.confidence ?? 0)
  const items = new Map<string, Item>()
  const sequences = new Map<string, Sequence>()
  const framesIn = (sequence: string) => items.get(sequence)?.frames ?? 0

  function itemOf(image: ImageEntry): Item {
    const {path, taken, gps} = image
    const item = items.get(path) ?? {
      path: path.includes('://') ? path : photoPath(manifest, image),
      taken,
      gps,
      fruit: [],
      stills: [],
    }
    items.set(path, item)
    return item
  }

  return {
    add(image: ImageEntry): void {
      const item = itemOf(image)
      const {boxes = [], ...picture} = image
      item.seconds = image.time ?? item.seconds
      if (!image.boxes) item.error ??= image.error ?? `${image.path} has no boxes`
      else if (image.frame !== undefined) addFrame(item, image)
      const sequence: Sequence = sequences.get(sequenceOf(image)) ?? {
        sightings: createSightings(threshold),
        tracks: new Map(),
      }
      sequences.set(sequenceOf(image), sequence)
      const tracked: Box[] = []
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
        tracked.push(box)
        const {firstIn = item, best} = sequence.tracks.get(id) ?? {}
        const isBest = !best || score > (best.box.score ?? 1)
        sequence.tracks.set(id, {class: box.class, firstIn, best: isBest ? {box, image: picture} : best})
      }
      sequence.sightings.add(tracked, image)
    },
    finish(): Item[] {
      for (const [name, {sightings, tracks}] of sequences) {
        // A video of nothing but flickers has no typical fruit to go by.
        const fruit = new Set(sightings.fruit(framesIn(name) >= 3 ? 2 : 1))
        for (const [id, {class: vote, firstIn, best}] of tracks) {
          if (fruit.has(id)) firstIn.fruit.push({...best, box: {...best.box, class: vote}})
        }
      }
      return [...items.values()]
    },
  }
}
