import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {create} from '@bufbuild/protobuf'
import {ModelProtoSchema} from 'onnx-buf'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {describeModel} from '#core/base/documents/model.js'
import {encodeModel, nodeProto, tensorProto, valueInfoProto} from '#core/nn/compile/proto.js'
import {writeOnnx} from '#core/runtime/onnx/metadata.js'
import {evaluate} from '#core/steps/evaluate/evaluate.js'
import {validateNetwork} from '#core/steps/evaluate/network.js'
import {networkFrom} from '#core/vision/detector/open-network.js'
import {drawPhoto} from '../../../../fixtures/field.js'
import {assertClose, assertRejects} from '../../../support/assert.js'
import {fruit, manifestOf, photo, piped, saveJson} from '../../../support/scoring.js'
import {scratchFolder} from '../../../support/scratch.js'

/** Whatever the photo, it sees ripe fruit in the first three places, with scores of 0.8, 0.6 and 0.1. */
function stubbornModel() {
  const rows = [
    [30, 80, 130],
    [40, 40, 40],
    [40, 40, 40],
    [40, 40, 40],
    [0.8, 0.6, 0.1],
    [0, 0, 0],
  ]
  const data = Float32Array.from(rows.flatMap((row) => [...row, ...Array(13).fill(0)]))
  return create(ModelProtoSchema, {
    irVersion: 8n,
    opsetImport: [{version: 17n}],
    metadataProps: [
      {key: 'names', value: "{0: 'ripe', 1: 'unripe'}"},
      {key: 'imgsz', value: '[256, 256]'},
    ],
    graph: {
      input: [valueInfoProto('images', 'float32', [1, 3, 'height', 'width'])],
      output: [valueInfoProto('output0', 'float32', [1, 6, 16])],
      initializer: [tensorProto('boxes', 'float32', [1, 6, 16], data)],
      node: [nodeProto('Identity', ['boxes'], ['output0'])],
    },
  })
}

const root = scratchFolder()
const [ours, foreign] = [join(root, 'ours.onnx'), join(root, 'foreign.onnx')]
const onVal = photo('val.jpg', [fruit('ripe', 0)], {split: 'val'})
const onTest = photo('test.jpg', [fruit('ripe', 0), fruit('ripe', 2)], {split: 'test'})
const labelsOf = (...images) => manifestOf(images, {root})
const facts = {arch: 'berry', classes: ['ripe', 'unripe'], size: 256, precision: 'fp32', threshold: 0.5, seed: 3}

test.before(async () => {
  for (const {path} of [onVal, onTest]) await drawPhoto(path).photo.toFile(join(root, path))
  writeFileSync(join(root, 'broken.jpg'), 'not a photo')
  writeFileSync(foreign, encodeModel(stubbornModel()))
  await writeOnnx(stubbornModel(), {...facts, data: saveJson(root, 'manifest.json', labelsOf(onVal, onTest))}, ours)
})

test('a model is scored on the val of its own data, at its own threshold', async () => {
  const {labels, model, threshold, map, precision} = await evaluate(piped(describeModel(ours, facts)))
  assert.equal([labels.split, model.path, model.seed, threshold, map, precision], ['val', ours, 3, 0.5, 1, 0.5])
})

test('AP takes in the scores below the threshold', async () => {
  const {map50, recall} = await evaluate(ours, {split: 'test', confidence: 0.7})
  assertClose([map50, recall], [(51 + (50 * 2) / 3) / 101, 0.5], 1e-12)
})

test("another tool's model gets its threshold from val, or the default, where test would have chosen a lower", async () => {
  const thresholdWith = async (...images) =>
    (await evaluate(foreign, {data: piped(labelsOf(...images)), split: 'test'})).threshold
  assert.is(await thresholdWith(onVal, onTest), 0.7)
  assert.is(await thresholdWith(onTest), 0.25)
  await assertRejects(evaluate(foreign), /Name them with --data/)
})

test('a photo that cannot be read is missing', async () => {
  const {recall, missing} = await evaluate(ours, {data: piped(labelsOf(onVal, {...onVal, path: 'broken.jpg'}))})
  assert.equal([recall, missing.map(({path}) => path)], [1, ['broken.jpg']])
})

test('a labelled class that the model lacks is refused', async () => {
  const labels = manifestOf([photo('val.jpg', [fruit('stalk', 0)])], {root, classes: ['ripe', 'stalk']})
  await assertRejects(evaluate(ours, {data: piped(labels)}), /labels: "ripe", "stalk"\n.*model: "ripe", "unripe"/)
})

test('validation scores every readable photo at the best threshold', async () => {
  const network = await networkFrom(stubbornModel(), facts, {threads: 1})
  const labels = labelsOf(onVal, onTest, {...onVal, path: 'broken.jpg'})
  const {map50, precision, recall, threshold} = await validateNetwork(network, labels)
  assertClose([map50, precision, recall, threshold], [(67 + 34 / 2) / 101, 1, 2 / 3, 0.7], 1e-12)
  await network.release()
})

test.run()
