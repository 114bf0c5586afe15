// Seeded random numbers, the same on every platform.
import {createHash} from 'node:crypto'
import {uniformFloat64} from 'pure-rand/distribution/uniformFloat64'
import {xoroshiro128plusFromState} from 'pure-rand/generator/xoroshiro128plus'

export interface Random {
  /** From `low` up to, but not including, `high`. */
  uniform(low?: number, high?: number): number
  /** From 0 to `count` − 1. */
  index(count: number): number
  chance(probability: number): boolean
  /** Mean 0, variance 1. */
  normal(): number
  shuffled<T>(items: readonly T[]): T[]
}

/** Each list of keys, such as a seed and a photo's name, gives its own stream, so the order of work does not matter. */
export function seededRandom(...keys: (string | number)[]): Random {
  const digest = createHash('sha256').update(JSON.stringify(keys)).digest()
  const generator = xoroshiro128plusFromState([0, 4, 8, 12].map((offset) => digest.readInt32LE(offset)))
  const uniform = (low = 0, high = 1) => low + (high - low) * uniformFloat64(generator)
  const index = (count: number) => Math.floor(uniform(0, count))
  return {
    uniform,
    index,
    chance: (probability) => uniform() < probability,
    normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
    shuffled(items) {
      const result = [...items]
      for (let last = result.length - 1; last > 0; last--) {
        const other = index(last + 1)
        ;[result[last], result[other]] = [result[other], result[last]]
      }
      return result
    },
  }
}
