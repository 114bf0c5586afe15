// Pairs of photos with similar hashes, without comparing all pairs (Charikar, 2002): sort the hashes by their bits
// in a random order, and compare neighbours. Similar hashes share a long prefix in at least one of many such orders.
import {seededRandom} from '../../base/random.js'
import {type Fingerprint, FREQUENCIES, ORIENTATIONS, orientedHash} from './fingerprint.js'

const SORTS = 96
const NEIGHBOURS = 4
/** A sort key and an entry's number share the 53 exact bits of a double. */
const KEY_BITS = 26
const ENTRY_RANGE = 2 ** 27
/** Of 64 bits. The hashes of unrelated photos differ in about 32. */
const MOST_DIFFERING = 20

export interface Candidate {
  a: number
  b: number
  /** Those in which the two are alike. */
  orientations: [number, number]
  /** The number of bits in which their hashes differ. */
  distance: number
}

/** Visits at most 2 × SORTS × NEIGHBOURS pairs for each photo, and may visit a pair more than once. */
export function forEachCandidate(prints: readonly Fingerprint[], visit: (candidate: Candidate) => void): void {
  const hashes = new Int32Array(2 * ORIENTATIONS * prints.length)
  for (let entry = 0; entry < hashes.length / 2; entry++) {
    hashes.set(orientedHash(prints[Math.floor(entry / ORIENTATIONS)], entry % ORIENTATIONS), 2 * entry)
  }
  for (let sort = 0; sort < SORTS; sort++) {
    const entries = sortedEntries(hashes, sort)
    for (let place = 1; place < entries.length; place++) {
      for (let before = Math.max(0, place - NEIGHBOURS); before < place; before++) {
        const first = entries[before]
        const second = entries[place]
        const distance =
          countBits(hashes[2 * first] ^ hashes[2 * second]) + countBits(hashes[2 * first + 1] ^ hashes[2 * second + 1])
        if (distance > MOST_DIFFERING) continue
        const a = Math.floor(first / ORIENTATIONS)
        const b = Math.floor(second / ORIENTATIONS)
        if (a !== b) visit({a, b, orientations: [first % ORIENTATIONS, second % ORIENTATIONS], distance})
      }
    }
  }
}

function sortedEntries(hashes: Int32Array, sort: number): Int32Array {
  const order = bitOrder(sort)
  const bits = order.slice(0, KEY_BITS)
  const bitOf = (entry: number, bit: number) => (hashes[2 * entry + (bit >> 5)] >> (bit & 31)) & 1
  // A photo's four mirror images would all meet the same neighbours. Two bits, each negated by one mirror, pick one.
  const parity = (bit: number) => (bit % 2) + 2 * (Math.floor(bit / FREQUENCIES) % 2)
  const [[oddInX], [oddInY]] = [1, 2].map((wanted) => order.filter((bit) => parity(bit) === wanted))
  const keys = new Float64Array(hashes.length / 8)
  for (let entry = 0, next = 0; entry < hashes.length / 2; entry++) {
    if (bitOf(entry, oddInX) || bitOf(entry, oddInY)) continue
    let key = 0
    for (const bit of bits) key = (key << 1) | bitOf(entry, bit)
    keys[next++] = key * ENTRY_RANGE + entry
  }
  keys.sort()
  return new Int32Array(keys.length).map((_, place) => keys[place] % ENTRY_RANGE)
}

/** Every third order favours low frequencies, which best survive a shift. Bit 0, the mean's sign, tells nothing. */
function bitOrder(sort: number): number[] {
  const random = seededRandom('duplicates', sort)
  return Array.from({length: FREQUENCIES ** 2}, (_, bit) => ({
    bit,
    rank: (sort % 3 === 0 ? Math.floor(bit / FREQUENCIES) + (bit % FREQUENCIES) : 1) * random.uniform(),
  }))
    .slice(1)
    .sort((a, b) => a.rank - b.rank)
    .map(({bit}) => bit)
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555)
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333)
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24
}
