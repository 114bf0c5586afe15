// --by: what puts a photo or a video into its row.
import {basename, posix} from 'node:path'
import {InputError} from '../../base/errors.js'
import {grouped} from '../../base/grouped.js'
import {someOf} from '../../base/wording.js'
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
export async function dateOf({path, taken, frames}: Item): Promise<string | undefined> {
  const time = taken ?? (frames ? undefined : (await readCapture(path)).taken)
  if (time) return dayOf(time)
  const [, year, , month, day] = [...path.matchAll(DATE_IN_PATH)].at(-1) ?? []
  return year && `${year}-${month}-${day}`
}

export const folderOf = (path: string, root: string) => (path.includes('/') ? posix.dirname(path) : basename(root))

const isPattern = (word: string) => word !== 'date' && word !== 'folder'
const matcherOf = (pattern: string) => keyFunction(pattern, '--by')

/** From "folder,date" or "row\d{1,2},date". A comma within brackets belongs to its pattern. */
export function splitKeys(by: string): string[] {
  const words = by.split(/,(?![^{[(]*[}\])])/).flatMap((word) => word.trim() || [])
  // A pattern that is no regular expression is refused before the input is read.
  for (const word of words) matcherOf(word)
  return words
}

const matchesAny = (pattern: string, paths: string[]) => paths.some(matcherOf(pattern))

/** PowerShell hands `a,b` over as `a b`. A space is part of a pattern only where the pattern then matches. */
function splitAtSpaces(word: string, paths: string[]): string[] {
  const parts = word.split(/\s+(?![^{[(]*[}\])])/)
  if (parts.length === 1 || matchesAny(word, paths)) return [word]
  const isKey = (part: string) => !isPattern(part) || matchesAny(part, paths)
  const [first, last] = [parts[0], parts[parts.length - 1]]
  if (!isPattern(first)) return [first, ...splitAtSpaces(word.slice(first.length).trim(), paths)]
  if (!isPattern(last)) return [...splitAtSpaces(word.slice(0, -last.length).trim(), paths), last]
  return parts.every(isKey) ? parts : [word]
}

/** Refuses a pattern that matches nothing, or that gives one name to what are plainly different plots. */
function checkPattern(pattern: string, paths: string[]): void {
  const keyOf = matcherOf(pattern)
  const matched = paths.filter(keyOf)
  const refuse = (fault: string, advice: string) => new InputError(`--by ${pattern} ${fault}\n  Use ${advice}.`)
  if (matched.length === 0) {
    const advice = "`folder`, `date`, or a pattern for the part of the name that a row shares, such as 'row\\d+'"
    throw refuse(`matches no file (the first is ${paths[0]})`, advice)
  }
  const isWord = /^[\p{L}\d _-]+$/u.test(pattern)
  const takesOneDigit = /(?<!\\d)(\\d|\[0-9\])\)?$/.test(pattern)
  if (!isWord && !takesOneDigit) return
  const numbered = isWord ? `${pattern.replace(/\d+$/, '')}[-_ ]?\\d+` : pattern.replace(/\)?$/, '+$&')
  const numberOf = matcherOf(numbered)
  for (const members of grouped(matched, (path) => keyOf(path)?.toLowerCase()).values()) {
    const folders = [...new Set(isWord ? members.map((path) => posix.dirname(path)) : [])]
    const numbers = [...new Set(members.flatMap((path) => numberOf(path)?.toLowerCase() ?? []))]
    const ways = [folders.length > 1 && 'folder', numbers.length > 1 && `'${numbered}'`].filter(Boolean)
    if (ways.length === 0) continue
    throw refuse(
      `would merge ${someOf(folders.length > 1 ? folders : numbers)} into one row`,
      `--by ${ways.join(' or ')}`,
    )
  }
}

/** `paths` are those of the files, below the folder that holds them all. */
export function keysFor(words: string[], paths: string[]): Key[] {
  const normal = paths.map((path) => path.normalize())
  let patterns = 0
  return [...new Set(words.flatMap((word) => splitAtSpaces(word, normal)))].map((word): Key => {
    if (word === 'date') return {name: word, of: dateOf}
    if (word === 'folder') return {name: word, of: (_, path, root) => folderOf(path, root)}
    if (paths.length > 0) checkPattern(word, normal)
    const keyOf = matcherOf(word)
    return {name: ++patterns > 1 ? `name ${patterns}` : 'name', of: (_, path) => keyOf(path.normalize())}
  })
}
