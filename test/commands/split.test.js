import {readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {countBySplit} from '#core/steps/split/ratios.js'
import {drawDataset} from '../../fixtures/field.js'
import {assertRefused, documentFrom, strawberry} from '../support/cli.js'
import {scratchFolder} from '../support/scratch.js'

const SMALL = {width: 128, height: 96}
const splitsOf = (images) => images.map(({path, split}) => `${path} ${split}`)

test('run again with the same --out, it places only the new photos, until the settings change', async () => {
  const cwd = scratchFolder()
  const args = ['split', 'photos', '--out', 'split.json']
  await drawDataset(join(cwd, 'photos'), 10, SMALL)
  const first = documentFrom([...args, '--ratios', '40,30,30', '--seed', 3], {cwd})
  await drawDataset(join(cwd, 'photos'), 20, SMALL)
  const {stdout, stderr} = strawberry(args, {cwd})
  const {images} = JSON.parse(stdout)
  assert.match(stderr, 'Keeping the earlier splits (train 4, val 3, test 3). Placing 10 more.')
  assert.equal(splitsOf(images.slice(0, 10)), splitsOf(first.images))
  assert.equal(countBySplit(images), [8, 6, 6])
  assert.equal(documentFrom([...args, '--ratios', '4,3,3'], {cwd}).images, images)
  assert.equal(documentFrom(['split', 'photos', '--keep', 'split.json'], {cwd}).images, images)
  assert.equal(countBySplit(documentFrom([...args, '--ratios', '90,10'], {cwd}).images), [18, 2, 0])
})

test('a file that split did not write is not replaced', () => {
  const out = join(scratchFolder(), 'notes.json')
  writeFileSync(out, '{}')
  assertRefused(strawberry(['split', scratchFolder(), '--out', out]), 1, '--force')
  assert.is(readFileSync(out, 'utf8'), '{}')
})

test('wrong ratios are a fault of the command line', () => {
  for (const ratios of ['70', '70,x,10', '110,-10'])
    assertRefused(strawberry(['split', '--ratios', ratios]), 2, '--ratios')
})

test.run()
