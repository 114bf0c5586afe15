import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {seededRandom} from '#core/base/random.js'
import {mean} from '#core/base/statistics.js'
import {twoSidedTail} from '#core/base/student.js'
import {testDifference} from '#core/steps/compare/significance.js'
import {assertClose} from '../../../support/assert.js'

const PHOTOS = 30
const TRIALS = 600

/** Detectors whose score is a mean over photos, which is quick to simulate. bench/scoring/compare.js does the same with mAP. */
function shareCalledReal(kind, {seeds, luck, gain}) {
  const random = seededRandom(kind, seeds, luck, gain)
  const listOf = (length, make) => Array.from({length}, make)
  const draws = listOf(200, () => listOf(PHOTOS, () => random.index(PHOTOS)))
  const isCalledReal = () => {
    const difficulty = listOf(PHOTOS, () => 3 * random.normal())
    const trained = (skill) => {
      const level = skill + luck * random.normal()
      const scores = difficulty.map((value) => level + value + random.normal())
      return {value: mean(scores), draws: draws.map((photos) => mean(photos.map((photo) => scores[photo])))}
    }
    const [better, baseline] = [gain, 0].map((skill) => listOf(seeds, () => trained(skill)))
    return Number(testDifference(better, baseline, PHOTOS)[kind].real)
  }
  return mean(listOf(TRIALS, isCalledReal))
}

test("Student's t agrees with its printed table", () => {
  const fivePercent = {1: 12.706, 2: 4.303, 5: 2.571, 30: 2.042, 1000: 1.962, 100000: 1.96}
  for (const [freedom, t] of Object.entries(fivePercent)) assertClose(twoSidedTail(t, Number(freedom)), 0.05, 1e-4)
})

test('equal models are called different about 5% of the time, and a planted gain is found', () => {
  assertClose(shareCalledReal('models', {seeds: 1, luck: 0, gain: 0}), 0.05, 0.025)
  assert.ok(shareCalledReal('models', {seeds: 1, luck: 0, gain: 1}) > 0.9)
})

test('so are equal architectures, although their seeds really differ', () => {
  assertClose(shareCalledReal('architectures', {seeds: 3, luck: 0.4, gain: 0}), 0.05, 0.03)
  assert.ok(shareCalledReal('architectures', {seeds: 3, luck: 0.4, gain: 2}) > 0.9)
})

test('a model does not differ from itself', () => {
  const sample = {value: 0.5, draws: [0.4, 0.5, 0.6]}
  assert.equal(testDifference([sample], [sample], 10), {
    models: {standardError: 0, p: 1, real: false},
    architectures: null,
  })
})

test.run()
