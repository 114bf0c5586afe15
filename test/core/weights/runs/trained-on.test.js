import {createHash} from 'node:crypto'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {seenInTraining, trainedOnAfter} from '#core/weights/runs/trained-on.js'
import {drawPhoto} from '../../../../fixtures/field.js'
import {folderWith} from '../../../support/labels.js'

test('a training photo is known whatever its metadata says', async () => {
  for (const format of ['jpeg', 'png']) {
    const saved = (seed, Artist) =>
      drawPhoto(seed, {width: 96, height: 64}).photo.withExif({IFD0: {Artist}}).toFormat(format).toBuffer()
    const files = {a: await saved('one', 'A'), b: await saved('one', 'Another'), c: await saved('two', 'A')}
    const root = folderWith(files)
    const images = Object.keys(files).map((path) => ({path}))
    const trainedOn = await trainedOnAfter({root, images: [{path: 'a', split: 'train'}]})
    assert.equal(await seenInTraining({trainedOn}, root, images), ['a', 'b'], format)
    const ofWholeFile = createHash('sha256').update(files.c).digest().toString('base64', 0, 6)
    assert.equal(await seenInTraining({trainedOn: [ofWholeFile]}, root, images), ['c'])
  }
})

test.run()
