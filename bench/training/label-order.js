// Whether choosing photos by uncertainty and novelty teaches a model faster than the shuffle that `label` uses. The labels
// of train stand in for the person: each round adds photos, and the model is trained further, briefly, and scored on test.
// Usage: node bench/training/label-order.js LABELS [SEEDS]
import {onlySplit, photoPath} from '#core/base/documents/manifest.js'
import {seededRandom} from '#core/base/random.js'
import {mean, sum, variance} from '#core/base/statistics.js'
import {asInput, loadLabels, train} from '#core/index.js'
import {fingerprintPhoto} from '#core/media/duplicates/fingerprint.js'
import {readPixels} from '#core/media/image/photo.js'
import {evaluate} from '#core/steps/evaluate/evaluate.js'
import {guessesOf, loadGuesser} from '#core/steps/label/guesses.js'
import {areAlike} from '#core/steps/label/order.js'
import {temporaryFolder} from '../support/programs.js'

const [source, seeds = 5] = process.argv.slice(2)
if (!source) throw new Error('Usage: node bench/training/label-order.js LABELS [SEEDS]')

const ROUNDS = [8, 16]
/** Each round trains on this many images, however many photos it has. */
const IMAGES = 192
const SHARED = {size: 320, threads: 1}
/** Each seed draws its own pool, as the chosen photos would otherwise be the same every time. */
const POOL_SHARE = 0.7

const labels = await loadLabels(source)
const [all, val] = ['train', 'val'].map((split) => onlySplit(labels, split).images)

/** The square roots of a colour histogram, so that the distance between two is Hellinger's. */
async function coloursOf(file) {
  const {data} = await readPixels(file, {width: 120, height: 120})
  const counts = Array(64).fill(0)
  for (let at = 0; at < data.length; at += 3)
    counts[16 * (data[at] >> 6) + 4 * (data[at + 1] >> 6) + (data[at + 2] >> 6)]++
  return counts.map((count) => Math.sqrt((3 * count) / data.length))
}

const [colours, prints] = [new Map(), new Map()]
for (const image of all) {
  colours.set(image, await coloursOf(photoPath(labels, image)))
  prints.set(image, await fingerprintPhoto(photoPath(labels, image)))
}
const distance = (a, b) => Math.hypot(...colours.get(a).map((value, bin) => value - colours.get(b)[bin]))

/** A photo's worth is 1 + its guesses near the threshold, times its distance from the nearest photo that is done. */
async function uncertainFirst(pool, done, count, model) {
  const guesser = await loadGuesser(model, SHARED)
  const uncertainty = new Map()
  for (const image of pool.filter((each) => !done.includes(each))) {
    const guesses = guessesOf(await guesser.predict(photoPath(labels, image)), labels.classes)
    uncertainty.set(image, sum(guesses.map(({margin}) => 1 / Math.cosh(margin / 2) ** 2)))
  }
  await guesser.release()
  const chosen = [...done]
  const worth = (image) => (1 + uncertainty.get(image)) * Math.min(2, ...chosen.map((other) => distance(image, other)))
  const isUnlike = (image) => !chosen.some((other) => areAlike(prints.get(image), prints.get(other)))
  while (chosen.length < count) {
    const ranked = pool.filter((image) => !chosen.includes(image)).sort((a, b) => worth(b) - worth(a))
    chosen.push(ranked.find(isUnlike) ?? ranked[0])
  }
  return chosen
}

const randomOrder = (pool, _, count) => pool.slice(0, count)

/** mAP50 on test after each round. */
async function curve(order, seed) {
  const pool = seededRandom('pool', seed)
    .shuffled(all)
    .slice(0, Math.round(POOL_SHARE * all.length))
  const scores = []
  let [done, model] = [[], 'berry']
  for (const count of ROUNDS) {
    done = await order(pool, done, count, model)
    const photos = asInput({...labels, images: [...done, ...val.slice(0, 3)]})
    const options = {...SHARED, from: model, epochs: IMAGES / count, batch: 4, seed, out: temporaryFolder()}
    model = (await train(photos, options)).path
    scores.push((await evaluate(model, {...SHARED, data: asInput(labels), split: 'test'})).map50)
  }
  console.error(`seed ${seed}, ${order.name}: ${scores.map((score) => score.toFixed(3)).join(' ')}`)
  return scores
}

const runs = []
for (let seed = 0; seed < seeds; seed++) runs.push([await curve(randomOrder, seed), await curve(uncertainFirst, seed)])

console.log('| photos | shuffled | uncertain first | difference ± standard error | seeds ahead |')
console.log('| --- | --- | --- | --- | --- |')
ROUNDS.forEach((count, round) => {
  const [random, chosen] = [0, 1].map((side) => runs.map((run) => run[side][round]))
  const gains = chosen.map((score, seed) => score - random[seed])
  const difference = `${mean(gains).toFixed(3)} ± ${Math.sqrt(variance(gains) / gains.length).toFixed(3)}`
  const ahead = `${gains.filter((gain) => gain > 0).length} of ${gains.length}`
  console.log(`| ${[count, mean(random).toFixed(3), mean(chosen).toFixed(3), difference, ahead].join(' | ')} |`)
})
