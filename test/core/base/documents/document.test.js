import {readFile, rename, writeFile} from 'node:fs/promises'
import {join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {readDocument, toAsciiJson, writeDocument} from '#core/base/documents/document.js'
import {createManifest, manifestDocument} from '#core/base/documents/manifest.js'
import {assertRejects} from '../../../support/assert.js'
import {scratchFolder} from '../../../support/scratch.js'

const manifestIn = (root) => createManifest({root, classes: ['mûre', '苺'], images: []})

test('a saved manifest follows its folder when that is moved', async () => {
  const folder = scratchFolder()
  await writeDocument(manifestDocument, manifestIn(join(folder, 'old/photos')), join(folder, 'old/labels.json'))
  assert.is(JSON.parse(await readFile(join(folder, 'old/labels.json'))).root, 'photos')
  await rename(join(folder, 'old'), join(folder, 'new'))
  assert.equal(
    await readDocument(manifestDocument, join(folder, 'new/labels.json')),
    manifestIn(join(folder, 'new/photos')),
  )
})

test('printed JSON is ASCII and means the same', () => {
  assert.is(toAsciiJson(['é🍓']), '["\\u00e9\\ud83c\\udf53"]')
})

for (const encoding of ['utf8', 'utf16le']) {
  test(`a document saved as ${encoding} with a byte order mark reads the same`, async () => {
    const folder = scratchFolder()
    await writeFile(join(folder, 'a.json'), `\ufeff${JSON.stringify(manifestIn(folder))}\r\n`, encoding)
    assert.equal(await readDocument(manifestDocument, join(folder, 'a.json')), manifestIn(folder))
  })
}

for (const [text, message] of [
  ['{"format": "strawb', /a\.json is not valid JSON/],
  ['{"format": "strawberry.model"}', /holds a strawberry\.model, but a strawberry\.manifest is needed/],
  ['{"format": "strawberry.manifest", "version": 2}', /version 2.*\n.*Upgrade/],
  [JSON.stringify({...manifestIn('.'), images: [{path: 'a.jpg', width: '5', height: 5}]}), /images\[0\]\.width/],
]) {
  test(`refuses with ${message}`, async () => {
    const path = join(scratchFolder(), 'a.json')
    await writeFile(path, text)
    await assertRejects(readDocument(manifestDocument, path), message)
  })
}

test.run()
