// The folders that we fill with photos. A mark keeps what we made there from passing for part of the folder around it.
import {existsSync, readFileSync} from 'node:fs'
import {basename, dirname, join} from 'node:path'
import {readPiece} from './piece.js'
import {isVideoName} from './video-names.js'

export const DERIVED_MARK = '.strawberry-derived'

/** The text of the marks whose folders people also put their own photos into. */
export const MARKS = {
  draw: 'Made by strawberry --draw.\n',
  augment: 'Made by strawberry augment, which may replace these files.\n',
}

/** Written into each picture that we draw: in a JPEG's EXIF at its start, and among a video's tags at its end. */
export const SIGNATURE = 'strawberry --draw'

export function isDrawn(path: string): boolean {
  try {
    return readPiece(path, 1024, (size) => (isVideoName(path) ? size - 1024 : 0)).includes(SIGNATURE)
  } catch {
    // Whoever opens it next reports why it cannot be read.
    return false
  }
}

/** Such as IMG_1.3fa85c09be21.mirror.jpg. */
export function isAugmentedCopy(path: string): boolean {
  return /\.[0-9a-f]{12}\.(mirror|rotate|colour|brightness|salt-pepper|gaussian)[-\d.e]*\.(jpg|png)$/.test(path)
}

export function markOf(folder: string): string | undefined {
  const mark = join(folder, DERIVED_MARK)
  return existsSync(mark) ? readFileSync(mark, 'utf8') : undefined
}

/** Which files below a folder we made: all, or those that pass a test. */
export type Derived = 'all' | ((path: string) => boolean)

/** Undefined if the folder has no mark. */
export function derivedIn(folder: string): Derived | undefined {
  const mark = markOf(folder)
  if (mark === MARKS.draw) return isDrawn
  if (mark === MARKS.augment) return (path) => isAugmentedCopy(path) || basename(path) === 'manifest.json'
  return mark === undefined ? undefined : 'all'
}

/** The same, by the nearest mark at or above an absolute folder. `known` saves looking again. */
export function derivedAround(folder: string, known = new Map<string, Derived | undefined>()): Derived | undefined {
  const parent = dirname(folder)
  if (!known.has(folder))
    known.set(folder, derivedIn(folder) ?? (parent === folder ? undefined : derivedAround(parent, known)))
  return known.get(folder)
}
