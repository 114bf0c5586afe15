// The rules by which a run chooses its classes, its best epoch and its thresholds.
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {bestEpoch} from '#core/steps/train/history.js'
import {heirsOf, knownClasses} from '#core/steps/train/start/survey.js'
import {fitThresholds} from '#core/vision/metrics/class-thresholds.js'
import {assertClose} from '../../../support/assert.js'

/** Each row is a count, a label's class, and the class that the model found there, if any. */
const sightings = (...rows) =>
  rows.flatMap(([count, name, found]) => Array(count).fill({label: {class: name}, found: found && {class: found}}))
const heirs = (classes, ...rows) => Object.fromEntries(heirsOf(['ripe', 'unripe'], classes, sightings(...rows)))

test("a model's class goes on under the labels' name for it", () => {
  assert.equal(heirs(['Ripe', 'stalk']), {ripe: 'Ripe'})
  assert.equal(heirs(['mûre', 'verte'], [9, 'mûre', 'ripe'], [9, 'verte', 'unripe']), {ripe: 'mûre', unripe: 'verte'})
  assert.equal(heirs(['berry'], [9, 'berry', 'ripe'], [9, 'berry', 'unripe']), {ripe: 'berry', unripe: 'berry'})
  assert.equal(heirs(['unripe'], [20, 'unripe', 'ripe']), {ripe: 'unripe'}, 'red fruit under the wrong name')
  assert.equal(heirs(['pink', 'red'], [6, 'pink', 'ripe'], [9, 'red', 'ripe']), {}, 'finer classes')
  assert.equal(knownClasses(sightings([5, 'berry', 'ripe'], [5, 'berry'], [1, 'apple', 'ripe'], [4, 'apple'])), [
    'berry',
  ])
})

test('the start is kept only if the last epoch is worse by more than one box', () => {
  const best = (boxes, canKeep, ...scores) => {
    const history = scores.map((map, epoch) => ({epoch, validation: {map, map50: map, classes: {ripe: {boxes}}}}))
    return bestEpoch({history, finished: true, settings: {start: {canKeep}}}).epoch
  }
  assert.is(best(100, true, 0.6, 0.55, 0.5), 0)
  assert.is(best(100, false, 0.6, 0.55, 0.5), 1)
  assert.is(best(7, true, 0.6, 0.55, 0.5), 2)
})

/** Predictions as `[score, hit]`, each repeated `times`. */
const ranking = (name, targets, times, ...predictions) => ({
  name,
  targets: Array(targets * times).fill(0),
  ranked: predictions.flatMap(([score, hit]) => Array(times).fill({score, hit, excused: 0})),
})

test('a class with low scores gets a low threshold', () => {
  const rankings = [
    ranking('ripe', 2, 500, [0.9, 1], [0.7, 1], [0.3, 0]),
    ranking('stalk', 2, 500, [0.2, 1], [0.12, 1], [0.04, 0]),
  ]
  assertClose(Object.values(fitThresholds(rankings).thresholds), [0.5, 0.08], 0.002)
})

test('of thresholds with nearly the best F1, the one that counts right is taken', () => {
  // Of 11 fruit, 8 are found cleanly, with an F1 of 0.84. Two false alarms and one more fruit give 0.82, and a count of 11.
  const predictions = [...Array(8).fill([0.9, 1]), [0.6, 0], [0.55, 0], [0.5, 1], [0.1, 0]]
  assertClose(fitThresholds([ranking('ripe', 11, 100, ...predictions)]).thresholds.ripe, 0.3, 0.002)
})

test('a few boxes move an inherited threshold only a little, and none leave it', () => {
  const inherited = {threshold: 0.3, thresholds: {ripe: 0.3, unripe: 0.2}}
  const {threshold, thresholds} = fitThresholds([ranking('ripe', 1, 5, [0.9, 1], [0.5, 0])], inherited)
  const expected = 0.3 * (0.7 / 0.3) ** (5 / 45)
  assertClose([threshold, thresholds.ripe, thresholds.unripe], [expected, expected, 0.2], 0.001)
})

test.run()
