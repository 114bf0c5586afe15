import {mkdirSync, writeFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {gatherPhotos} from '#core/steps/detect/gather.js'
import {assertRejects} from '../../../support/assert.js'
import {scratchFolder} from '../../../support/scratch.js'

const farm = scratchFolder()
for (const path of [
  'a/1.jpg',
  'a/1.txt',
  'a/._1.jpg',
  'a/2.PNG',
  'a/deep/3.jpg',
  'b (1)/[4].jpg',
  'b (1)/4.jpg',
  'empty/notes.md',
]) {
  mkdirSync(dirname(join(farm, path)), {recursive: true})
  writeFileSync(join(farm, path), '')
}
const gather = (inputs, options) =>
  gatherPhotos(
    inputs.map((input) => join(farm, input)),
    options,
  )

const CASES = [
  ['a folder', ['a'], 'a', ['1.jpg', '2.PNG', 'deep/3.jpg']],
  ['files in the order given, each once', ['a/2.PNG', 'a/1.jpg', 'a/2.PNG'], 'a', ['2.PNG', '1.jpg']],
  ['files of several folders', ['a/deep', 'b (1)/4.jpg'], '.', ['a/deep/3.jpg', 'b (1)/4.jpg']],
  ['a name that looks like a glob', ['b (1)/[4].jpg'], 'b (1)', ['[4].jpg']],
  ['a glob in a folder with brackets', ['b (1)/*.jpg'], 'b (1)', ['4.jpg', '[4].jpg']],
  ['a glob that also matches labels and a folder', ['a/*'], 'a', ['1.jpg', '2.PNG', 'deep/3.jpg']],
  ['a glob through folders', ['a/**/*.jpg'], 'a', ['1.jpg', 'deep/3.jpg']],
  ['a glob of everything', ['**'], '.', ['a/1.jpg', 'a/2.PNG', 'a/deep/3.jpg', 'b (1)/4.jpg', 'b (1)/[4].jpg']],
]
for (const [name, inputs, root, paths] of CASES) {
  test(name, async () => {
    const manifest = await gather(inputs)
    assert.equal([manifest.root, manifest.images.map(({path}) => path)], [join(farm, root), paths])
  })
}

test('what names no photo is refused', async () => {
  await assertRejects(gather(['a/1.jpg', 'a/*.webp']), /\*\.webp matches no file/)
  await assertRejects(gather(['a/9.jpg']), /no such file/)
  await assertRejects(gather(['empty']), /there are no photos in .*empty/)
  await assertRejects(gather(['a/1.jpg'], {split: 'val'}), /--split needs a dataset/)
})

test.run()
