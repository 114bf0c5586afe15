// Joining each entry to its photo.
import {basename, extname} from 'node:path'
import {grouped} from '../../../base/grouped.js'
import {counted, shown, someOf} from '../../../base/wording.js'
import type {Entry, Fault} from '../annotations.js'
import {stemOf} from '../naming.js'
import type {Match, PhotoIndex} from './photo-index.js'

export interface Pairs {
  /** Each photo with what the label files say of it. */
  entries: Map<string, Entry[]>
  /** Label files that name no photo, and have the name of none. */
  orphans: string[]
  /** Photos that a label may or may not mean. */
  doubtful: Set<string>
  /** Photos that a label file names, and that are not there. */
  missing: string[]
  faults: Fault[]
}

/** People rename a photo and its label file together, and the name inside goes stale. */
function matchOf({file, reference, sidecar, split}: Entry, index: PhotoIndex): Match {
  const twins = sidecar ? index.twinsOf(file, reference) : []
  if (twins.length > 0) return {photos: twins, certain: true}
  const named = sidecar ? index.find(stemOf(file), file) : undefined
  if (named?.photos.length === 1 || reference === undefined) return named ?? {photos: [], certain: false}
  return index.find(reference, file, split)
}

/** One fault for all the frames of a video that are missing. */
function missingFrames(frames: Entry[]): Fault[] {
  return [...grouped(frames, ({file}) => file)].map(([file, own]) => ({
    file,
    message: `it labels a video, and lacks the photos of ${counted(own.length, 'frame')}, such as ${own[0].reference}: export with "Save images", or make them with \`ffmpeg -i VIDEO -fps_mode passthrough -start_number 0 frame_%06d.png\``,
  }))
}

/** `strict` takes no label file for a photo in another place, unless all of them lie apart from the photos. */
export function pair(entries: Entry[], index: PhotoIndex, strict: boolean): Pairs {
  const pairs: Pairs = {entries: new Map(), orphans: [], doubtful: new Set(), missing: [], faults: []}
  const matches = entries.map((entry) => ({entry, ...matchOf(entry, index)}))
  const claimOf = (photo: string, {file}: Entry) => `${extname(file)}:${photo}`
  const claimed = new Set(matches.flatMap(({entry, photos, certain}) => (certain ? claimOf(photos[0], entry) : [])))
  const frames: Entry[] = []
  const paired: {entry: Entry; photo: string}[] = []
  for (const {entry, certain, photos: found} of matches) {
    const {file, at, reference, sidecar, faults, unsubmitted} = entry
    const isGuessAllowed = (photo: string) =>
      !(strict && sidecar && claimed.size > 0) && !claimed.has(claimOf(photo, entry))
    const photos = found.filter((photo) => certain || isGuessAllowed(photo))
    if (photos.length === 1) {
      paired.push({entry, photo: photos[0]})
    } else if (photos.length > 1) {
      for (const photo of photos) pairs.doubtful.add(photo)
      const message = `${reference ?? basename(file)} could be for ${someOf(photos.map(shown))}: rename or remove one`
      pairs.faults.push({file, at, message})
    } else if (sidecar && reference === undefined) {
      pairs.orphans.push(file)
    } else {
      for (const fault of faults) pairs.faults.push(fault)
      if (reference === undefined || unsubmitted) continue
      pairs.missing.push(reference)
      if (entry.isFrame) frames.push(entry)
      else pairs.faults.push({file, at, message: `the photo ${reference} is not there`})
    }
  }
  pairs.faults.push(...missingFrames(frames))
  for (const [photo, own] of grouped(paired, (item) => item.photo))
    pairs.entries.set(
      photo,
      own.map(({entry}) => entry),
    )
  return pairs
}
