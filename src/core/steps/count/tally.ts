// Counting the fruit of one run of detect, image by image.

import {type ImageEntry, type Manifest, photoPath} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {sequenceOf} from '../../vision/track/sequence.js'
import {createSightings, type Sightings, type TrackedBox} from './flicker.js'

/** A photo or a video. */
export interface Item {
  /** Absolute, or a stream's address. */
  path: string
  taken?: string
  frames?: number
  error?: string
  counts: Map<string, number>
}

interface Sequence {
  sightings: Sightings
  /** By id. The class is the last, as the tracker's vote is then complete. */
  tracks: Map<number, {class: string; firstIn: Item}>
}

const add = ({counts}: Item, name: string) => counts.set(name, (counts.get(name) ?? 0) + 1)

export function createTally(manifest: Pick<Manifest, 'root' | 'predicted'>, confidence: number) {
  const threshold = Math.max(confidence, manifest.predicted?.confidence ?? 0)
  const items = new Map<string, Item>()
  const sequences = new Map<string, Sequence>()
  const framesIn = (sequence: string) => items.get(sequence)?.frames ?? 0

  function itemOf(image: ImageEntry): Item {
    const {path, taken} = image
    const item = items.get(path) ?? {
      path: path.includes('://') ? path : photoPath(manifest, image),
      taken,
      counts: new Map(),
    }
    items.set(path, item)
    return item
  }

  return {
    add(image: ImageEntry): void {
      const item = itemOf(image)
      if (!image.boxes) item.error ??= image.error ?? `${image.path} has no boxes`
      else if (image.frame !== undefined) item.frames = (item.frames ?? 0) + 1
      const sequence: Sequence = sequences.get(sequenceOf(image)) ?? {
        sightings: createSightings(threshold),
        tracks: new Map(),
      }
      sequences.set(sequenceOf(image), sequence)
      const tracked: TrackedBox[] = []
      for (const {class: name, xyxy, id, ignore, score = 1} of image.boxes ?? []) {
        if (ignore || score < confidence) continue
        if (id === undefined && image.frame !== undefined) {
          throw new InputError(
            `the frames of ${image.path} are not tracked, so a fruit would be counted once in each\n  Detect again without --no-track.`,
          )
        }
        if (id === undefined) {
          add(item, name)
          continue
        }
        tracked.push({id, xyxy, score})
        sequence.tracks.set(id, {class: name, firstIn: sequence.tracks.get(id)?.firstIn ?? item})
      }
      sequence.sightings.add(tracked, image)
    },
    finish(): Item[] {
      for (const [name, {sightings, tracks}] of sequences) {
        // A video of nothing but flickers has no typical fruit to go by.
        const fruit = new Set(sightings.fruit(framesIn(name) >= 3 ? 2 : 1))
        for (const [id, track] of tracks) if (fruit.has(id)) add(track.firstIn, track.class)
      }
      return [...items.values()]
    },
  }
}
