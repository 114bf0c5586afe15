import {posix} from 'node:path'
import type {ImageEntry} from '../../base/documents/manifest.js'

/** What an image's ids are unique in: its video, or for a photo, its folder. */
export function sequenceOf({path, frame}: ImageEntry): string {
  return frame === undefined ? `${posix.dirname(path)}/` : path
}

/** Gives every box of a track the class of its last, which the whole track voted for. */
export function settleClasses(images: ImageEntry[]): void {
  const verdicts = new Map<string, string>()
  for (const image of images.toReversed()) {
    for (const box of image.boxes ?? []) {
      if (box.id === undefined) continue
      const key = `${box.id} ${sequenceOf(image)}`
      box.class = verdicts.get(key) ?? box.class
      verdicts.set(key, box.class)
    }
  }
}
