import {copyFileSync} from 'node:fs'
import {join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {silent} from '#core/base/reporter.js'
import {countBySplit} from '#core/steps/split/ratios.js'
import {ensureValidationSplit, splitManifest} from '#core/steps/split/split.js'
import {drawDataset} from '../../../../fixtures/field.js'
import {assertRejects} from '../../../support/assert.js'
import {scratchFolder} from '../../../support/scratch.js'

const beds = await drawDataset(scratchFolder(), 20, {width: 128, height: 96})
const withImages = (images) => ({...beds, images})
const changed = (fields) => withImages(beds.images.map((image, index) => ({...image, ...fields(index)})))
const splitsOf = ({images}) => Object.fromEntries(images.map(({path, split}) => [path, split]))

function copyOf(image, path) {
  copyFileSync(join(beds.root, image.path), join(beds.root, path))
  return {...image, path}
}

function listening() {
  const warnings = []
  return {warnings, reporter: {...silent, warn: (message) => warnings.push(message)}}
}

test('the split depends on the seed, and not on the order of the photos or the spelling of the ratios', async () => {
  const result = await splitManifest(beds)
  assert.equal(countBySplit(result.images), [14, 4, 2])
  const reversed = await splitManifest(withImages(beds.images.toReversed()), {ratios: [7, 2, 1], threads: 1})
  assert.equal(splitsOf(reversed), splitsOf(result))
  assert.not.equal(splitsOf(await splitManifest(beds, {seed: 1})), splitsOf(result))
})

test("the source's splits are kept, unless ratios are given", async () => {
  const source = changed((index) => ({split: index < 10 ? 'train' : 'val'}))
  const {warnings, reporter} = listening()
  assert.equal((await splitManifest(source, {reporter})).images, source.images)
  assert.equal(warnings, [])
  assert.equal(countBySplit((await splitManifest(source, {ratios: [80, 10, 10]})).images), [16, 2, 2])
})

test("new photos are placed in the source's proportions, and a copy joins its original", async () => {
  const source = changed((index) => (index < 10 ? {split: index < 5 ? 'train' : 'val'} : {}))
  source.images.push(copyOf(beds.images[0], 'again0.jpg'), copyOf(beds.images[9], 'again9.jpg'))
  const {images} = await splitManifest(source)
  assert.equal(countBySplit(images), [11, 11, 0])
  assert.equal(splitsOf({images: images.slice(0, 10)}), splitsOf({images: source.images.slice(0, 10)}))
  assert.equal([images[20].split, images[21].split], ['train', 'val'])
  assert.is(images[21].group, images[9].group)
})

test('an earlier split is kept though the folder has moved', async () => {
  const earlier = await splitManifest(withImages(beds.images.slice(0, 10)), {seed: 5})
  const keep = {
    ...earlier,
    root: '/elsewhere',
    images: earlier.images.map((image) => ({...image, path: `a/${image.path}`})),
  }
  const {images} = await splitManifest(beds, {keep, seed: 6})
  assert.equal(splitsOf({images: images.slice(0, 10)}), splitsOf(earlier))
  assert.equal(countBySplit(images), [14, 4, 2])
})

for (const groupBy of ['bed\\d{3}', '^BED(\\d\\d\\d)\\d', 'images/(bed...)']) {
  test(`photos that share ${groupBy} stay together`, async () => {
    const {images} = await splitManifest(beds, {groupBy, ratios: [1, 1]})
    for (const ten of [images.slice(0, 10), images.slice(10)]) {
      assert.is(new Set(ten.map(({split, group}) => `${split} ${group}`)).size, 1)
    }
    assert.equal(countBySplit(images), [10, 10, 0])
  })
}

test('a --group-by that cannot work is refused', async () => {
  await assertRejects(splitManifest(beds, {groupBy: 'row\\d+'}), /matches no photo/)
  await assertRejects(splitManifest(beds, {groupBy: 'folder'}), /one group "images"/)
  await assertRejects(splitManifest(beds, {groupBy: '*.jpg'}), /regular expression/)
})

test('a group outweighs the ratios, with a warning', async () => {
  const {warnings, reporter} = listening()
  const {images} = await splitManifest(
    changed((index) => (index < 18 ? {group: 'row 1'} : {})),
    {reporter},
  )
  assert.equal(countBySplit(images), [18, 1, 1])
  assert.match(warnings.join(), /far from 70,20,10/)
})

test('kept splits that divide a group get a warning', async () => {
  const {warnings, reporter} = listening()
  await splitManifest(
    changed((index) => ({split: index < 15 ? 'train' : 'val'})),
    {groupBy: 'bed...', reporter},
  )
  assert.match(warnings.join(), /bed0010\.jpg \(train\) and images\/bed0015\.jpg \(val\)/)
})

test('for training, a source with train and val is left alone', async () => {
  const source = changed((index) => ({split: index < 19 ? 'train' : 'val'}))
  assert.is(await ensureValidationSplit(source), source)
})

for (const [what, splitOf, expected] of [
  ['no splits', () => undefined, [16, 4, 0]],
  ['train and test', (index) => (index < 15 ? 'train' : 'test'), [12, 3, 5]],
  ['val only', () => 'val', [16, 4, 0]],
  ['val and photos without a split', (index) => (index < 4 ? 'val' : undefined), [16, 4, 0]],
]) {
  test(`for training, a source with ${what} gets train and val`, async () => {
    const {images} = await ensureValidationSplit(changed((index) => ({split: splitOf(index)})))
    assert.equal(countBySplit(images), expected)
  })
}

test('for training, a single group gives up its last photos, and a single photo is refused', async () => {
  const {warnings, reporter} = listening()
  const {images} = await ensureValidationSplit(
    changed(() => ({group: 'video'})),
    {reporter},
  )
  assert.equal(
    images.map(({split}) => split),
    [...Array(16).fill('train'), ...Array(4).fill('val')],
  )
  assert.match(warnings.join(), /score too well/)
  await assertRejects(ensureValidationSplit(withImages(beds.images.slice(0, 1))), /at least 2/)
})

test('over the folds each photo is in test once, with its group and its near-duplicate', async () => {
  const images = beds.images.map((image, index) => ({...image, split: 'val', ...(index < 3 && {group: 'row'})}))
  const source = withImages([...images, copyOf(beds.images[9], 'again.jpg')])
  const held = []
  for (const fold of [1, 2, 3]) {
    const result = await splitManifest(source, {folds: 3, fold})
    assert.equal(countBySplit(result.images), [11, 3, 7])
    const splits = result.images.map(({split}) => split)
    assert.equal([splits[1], splits[2], splits[20]], [splits[0], splits[0], splits[9]])
    held.push(...result.images.filter(({split}) => split === 'test').map(({path}) => path))
  }
  assert.equal(held.sort(), source.images.map(({path}) => path).sort())
  await assertRejects(splitManifest(source, {folds: 3, fold: 4}), /--fold one from 1/)
  await assertRejects(splitManifest(source, {folds: 19, fold: 1}), /from 18 groups/)
})

test.run()
