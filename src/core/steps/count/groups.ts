// The rows of the counts: one for each key of --by, or else for each photo and video.
import {isAbsolute} from 'node:path'
import {orderByName} from '../../base/files/order.js'
import {portableRelative} from '../../base/files/paths.js'
import {grouped} from '../../base/grouped.js'
import type {Reporter} from '../../base/reporter.js'
import {counted} from '../../base/wording.js'
import type {Key} from './keys.js'
import type {Item} from './tally.js'

export interface Row {
  key: Record<string, string>
  items: Item[]
}

export const UNKNOWN = 'unknown'

export const readable = (items: Item[]) => items.filter(({error}) => error === undefined)
export const isComplete = ({items}: Row) => items.every(({error}) => error === undefined)
export const nameOf = ({key}: Row) => Object.values(key).join(' ')
/** Empty unless --by names plots. */
export const plotOf = ({key: {date, file, ...key}}: Row) => Object.values(key).join(' ')
export const below = (root: string, {path}: {path: string}) => (isAbsolute(path) ? portableRelative(root, path) : path)

/** The fruit of each class, divided by `divisor`. */
export function totalOf(items: Item[], classes: string[], divisor = 1): Record<string, number> {
  const totals = new Map(classes.map((name) => [name, 0]))
  for (const {fruit} of items) for (const {box} of fruit) totals.set(box.class, (totals.get(box.class) ?? 0) + 1)
  return Object.fromEntries([...totals].map(([name, total]) => [name, Math.round((1000 * total) / divisor) / 1000]))
}

export async function rowsBy(keys: Key[], items: Item[], root: string, reporter: Reporter): Promise<Row[]> {
  if (keys.length === 0) return items.map((item) => ({key: {file: below(root, item)}, items: [item]}))
  const keyed: {key: Row['key']; item: Item}[] = []
  for (const item of items) {
    const key: Row['key'] = {}
    for (const {name, of} of keys) key[name] = (await of(item, below(root, item), root)) ?? UNKNOWN
    keyed.push({key, item})
  }
  for (const {name} of keys) {
    const lacking = readable(keyed.flatMap(({key, item}) => (key[name] === UNKNOWN ? item : [])))
    if (lacking.length === 0) continue
    const example = below(root, lacking[0])
    reporter.warn(
      `--by finds no ${name} for ${counted(lacking.length, 'file')}, such as ${example}. The row says "${UNKNOWN}".`,
    )
  }
  // Patterns ignore case, but two folders that differ in case alone are two folders.
  const groups = grouped(keyed, ({key}) => `${Object.values(key).join('\0').toLowerCase()}\0${key.folder}`)
  const rows = [...groups.values()].map((members) => ({key: members[0].key, items: members.map(({item}) => item)}))
  return orderByName([...groups.keys()]).map((at) => rows[at])
}
