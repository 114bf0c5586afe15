import fc from 'fast-check'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {evaluate} from '#core/steps/evaluate/evaluate.js'
import {drawDataset} from '../../../../fixtures/field.js'
import {asCoco, simulatePredictions} from '../../../../fixtures/simulate.js'
import {assertClose, assertRejects} from '../../../support/assert.js'
import {fruit, manifestOf, photo, piped, saveJson, score} from '../../../support/scoring.js'
import {scratchFolder} from '../../../support/scratch.js'

const result = (image_id, category_id, more) => ({image_id, category_id, bbox: [10, 20, 40, 40], score: 0.9, ...more})
const labels = manifestOf([photo('x/007.jpg', [fruit('ripe', 0)]), photo('x/bed.png', [fruit('unripe', 0)])])

test("results with a COCO file's ids score as the same boxes do in a manifest", async () => {
  const folder = scratchFolder()
  const drawn = await drawDataset(folder, 6)
  const predictions = simulatePredictions(drawn, 0)
  predictions.images[2].boxes = []
  const {annotations, results} = asCoco(drawn, predictions)
  const actual = await evaluate(piped(results), {data: saveJson(folder, 'instances.json', annotations)})
  const expected = await score(predictions, drawn)
  assert.equal([actual.labels.photos, actual.missing], [6, []])
  assertClose([actual.map, actual.f1], [expected.map, expected.f1], 1e-9)
})

test("results' masks and keypoints are scored", async () => {
  const shapes = {outline: [[10, 20, 50, 20, 50, 60, 10, 60]], points: {point0: [30, 20]}}
  const truth = manifestOf([photo('a.jpg', [fruit('ripe', 0, shapes), fruit('ripe', 1, shapes)])])
  // Columns 10 to 49 of the 256×192 photo, each from row 30 to row 59.
  const counts = [10 * 192 + 30, ...Array(39).fill([30, 162]).flat(), 30, 132 + 206 * 192]
  const results = [
    result('a', 0, {segmentation: {size: [192, 256], counts}, keypoints: [33, 24, 0.8]}),
    result('a', 0, {segmentation: {size: [192, 256], counts: [192 * 256]}, bbox: [200, 0, 9, 9], score: 0.1}),
  ]
  const {outlines, points} = await score(results, truth)
  assertClose([outlines.meanIou, points[0].medianPixels], [0.75, 5], 0.01)
})

test('without a COCO file, photos go by name, and classes count from 0 or from 1', async () => {
  const forms = [
    [result(7, 0), result('bed', 1)],
    [result('007', 1), result('bed', '2', {bbox: ['10', '20', '40.0', '40'], score: '0.9'})],
    [result(1, 9, {file_name: '007.jpg', category_name: 'ripe'}), result(2, 2, {file_name: 'x\\bed.png'})],
  ]
  for (const results of forms) assert.is((await score(results, labels)).map, 1)
})

test('a photo without results is one where nothing was found', async () => {
  assert.is((await score([result(7, 0)], labels)).recall, 0.5)
  assert.is((await score([], labels)).map, 0)
})

test('what cannot be told is refused', async () => {
  await assertRejects(score([result(7, 1)], labels), /cannot tell which of ripe, unripe the category ids 1 are/)
  await assertRejects(score([result(7, 0), result(8, 0)], labels), /\[1\]: the labels have no image_id 8/)
  await assertRejects(score([result(7, 0, {score: 90})], labels), /\[0\].score/)
  await assertRejects(score([result(7, 0, {bbox: [1, 2, 3]})], labels), /\[0\].bbox/)
})

test('a damaged result gives figures or a message, never a crash', async () => {
  const field = fc.constantFrom('image_id', 'category_id', 'bbox', 'score', 'file_name', 'category_name')
  const value = fc.oneof(fc.jsonValue(), fc.array(fc.double(), {minLength: 4, maxLength: 4}))
  const check = async (name, damage) => {
    const outcome = await score([result(7, 0), result('bed', 1, {[name]: damage})], labels).catch((error) => error)
    return outcome instanceof Error ? outcome.name === 'InputError' : outcome.map >= 0
  }
  await fc.assert(fc.asyncProperty(field, value, check), {seed: 1, numRuns: 200})
})

test.run()
