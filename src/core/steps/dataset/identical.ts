// Files with the same bytes, found while reading as few as possible.
import {createHash} from 'node:crypto'
import {readFileSync, statSync} from 'node:fs'
import {readPiece} from '../../base/files/piece.js'
import {grouped} from '../../base/grouped.js'

const hashOf = (bytes: Buffer) => createHash('sha256').update(bytes).digest('base64')

/**
 * The sets of items whose files are the same, among those that `matters` accepts.
 * `sampled` compares only the size and a piece from the middle, which is enough for a warning.
 */
export function identicalFiles<Item extends {path: string}>(
  items: Item[],
  matters: (set: Item[]) => boolean,
  sampled = false,
): Item[][] {
  const narrowed = (sets: Item[][], keyOf: (path: string) => string | number) =>
    sets.flatMap((set) => [...grouped(set, ({path}) => keyOf(path)).values()].filter(matters))
  const ofOneSize = narrowed([items], (path) => statSync(path).size)
  const alike = narrowed(ofOneSize, (path) => hashOf(readPiece(path, 4096, (size) => size >>> 1)))
  return sampled ? alike : narrowed(alike, (path) => hashOf(readFileSync(path)))
}
