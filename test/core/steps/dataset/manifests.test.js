// Our own manifests follow the rules of the other formats.
import {join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {asInput} from '#core/base/documents/document.js'
import {buildDataset} from '#core/steps/dataset/build.js'
import {loadLabels, loadSource} from '#core/steps/dataset/load.js'
import {assertRejects} from '../../../support/assert.js'
import {boxesByPhoto, folderWith, JPEG, plainPhoto, recordingReporter} from '../../../support/labels.js'

const root = folderWith({'a.jpg': JPEG, 'b.jpg': JPEG, 'c.jpg': await plainPhoto(200, 100, 'red').jpeg().toBuffer()})
const BOX = {class: 'ripe', xyxy: [40, 40, 60, 60]}
const PHOTO = {path: 'a.jpg', width: 200, height: 100}
const manifestOf = (images, fields) =>
  asInput({
    format: 'strawberry.manifest',
    version: 1,
    root,
    classes: ['ripe'],
    images: images.map((image) => ({...PHOTO, ...image})),
    ...fields,
  })

const REFUSALS = [
  [{boxes: [{...BOX, xyxy: [0.1, 0.2, 0.3, 0.4]}]}, /is in fractions/],
  [{boxes: [{...BOX, xyxy: [150, 40, 600, 60]}]}, /outside the photo/],
  [{boxes: [{...BOX, outline: [[1, 2, 3]]}]}, /an x without a y/],
  [{bboxes: [BOX]}, /"bboxes" is unknown.*"boxes"/],
  [{boxes: [BOX], spilt: 'val'}, /"spilt" is unknown.*"split"/],
  [{boxes: [{...BOX, Ignored: true}]}, /boxes\[0\]: the key "Ignored"/],
]

for (const [image, message] of REFUSALS)
  test(`refuses ${JSON.stringify(image)}`, async () =>
    void (await assertRejects(loadSource(manifestOf([image])), message)))

test("passes over somebody's own keys", async () => {
  const image = {boxes: [{...BOX, uid: 7}], bboxes: [], reviewer: 'me', labeller: 'me', name: 'a', plot: 3}
  assert.equal((await loadSource(manifestOf([image]))).images, [{...PHOTO, boxes: [BOX]}])
})

test('puts right what it does in other formats, and says so', async () => {
  const boxes = [BOX, {...BOX, class: 'RIPE'}, {...BOX, xyxy: [5, 5, 5, 5]}, {...BOX, xyxy: [190, 0, 203, 9]}]
  const reporter = recordingReporter()
  const manifest = await loadSource(manifestOf([{boxes}], {classes: ['ripe', 'RIPE']}), {reporter})
  assert.equal(
    [manifest.classes, boxesByPhoto(manifest)],
    [['ripe'], {'a.jpg': ['ripe 40 40 60 60', 'ripe 190 0 200 9']}],
  )
  assert.match(reporter.said.join(), /Repeated boxes.*no width.*Read "RIPE" as "ripe"/)
})

test('reads JSON and JSON lines with their keys in any order', async () => {
  const boxes = Array.from({length: 40}, (_, left) => ({...BOX, xyxy: [left, 0, 50, 50]}))
  const head = {root, version: 1, classes: ['ripe']}
  const lines = [
    {...PHOTO, boxes, format: 'strawberry.stream', ...head, more: true},
    {...PHOTO, path: 'b.jpg', boxes},
  ]
  const folder = folderWith({
    'a.jsonl': lines.map((line) => `${JSON.stringify(line)}\n`).join(''),
    'a.json': {images: [{...PHOTO, boxes}, lines[1]], format: 'strawberry.manifest', ...head, note: 'x'.repeat(600)},
  })
  for (const file of ['a.jsonl', 'a.json']) assert.is((await loadSource(join(folder, file))).images.length, 2, file)
})

test('takes only the reviewed photos of a file that has any, also in a merge', async () => {
  const file = manifestOf([
    {reviewed: true, boxes: [{...BOX, score: 0.9}]},
    {path: 'b.jpg', reviewed: false, boxes: [BOX]},
  ])
  const reporter = recordingReporter()
  assert.equal((await loadLabels(file, {reporter})).images, [{...PHOTO, reviewed: true, boxes: [BOX]}])
  assert.match(reporter.said.join(), /not reviewed yet, 1 photo/)
  assert.is((await loadSource(file)).images.length, 2)
  const {manifest} = await buildDataset([file, manifestOf([{path: 'c.jpg', boxes: [BOX]}])])
  assert.equal(Object.keys(boxesByPhoto(await loadLabels(asInput(manifest)))), ['a.jpg', 'c.jpg'])
  await assertRejects(loadLabels(manifestOf([{reviewed: false, boxes: [BOX]}])), /no photo .* is reviewed/)
})

test.run()
