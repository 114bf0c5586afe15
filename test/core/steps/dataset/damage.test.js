import fc from 'fast-check'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {manifestDocument} from '#core/base/documents/manifest.js'
import {loadSource} from '#core/steps/dataset/load.js'
import {datasetFiles, FORMATS, folderWith, JPEG} from '../../../support/labels.js'
import {MARKED} from '../../../support/marks.js'

const PHOTOS = [
  {
    name: 'a.jpg',
    boxes: [
      ['ripe', 10, 20, 50, 60],
      ['unripe', 100, 10, 150, 90],
    ],
  },
]
const CONFIG = {'data.yaml': 'path: .\ntrain: [images]\nnc: 2\nnames:\n  0: ripe\n  1: unripe\n'}
const TRACKS =
  '<annotations><meta><job><size>2</size></job></meta><track id="0" label="ripe"><box frame="0" xtl="1" ytl="2" xbr="9" ybr="9"/><box frame="1" outside="1"/></track></annotations>'
const ODD = [
  '',
  'null',
  '[]',
  '{}',
  '[null]',
  '""',
  '-1',
  '1e999',
  'true',
  '"\\u0000"',
  '"__proto__"',
  '{"toString":1}',
  '<',
  '\0',
  '..',
  '\n',
]

const cases = [
  ...FORMATS.map((format) => [format, datasetFiles(format, PHOTOS)]),
  ['config', {...datasetFiles('yolo', PHOTOS), ...CONFIG}],
  ...Object.entries(MARKED).map(([name, files]) => [name, {'a.jpg': JPEG, ...files}]),
  ['CVAT video', {'frame_000000.jpg': JPEG, 'frame_000001.jpg': JPEG, 'a.xml': TRACKS}],
]

for (const [kind, files] of cases) {
  test(`a damaged file of ${kind} gives sound boxes or a message`, async () => {
    const path = Object.keys(files).at(-1)
    const folder = folderWith(files)
    const text = typeof files[path] === 'string' ? files[path] : JSON.stringify(files[path])
    const tokens = text.match(/"[^"]*"|\[[^[\]{]*\]|[\w.]+|./gs)
    const edits = fc.array(fc.tuple(fc.nat(tokens.length - 1), fc.constantFrom(...ODD)), {minLength: 1, maxLength: 2})
    const property = fc.asyncProperty(edits, async (changes) => {
      folderWith({[path]: changes.reduce((all, [at, token]) => all.with(at, token), tokens).join('')}, folder)
      const manifest = await loadSource(folder).catch((error) => assert.is(error.name, 'InputError', error.stack))
      if (manifest) manifestDocument.schema.parse(manifest)
      for (const {
        class: name,
        xyxy: [left, top, right, bottom],
      } of manifest?.images.flatMap(({boxes}) => boxes) ?? []) {
        assert.ok(manifest.classes.includes(name))
        assert.ok(left >= 0 && left < right && right <= 200 && top >= 0 && top < bottom && bottom <= 100)
      }
    })
    await fc.assert(property, {seed: 1, numRuns: 20})
  })
}

test.run()
