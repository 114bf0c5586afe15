// --by: what puts a photo or a video into its row.
import {basename, posix} from 'node:path'
import {readCapture} from '../../media/image/exif.js'
import {keyFunction} from '../split/group-by.js'
import type {Item} from './tally.js'

export interface Key {
  /** The heading of its column. */
  name: string
  /** `path` is below `root`. */
  of(item: Item, path: string, root: string): Promise<string | undefined> | string | undefined
}

/** As in IMG_20240612_0931.jpg and 2024-06-12/a.jpg. */
const DATE_IN_PATH = /(?<!\d)(20\d\d)([-_.]?)(0[1-9]|1[0-2])\2(0[1-9]|[12]\d|3[01])(?=\D|$|\d{6}(\D|$))/g

/** A time in UTC, as most videos have, falls on the day that it was here. Any other is the camera's own. */
function dayOf(taken: string): string {
  const time = new Date(taken)
  if (!taken.endsWith('Z') || Number.isNaN(time.getTime())) return taken.slice(0, 10)
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

/** Never the file's own time, which copying changes. */
async function dateOf({path, taken, frames}: Item): Promise<string | undefined> {
  const time = taken ?? (frames ? undefined : (await readCapture(path)).taken)
  if (time) return dayOf(time)
  const [, year, , month, day] = [...path.matchAll(DATE_IN_PATH)].at(-1) ?? []
  return year && `${year}-${month}-${day}`
}

/** From "folder,date" or "row\d{1,2},date". A comma within brackets belongs to its pattern. */
export function parseKeys(by: string): Key[] {
  const words = by.split(/,(?![^{[(]*[}\])])/).flatMap((word) => word.trim() || [])
  let patterns = 0
  return [...new Set(words)].map((word): Key => {
    if (word === 'date') return {name: word, of: dateOf}
    if (word === 'folder')
      return {name: word, of: (_, path, root) => (path.includes('/') ? posix.dirname(path) : basename(root))}
    const keyOf = keyFunction(word, '--by')
    return {name: ++patterns > 1 ? `name ${patterns}` : 'name', of: (_, path) => keyOf(path.normalize())}
  })
}
