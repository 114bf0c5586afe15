// Whether the order of `label` teaches a model more than a random one. The labels of the train split stand in for the
// person: in each round they give some more photos, and the model is trained further, briefly, and scored on test.
// Usage: node bench/training/label-order.js LABELS [SEEDS]
import {onlySplit, photoPath} from '#core/base/documents/manifest.js'
import {seededRandom} from '#core/base/random.js'
import {mean, variance} from '#core/base/statistics.js'
import {asInput, loadLabels, train} from '#core/index.js'
import {evaluate} from '#core/steps/evaluate/evaluate.js'
import {guessesOf, loadGuesser} from '#core/steps/label/guesses.js'
import {createOrder, looksOf, uncertaintyOf} from '#core/steps/label/order.js'
import {temporaryFolder} from '../support/programs.js'

const [source, seeds = 5] = process.argv.slice(2)
if (!source) throw new Error('Usage: node bench/training/label-order.js LABELS [SEEDS]')

const ROUNDS = [8, 16]
/** Each round trains on this many images, however many photos it has. */
const IMAGES = 192
const SHARED = {size: 320, threads: 1}
/** Each seed draws its own pool, as the page's order would otherwise be the same every time. */
const POOL_SHARE = 0.7

const labels = await loadLabels(source)
const [all, val] = ['train', 'val'].map((split) => onlySplit(labels, split).images)
const looks = new Map()
for (const image of all) looks.set(image, await looksOf(photoPath(labels, image)))

async function pageOrder(pool, done, count, model) {
  const guesser = await loadGuesser(model, SHARED)
  let candidates = []
  for (const image of pool.filter((each) => !done.includes(each))) {
    const guesses = guessesOf(await guesser.predict(photoPath(labels, image)), labels.classes)
    candidates.push({path: image.path, looks: looks.get(image), uncertainty: uncertaintyOf(guesses)})
  }
  await guesser.release()
  const [chosen, mostUseful] = [[...done], createOrder()]
  while (chosen.length < count) {
    const next = mostUseful(
      candidates,
      chosen.map((image) => looks.get(image)),
    )
    candidates = candidates.filter(({path}) => path !== next)
    chosen.push(pool.find(({path}) => path === next))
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
for (let seed = 0; seed < seeds; seed++) runs.push([await curve(randomOrder, seed), await curve(pageOrder, seed)])

console.log("| photos | random order | the page's order | difference ± standard error | seeds ahead |")
console.log('| --- | --- | --- | --- | --- |')
ROUNDS.forEach((count, round) => {
  const [random, page] = [0, 1].map((side) => runs.map((run) => run[side][round]))
  const gains = page.map((score, seed) => score - random[seed])
  const difference = `${mean(gains).toFixed(3)} ± ${Math.sqrt(variance(gains) / gains.length).toFixed(3)}`
  const ahead = `${gains.filter((gain) => gain > 0).length} of ${gains.length}`
  console.log(`| ${[count, mean(random).toFixed(3), mean(page).toFixed(3), difference, ahead].join(' | ')} |`)
})
