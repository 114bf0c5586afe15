// Whether two rows differ by more than the choice of photos, and of seeds, would explain.
import type {Test} from '../../base/documents/comparison.js'
import {mean, sum, variance} from '../../base/statistics.js'
import {twoSidedTail} from '../../base/student.js'

/** One trained model's score, and its score in each bootstrap draw. All models share the draws. */
export interface Sample {
  value: number
  draws: number[]
}

/** A part of an estimate's variance, and how well that part itself is known. */
interface Noise {
  variance: number
  degreesOfFreedom: number
}

const SIGNIFICANCE = 0.05

/** Welch and Satterthwaite's t-test. */
function test(difference: number, parts: Noise[]): Test {
  const total = sum(parts.map((part) => part.variance))
  if (total === 0) return {standardError: 0, p: difference ? 0 : 1, real: difference !== 0}
  const degreesOfFreedom = total ** 2 / sum(parts.map((part) => part.variance ** 2 / part.degreesOfFreedom))
  const p = twoSidedTail(difference / Math.sqrt(total), degreesOfFreedom)
  return {standardError: Math.sqrt(total), p, real: p < SIGNIFICANCE}
}

function meanDraws(samples: Sample[]): number[] {
  return samples[0].draws.map((_, draw) => mean(samples.map(({draws}) => draws[draw])))
}

function photoNoise(a: Sample[], b: Sample[], units: number): Noise {
  const baseline = meanDraws(b)
  const differences = meanDraws(a).map((value, draw) => value - baseline[draw])
  // The bootstrap finds (n − 1)/n of the true variance, which matters when there are few groups.
  return {variance: (variance(differences) * units) / (units - 1), degreesOfFreedom: units - 1}
}

function seedNoise(seeds: Sample[]): Noise {
  return {variance: variance(seeds.map(({value}) => value)) / seeds.length, degreesOfFreedom: seeds.length - 1}
}

/** The part of the seeds' noise that is each one's luck on these photos, and so is in the photos' noise too. */
function countedTwice(seeds: Sample[]): number {
  const average = meanDraws(seeds)
  const luck = seeds.map(({draws}) => variance(draws.map((value, draw) => value - average[draw])))
  return mean(luck) / (seeds.length - 1)
}

/**
 * `a` less `b`. `models` asks whether these very weights differ on photos of this kind; `architectures`, whether
 * the difference would survive training again, which takes two seeds on each side.
 */
export function testDifference(a: Sample[], b: Sample[], units: number) {
  const difference = mean(a.map(({value}) => value)) - mean(b.map(({value}) => value))
  const photos = photoNoise(a, b, units)
  const models = test(difference, [photos])
  if (a.length < 2 || b.length < 2) return {models, architectures: null}
  const shared = {...photos, variance: Math.max(0, photos.variance - countedTwice(a) - countedTwice(b))}
  const overSeeds = test(difference, [shared, seedNoise(a), seedNoise(b)])
  // A few seeds can agree by chance, and that must not make the wider claim the surer one.
  return {models, architectures: overSeeds.p > models.p ? overSeeds : models}
}

/**
 * Nadeau and Bengio's (2003) corrected t-test, on the difference in each fold. The folds' models share most of their
 * training photos, so their differences err together, and the variance gains a term for test photos per training photo.
 */
export function testOverFolds(differences: number[], count: number): Test {
  const scale = 1 / differences.length + 1 / (count - 1)
  return test(mean(differences), [{variance: scale * variance(differences), degreesOfFreedom: differences.length - 1}])
}
