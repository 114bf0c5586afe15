// The count step: from predictions to numbers of fruit.

import {isAbsolute} from 'node:path'
import type {CountedGroup, Counts} from '../../base/documents/counts.js'
import type {Manifest} from '../../base/documents/manifest.js'
import {assertWhole} from '../../base/documents/shard.js'
import {InputError} from '../../base/errors.js'
import {orderByName} from '../../base/files/order.js'
import {commonFolder, portableRelative} from '../../base/files/paths.js'
import {grouped} from '../../base/grouped.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {counted} from '../../base/wording.js'
import {type Key, parseKeys} from './keys.js'
import {type CountInput, readPieces} from './read.js'
import {createTally, type Item} from './tally.js'

export interface CountOptions {
  /** What makes a row: `folder`, `date` or a pattern for the name, with commas between. */
  by?: string
  /** The lowest score that counts. */
  confidence?: number
  reporter?: Reporter
}

/** A cut-off this low is for scoring a model, and nobody's idea of a fruit. */
const SCORING_CUT_OFF = 0.01
const UNKNOWN = 'unknown'

function confidenceFor({predicted}: Manifest, {confidence, reporter = silent}: CountOptions): number {
  if (confidence !== undefined && predicted && confidence < predicted.confidence) {
    reporter.warn(`boxes below ${predicted.confidence} were left out by detect, so they cannot be counted.`)
  }
  if (confidence !== undefined || !predicted?.threshold || predicted.confidence > SCORING_CUT_OFF)
    return confidence ?? 0
  reporter.note(`Counting boxes from the model's threshold of ${predicted.threshold} up.`)
  return predicted.threshold
}

async function readItems(inputs: CountInput[], options: CountOptions) {
  const runs: {manifest: Manifest; tally: ReturnType<typeof createTally>}[] = []
  const classes = new Set<string>()
  for (const input of inputs) {
    for await (const piece of readPieces(input, options.reporter ?? silent)) {
      if ('images' in piece) {
        if (!piece.predicted && piece.classes.length === 0) {
          throw new InputError(
            'there are no boxes to count\n  Find them first: strawberry detect photos | strawberry count',
          )
        }
        runs.push({manifest: {...piece, images: []}, tally: createTally(piece, confidenceFor(piece, options))})
        for (const name of piece.classes) classes.add(name)
      }
      for (const image of 'images' in piece ? piece.images : [piece]) runs[runs.length - 1].tally.add(image)
    }
  }
  const shards = runs.flatMap(({manifest}) => (manifest.shard ? manifest : []))
  if (shards.length > 0) assertWhole(shards)
  const items = runs.flatMap(({tally}) => tally.finish())
  const seen = new Set<string>()
  const repeated = items.find(({path}) => seen.size === seen.add(path).size)
  if (repeated) options.reporter?.warn(`${repeated.path} is in more than one input, and is counted each time.`)
  for (const {fruit} of items) for (const {box} of fruit) classes.add(box.class)
  return {items, classes: [...classes], root: commonFolder(runs.map(({manifest}) => manifest.root))}
}

function totalOf(items: Item[], classes: string[], divisor = 1): Record<string, number> {
  const byClass = grouped(
    items.flatMap(({fruit}) => fruit),
    ({box}) => box.class,
  )
  const sum = (name: string) => byClass.get(name)?.length ?? 0
  return Object.fromEntries(classes.map((name) => [name, Math.round((1000 * sum(name)) / divisor) / 1000]))
}

const readable = (items: Item[]) => items.filter(({error}) => error === undefined)
const below = (root: string, {path}: Item) => (isAbsolute(path) ? portableRelative(root, path) : path)

async function groupsOf(items: Item[], keys: Key[], classes: string[], root: string, reporter: Reporter) {
  const groups = new Map<string, {key: CountedGroup['key']; members: Item[]}>()
  for (const item of items) {
    const key: CountedGroup['key'] = {}
    for (const {name, of} of keys) key[name] = (await of(item, below(root, item), root)) ?? UNKNOWN
    const label = Object.values(key).join('\0').toLowerCase()
    const group = groups.get(label) ?? {key, members: []}
    groups.set(label, group)
    group.members.push(item)
  }
  const unordered = [...groups.values()]
  for (const {name} of keys) {
    const lacking = unordered.flatMap(({key, members}) => (key[name] === UNKNOWN ? readable(members) : []))
    if (lacking.length === 0) continue
    const example = below(root, lacking[0])
    reporter.warn(
      `--by finds no ${name} for ${counted(lacking.length, 'file')}, such as ${example}. The row says "${UNKNOWN}".`,
    )
  }
  return orderByName([...groups.keys()]).map((at): CountedGroup => {
    const {key, members} = unordered[at]
    const read = readable(members)
    const numbers = read.length > 0 && {total: totalOf(read, classes), mean: totalOf(read, classes, read.length)}
    return {key, photos: read.length, missing: members.length - read.length, ...numbers}
  })
}

/** A tracked fruit counts once. What could not be read is `missing`, and never counts as no fruit. */
export async function countFruit(inputs: CountInput[], options: CountOptions = {}): Promise<Counts> {
  const keys = parseKeys(options.by ?? '')
  const {items, classes, root} = await readItems(inputs, options)
  const read = readable(items)
  const images = items.map((item) => ({
    path: below(root, item),
    ...(item.frames && {frames: item.frames}),
    ...(item.error === undefined ? {total: totalOf([item], classes)} : {error: item.error}),
  }))
  const groups = keys.length > 0 && {groups: await groupsOf(items, keys, classes, root, options.reporter ?? silent)}
  const missing = items.length - read.length
  return {format: 'strawberry.counts', version: 1, classes, total: totalOf(read, classes), missing, images, ...groups}
}
