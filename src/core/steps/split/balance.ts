// Stratified assignment. Each group draws a split by its name; then groups are moved and swapped while that brings
// every split nearer to its share of the photos and of each class. Few have to move, so a few more photos change little.
import {type ImageEntry, SPLITS, type Split} from '../../base/documents/manifest.js'
import {seededRandom} from '../../base/random.js'
import type {Ratios} from './ratios.js'

export interface Group {
  name: string
  images: ImageEntry[]
  /** Set if the group may not move. */
  split?: Split
}

/** Something to share out by the ratios: all photos, those without boxes, or one class's photos or boxes. */
interface Stratum {
  weight: number
  /** A share this near its ratio is good enough. */
  slack: number
  total: number
  /** How much of it each split holds. */
  held: number[]
}

interface Item {
  amounts: [Stratum, number][]
  split: number
}

const MOST_PASSES = 12
/** How many of the groups after it each group may swap with. */
const SWAP_REACH = 12
/** Chasing a closer fit of the classes would reshuffle many groups whenever a photo is added. */
const CLASS_SLACK = 0.01
/** Above the sums' rounding error. */
const LEAST_GAIN = 1e-10
/** The cost of a split that holds none of a stratum. A class that is missing from train cannot be learnt at all. */
const EMPTY_COST = [16, 4, 2]

/** The split of each group. */
export function balance(groups: readonly Group[], ratios: Ratios, seed: number): Split[] {
  return dealt(groups, ratios, seed).map((part) => SPLITS[part])
}

/** Each group's part, of as many parts as there are shares. */
export function dealt(groups: readonly Group[], ratios: number[], seed: number): number[] {
  const open = [...ratios.keys()].filter((split) => ratios[split] > 0)
  const amounts = stratify(groups, ratios.length)
  const items = groups.map(({name, split}, index) => {
    const random = seededRandom('split', seed, name.normalize())
    const draw = random.uniform()
    const drawn = open.find((_, at) => draw < open.slice(0, at + 1).reduce((sum, each) => sum + ratios[each], 0))
    const start = split ? SPLITS.indexOf(split) : (drawn ?? open[0])
    for (const [stratum, amount] of amounts[index]) stratum.held[start] += amount
    return {amounts: amounts[index], split: start, isFree: !split, rank: random.uniform()}
  })
  const free = items.filter(({isFree}) => isFree).sort((a, b) => a.rank - b.rank)

  const tryMoves = (...moves: [Item, number][]) => {
    const before = moves.map(([item]) => item.split)
    const gain = moves.reduce((sum, [item, split]) => sum + move(item, split, ratios), 0)
    if (gain > LEAST_GAIN) return true
    for (const [index, [item]] of moves.entries()) move(item, before[index], ratios)
    return false
  }
  for (let pass = 0, changes = 1; pass < MOST_PASSES && changes > 0; pass++) {
    changes = 0
    for (const item of free) {
      for (const split of open) if (split !== item.split && tryMoves([item, split])) changes++
    }
    free.forEach((item, index) => {
      for (const other of free.slice(index + 1, index + 1 + SWAP_REACH)) {
        if (other.split !== item.split && tryMoves([item, other.split], [other, item.split])) changes++
      }
    })
  }
  return items.map(({split}) => split)
}

/** How much of each stratum each group holds. */
function stratify(groups: readonly Group[], parts: number): Item['amounts'][] {
  const strata = new Map<string, Stratum>()
  const amounts = groups.map(({images}) => {
    const own = new Map<Stratum, number>()
    const count = (key: string) => {
      const stratum = strata.get(key) ?? {weight: 1, slack: CLASS_SLACK, total: 0, held: Array(parts).fill(0)}
      strata.set(key, stratum)
      stratum.total++
      own.set(stratum, (own.get(stratum) ?? 0) + 1)
    }
    for (const {boxes = []} of images) {
      const classes = boxes.filter((box) => !box.ignore).map((box) => box.class)
      count('photos')
      if (classes.length === 0) count('background')
      for (const name of classes) count(`boxes of ${name}`)
      for (const name of new Set(classes)) count(`photos of ${name}`)
    }
    return [...own]
  })
  const photos = strata.get('photos')
  // The ratios are first of all a promise about photos, so these outweigh all the rest.
  if (photos) Object.assign(photos, {weight: 16 * strata.size, slack: 0})
  return amounts
}

/** Moves an item, and returns by how much the cost fell. */
function move(item: Item, split: number, ratios: number[]): number {
  let gain = 0
  for (const [stratum, amount] of item.amounts) {
    gain += cost(stratum, ratios)
    stratum.held[item.split] -= amount
    stratum.held[split] += amount
    gain -= cost(stratum, ratios)
  }
  item.split = split
  return gain
}

/** The chi-squared distance of the shares from the ratios, and a price for each split that is left with nothing. */
function cost({weight, slack, total, held}: Stratum, ratios: number[]): number {
  let sum = 0
  for (let split = 0; split < ratios.length; split++) {
    if (ratios[split] === 0) continue
    const excess = Math.max(0, Math.abs(held[split] / total - ratios[split]) - slack)
    sum += (excess * excess) / ratios[split] + (held[split] === 0 ? (EMPTY_COST[split] ?? EMPTY_COST[2]) : 0)
  }
  return weight * sum
}
