// The error of `count --calibrate`'s total on labelled photos, dealt at random into plots of which a third are known.
// Usage: node bench/counting/deals.js LABELLED_PHOTOS [MODEL]
import {writeFileSync} from 'node:fs'
import {basename, join} from 'node:path'
import {csvOf} from '#core/base/files/csv.js'
import {seededRandom} from '#core/base/random.js'
import {quantile} from '#core/base/statistics.js'
import {asInput, countFruit, InputError} from '#core/index.js'
import {ours, temporaryFolder} from '../support/programs.js'

const [source, model = 'berry'] = process.argv.slice(2)
if (!source) throw new Error('Usage: node bench/counting/deals.js LABELLED_PHOTOS [MODEL]')
const [DEALS, PLOTS] = [200, 30]
const labels = new Map(ours('dataset', source).images.map(({path, boxes}) => [basename(path), boxes]))
const found = ours('detect', source, '--model', model)
const table = join(temporaryFolder(), 'hand.csv')
const truthOf = (images, name) =>
  images.flatMap(({path}) => labels.get(basename(path))).filter((box) => box.class === name).length
const percent = (share) => `${(100 * share).toFixed(1)}%`

console.log('| class | true | error of the raw count | median error | within the interval | refused |')
console.log(`|${' --- |'.repeat(6)}`)
for (const name of found.classes) {
  const [truth, results] = [truthOf(found.images, name), []]
  for (let deal = 0; deal < DEALS; deal++) {
    const images = seededRandom('deal', deal)
      .shuffled(found.images)
      .map((image, index) => ({...image, path: `${index % PLOTS}/${basename(image.path)}`, taken: undefined}))
    const inPlot = (plot) => images.filter((_, index) => index % PLOTS === plot)
    const known = Array.from({length: PLOTS / 3}, (_, index) => [3 * index, truthOf(inPlot(3 * index), name)])
    writeFileSync(table, csvOf([['folder', name], ...known]))
    try {
      results.push((await countFruit([asInput({...found, images})], {by: 'folder', calibrate: table})).estimate[name])
    } catch (error) {
      if (!(error instanceof InputError)) throw error
    }
  }
  const raw = (await countFruit([asInput(found)])).total[name] / truth - 1
  // A refusal counts as the largest error.
  const errors = [
    ...results.map(({value}) => Math.abs(value / truth - 1)),
    ...Array(DEALS - results.length).fill(Infinity),
  ]
  const held = results.filter(({low, high}) => low <= truth && truth <= high).length / results.length
  console.log(
    `| ${name} | ${truth} | ${percent(raw)} | ${percent(quantile(errors, 0.5))} | ${percent(held)} | ${DEALS - results.length} of ${DEALS} |`,
  )
}
