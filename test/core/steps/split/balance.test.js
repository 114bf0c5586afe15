import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {SPLITS} from '#core/base/documents/manifest.js'
import {seededRandom} from '#core/base/random.js'
import {balance} from '#core/steps/split/balance.js'
import {assertClose} from '../../../support/assert.js'

const RATIOS = [0.7, 0.2, 0.1]
const SEEDS = [0, 1, 2, 3, 4, 5, 6, 7]

const photo = (...classes) => ({boxes: classes.map((name) => ({class: name}))})
const groupsOf = (sets) => sets.map((images, index) => ({name: `group${index}`, images}))
const alone = (count, make) => groupsOf(Array.from({length: count}, (_, index) => [make(index)]))

/** The sum of `amount` over the photos of each split. */
function totals(groups, splits, amount = () => 1) {
  return SPLITS.map((split) =>
    groups
      .flatMap(({images}, index) => (splits[index] === split ? images : []))
      .reduce((sum, image) => sum + amount(image), 0),
  )
}

function mixedPhoto(index) {
  const random = seededRandom('mixed', index)
  return photo(...Array.from({length: random.index(9)}, () => (random.chance(0.1) ? 'rotten' : 'ripe')))
}

for (const [count, expected] of [
  [1, [1, 0, 0]],
  [2, [1, 1, 0]],
  [3, [1, 1, 1]],
  [10, [7, 2, 1]],
  [200, [140, 40, 20]],
]) {
  test(`${count} photos are shared as ${expected}`, () => {
    const groups = alone(count, () => photo('ripe'))
    for (const seed of SEEDS) assert.equal(totals(groups, balance(groups, RATIOS, seed)), expected)
  })
}

test("each class's boxes follow the ratios", () => {
  const groups = alone(300, mixedPhoto)
  for (const seed of SEEDS) {
    const splits = balance(groups, RATIOS, seed)
    for (const name of ['ripe', 'rotten']) {
      const counts = totals(groups, splits, ({boxes}) => boxes.filter((box) => box.class === name).length)
      assertClose(
        counts.map((count) => count / (counts[0] + counts[1] + counts[2])),
        RATIOS,
        0.02,
        name,
      )
    }
  }
})

test('a class in three photos reaches every split, and a class in one is trained on', () => {
  const groups = alone(100, (index) => photo('ripe', ...(index < 3 ? ['rare'] : index === 3 ? ['single'] : [])))
  for (const seed of SEEDS) {
    const splits = balance(groups, RATIOS, seed)
    assert.equal(splits.slice(0, 3).sort(), ['test', 'train', 'val'])
    assert.is(splits[3], 'train')
  }
})

test('a few unequal groups are fitted as well as they can be', () => {
  const groups = groupsOf([40, 30, 20, 10].map((size) => Array(size).fill(photo('ripe'))))
  for (const seed of SEEDS) assert.equal(balance(groups, RATIOS, seed), ['train', 'train', 'val', 'test'])
})

test('a ratio of 0 gets nothing', () => {
  const groups = alone(20, mixedPhoto)
  assert.equal(totals(groups, balance(groups, [0.9, 0, 0.1], 0)), [18, 0, 2])
})

test('fixed groups stay, and the rest make up the ratios', () => {
  const groups = alone(100, () => photo('ripe')).map((group, index) => (index < 20 ? {...group, split: 'val'} : group))
  const splits = balance(groups, RATIOS, 0)
  assert.equal(splits.slice(0, 20), Array(20).fill('val'))
  assert.equal(totals(groups, splits), [70, 20, 10])
})

test('with no earlier split to keep, more photos still move few of the old ones', () => {
  const [before, after] = [500, 550].map((count) => balance(alone(count, mixedPhoto), RATIOS, 0))
  // An unrelated split would move 46%.
  assert.ok(before.filter((split, index) => split !== after[index]).length < 0.15 * 500)
})

test.run()
