// How often the test over folds calls a difference real between simulated detectors, beside a plain paired t-test.
// Usage: node bench/scoring/folds.js [DATASETS]
import {seededRandom} from '#core/base/random.js'
import {mean, sum} from '#core/base/statistics.js'
import {testOverFolds} from '#core/steps/compare/significance.js'
import {meanAveragePrecision} from '#core/vision/metrics/average-precision.js'
import {scoredPhoto} from '#core/vision/metrics/photo.js'
import {rankByClass} from '#core/vision/metrics/ranking.js'
import {simulateLabels, simulatePredictions} from '../../fixtures/simulate.js'

const datasets = Number(process.argv[2] ?? 40)
const [FOLDS, PHOTOS_OF_A_FOLD, POOL] = [5, 30, 6]
/** In logits of the score. `luck` is each training's own. `shared` comes from the training photos, and so recurs in other folds. */
const CASES = [
  {name: 'equal, with independent trainings', luck: 0.25, shared: 0, gain: 0},
  {name: 'equal, half of the luck from the training photos', luck: 0.18, shared: 0.18, gain: 0},
  {name: 'equal, all of it from the training photos', luck: 0, shared: 0.25, gain: 0},
  {name: 'one is better', luck: 0.18, shared: 0.18, gain: 1.25},
]

function map50Of(labels, seed, skill) {
  const {images} = simulatePredictions(labels, seed, {skill})
  const photos = labels.images.map((image, index) => scoredPhoto(image, images[index].boxes, labels.classes))
  return meanAveragePrecision(rankByClass(photos, labels.classes)).ap50
}

console.log('| detectors | mAP50 apart | called real | by a plain t-test |\n| --- | ---: | ---: | ---: |')
for (const {name, luck, shared, gain} of CASES) {
  const pairs = Array.from({length: datasets}).flatMap((_, dataset) => {
    const random = seededRandom(name, dataset)
    const folds = Array.from({length: FOLDS}, (_, fold) =>
      simulateLabels(`${name}/${dataset}/${fold}`, {photos: PHOTOS_OF_A_FOLD}),
    )
    const pool = Array.from({length: POOL}, (_, model) => {
      const lessons = folds.map(() => (shared * random.normal()) / Math.sqrt(FOLDS - 1))
      const skillIn = (fold) => (model % 2) * gain + sum(lessons) - lessons[fold] + luck * random.normal()
      return folds.map((labels, fold) => map50Of(labels, `${name}/${dataset}/${model}/${fold}`, skillIn(fold)))
    })
    const [odd, even] = [1, 0].map((side) => pool.filter((_, model) => model % 2 === side))
    return odd.flatMap((one) => even.map((other) => one.map((score, fold) => score - other[fold])))
  })
  const percent = (pick) => (100 * mean(pairs.map(pick))).toFixed(1)
  // With endless folds the correction vanishes.
  const rates = [FOLDS, Infinity].map((count) => `${percent((pair) => Number(testOverFolds(pair, count).real))}%`)
  console.log(`| ${name} | ${percent(mean)} | ${rates.join(' | ')} |`)
}
