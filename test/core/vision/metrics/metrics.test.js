import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {seededRandom} from '#core/base/random.js'
import {averagePrecision, curveTracer, meanAveragePrecision} from '#core/vision/metrics/average-precision.js'
import {unitsOf} from '#core/vision/metrics/bootstrap.js'
import {matchPhoto} from '#core/vision/metrics/match.js'
import {confusionMatrix, outcomesOf} from '#core/vision/metrics/outcomes.js'
import {scoredPhoto} from '#core/vision/metrics/photo.js'
import {rankByClass} from '#core/vision/metrics/ranking.js'
import {bestThreshold, ratesOf, tallyAt} from '#core/vision/metrics/threshold.js'
import {CLASSES} from '../../../../fixtures/field.js'
import {simulateLabels, simulatePredictions} from '../../../../fixtures/simulate.js'
import {assertClose} from '../../../support/assert.js'
import {found, fruit, photo} from '../../../support/scoring.js'

const scored = (truth, predictions, more) => scoredPhoto(photo('a.jpg', truth, more), predictions, CLASSES)
const rank = (...photos) => rankByClass(photos, CLASSES)

function simulated(seed) {
  const labels = simulateLabels(seed, {photos: 20, ignored: 0.1})
  const {images} = simulatePredictions(labels, seed)
  return labels.images.map((image, index) => scoredPhoto(image, images[index].boxes, CLASSES))
}

test('AP of right, wrong, right, as worked by hand', () => {
  const predictions = [found('ripe', 0, 0.9), found('ripe', 3, 0.8), found('ripe', 1, 0.7)]
  const {ap50} = meanAveragePrecision(rank(scored([fruit('ripe', 0), fruit('ripe', 1)], predictions)))
  assertClose(ap50, (51 + (50 * 2) / 3) / 101, 1e-12)
})

test('an IoU of exactly a half is a hit at that level alone', () => {
  const [{hit}] = matchPhoto(scored([fruit('ripe', 0)], [{class: 'ripe', xyxy: [10, 20, 30, 60], score: 0.9}]))
  assert.is(hit, 1)
})

test('any number of boxes inside an ignored one are neither right nor wrong', () => {
  const crowd = {class: 'ripe', xyxy: [55, 0, 200, 100], ignore: true}
  const predictions = [found('ripe', 1, 0.9), found('ripe', 2, 0.9), found('ripe', 0, 0.5)]
  const rankings = rank(scored([fruit('ripe', 0), crowd], predictions))
  assert.is(meanAveragePrecision(rankings).ap, 1)
  assert.equal(tallyAt(rankings, 0), {found: 1, predicted: 1, targets: 1})
})

test('a photo that is not labelled for a class raises no false alarm of it', () => {
  const predictions = [found('ripe', 0, 0.9), found('unripe', 1, 0.9)]
  assert.is(tallyAt(rank(scored([fruit('ripe', 0)], predictions)), 0).predicted, 2)
  assert.is(tallyAt(rank(scored([fruit('ripe', 0)], predictions, {labelled: ['ripe']})), 0).predicted, 1)
})

test('scores under 0.001 do not count', () => {
  const apAt = (score) => meanAveragePrecision(rank(scored([fruit('ripe', 0)], [found('ripe', 0, score)]))).ap
  assert.equal([apAt(0.001), apAt(0.0009)], [1, 0])
})

test('weighting a photo is the same as repeating it', () => {
  const random = seededRandom('weights')
  // Equal scores would make the order of the copies matter.
  const photos = simulated(1).map(({image, predictions}) => {
    const untied = predictions.map((box) => ({...box, score: box.score + random.uniform(0, 1e-5)}))
    return scoredPhoto(image, untied, CLASSES)
  })
  const weights = Int32Array.from(photos, () => random.index(4))
  const repeated = meanAveragePrecision(rank(...photos.flatMap((each, index) => Array(weights[index]).fill(each))))
  const weighted = averagePrecision(rank(...photos).map((ranking) => curveTracer(ranking)(weights)))
  assertClose(Object.values(weighted), Object.values(repeated), 1e-12)
})

test('no threshold gives a better F1 than the best', () => {
  for (const seed of [1, 2, 3]) {
    const rankings = rank(...simulated(seed))
    const f1At = (threshold) => ratesOf(tallyAt(rankings, threshold)).f1
    const everyScore = rankings.flatMap(({ranked}) => ranked.map(({score}) => score))
    assert.is(f1At(bestThreshold(rankings)), Math.max(...everyScore.map(f1At)))
  }
})

test('confusion shows a wrong class once, and a second box on a fruit as a false alarm', () => {
  const truth = [fruit('ripe', 0), fruit('ripe', 1), fruit('unripe', 2)]
  const predictions = [found('unripe', 0, 0.9), found('ripe', 0, 0.6), found('unripe', 1, 0.8), found('unripe', 2, 0.1)]
  assert.equal(confusionMatrix(outcomesOf(scored(truth, predictions), 0.5), CLASSES), [
    [1, 1, 0],
    [0, 0, 1],
    [0, 1, 0],
  ])
})

test('the bootstrap draws groups whole, in an order that does not depend on the listing', () => {
  const images = [{path: 'x/c.jpg', group: 'row'}, {path: 'z/b.jpg'}, {path: 'y/a.jpg', group: 'row'}]
  assert.equal(unitsOf(images), [[2, 0], [1]])
  assert.equal(unitsOf(images.toReversed()), [[0, 2], [1]])
})

test.run()
