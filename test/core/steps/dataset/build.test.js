import {join} from 'node:path'
import sharp from 'sharp'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {buildDataset} from '#core/steps/dataset/build.js'
import {drawDataset} from '../../../../fixtures/field.js'
import {assertRejects} from '../../../support/assert.js'
import {boxesByPhoto, folderWith, JPEG, plainPhoto} from '../../../support/labels.js'
import {scratchFolder} from '../../../support/scratch.js'

const OTHER = await plainPhoto(200, 100, 'brown').jpeg().toBuffer()
const [LEFT, RIGHT] = [' 0.25 0.5 0.1 0.2\n', ' 0.75 0.5 0.1 0.2\n']
const source = (classes, rows, photo = JPEG, stem = 'a') =>
  folderWith({'classes.txt': classes.join('\n'), [`${stem}.jpg`]: photo, [`${stem}.txt`]: rows})
const tunnel = source(['ripe', 'unripe'], `0${LEFT}1${RIGHT}`, JPEG, 'train/a')
const field = source(['unripe', 'Ripe', 'overripe'], `0${LEFT}`, OTHER)
const piped = ({manifest}) => ({value: manifest, name: 'standard input', folder: '.'})
const boxesOf = ({manifest}) => Object.values(boxesByPhoto(manifest))

test('merges by class name, and a photo stays labelled for what its source keeps', async () => {
  const ripeOnly = await buildDataset([field], {rename: [['unripe', 'ripe']], classes: ['ripe']})
  const merged = await buildDataset([piped(ripeOnly), tunnel])
  assert.equal(merged.manifest.classes, ['ripe', 'unripe'])
  assert.equal(
    merged.manifest.images.map(({labelled}) => labelled),
    [['ripe'], undefined],
  )
  assert.equal(boxesOf(merged), [['ripe 40 40 60 60'], ['ripe 40 40 60 60', 'unripe 140 40 160 60']])

  const fruit = await buildDataset([piped(merged)], {
    rename: [
      ['ripe', 'fruit'],
      ['unripe', 'fruit'],
    ],
  })
  assert.is(fruit.manifest.images.length, 1)
  assert.match(fruit.findings.join(), /labelled for none of the classes, 1 photo/)
})

test('renames all at once, and refuses names that no source has', async () => {
  const swapped = await buildDataset([tunnel], {
    rename: [
      ['ripe', 'unripe'],
      ['unripe', 'ripe'],
    ],
  })
  assert.equal(boxesOf(swapped), [['unripe 40 40 60 60', 'ripe 140 40 160 60']])
  await assertRejects(buildDataset([tunnel], {classes: ['rip']}), /--classes names rip.*\n.*ripe, unripe/)
  await assertRejects(buildDataset([tunnel], {rename: [['red', 'ripe']]}), /--rename names red/)
})

test('a photo in two sources is one photo in one split, under any name', async () => {
  const stalks = source(['stalk', 'RIPE'], `1 0.251 0.5 0.1 0.2\n0${RIGHT}`, JPEG, 'val/copy')
  const merged = await buildDataset([tunnel, stalks])
  assert.equal(boxesOf(merged), [['ripe 40 40 60 60', 'unripe 140 40 160 60', 'stalk 140 40 160 60']])
  assert.equal(
    merged.manifest.images.map(({split, labelled}) => [split, labelled]),
    [['train', undefined]],
  )
  assert.match(merged.findings.join(), /disagree on the split of 1 photo/)
})

test('photos alone are background for every class only when asked', async () => {
  const soil = folderWith({'soil.jpg': OTHER})
  assert.is((await buildDataset([tunnel, soil])).manifest.images.length, 1)
  const {manifest} = await buildDataset([tunnel, soil], {unlabelled: 'background'})
  assert.equal([manifest.images[1].boxes, manifest.images[1].labelled], [[], undefined])
  await assertRejects(buildDataset([soil]), /holds no labelled photos/)
})

test('refuses to mix predictions with labels', async () => {
  await assertRejects(
    buildDataset([tunnel, source(['ripe'], '0 .5 .5 .1 .1 .9')]),
    /holds predictions, but .* holds labels/,
  )
})

test('finds a resized copy in another split, and a class that val lacks', async () => {
  const folder = scratchFolder()
  await drawDataset(folder, {train: 4})
  const copy = await sharp(join(folder, 'images/train/bed0002.jpg')).resize(200).toBuffer()
  folderWith({'images/val/z.jpg': copy, 'labels/val/z.txt': `0${LEFT}`}, folder)
  const findings = (await buildDataset([folder])).findings.join('\n')
  assert.match(findings, /Duplicates across splits.* 1 set .*\n {2}images\/train\/bed0002\.jpg = images\/val\/z\.jpg/)
  assert.match(findings, 'Missing from val: unripe.')
})

test.run()
