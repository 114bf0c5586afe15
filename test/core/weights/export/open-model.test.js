import {writeFileSync} from 'node:fs'
import fc from 'fast-check'
import {TensorProto_DataLocation as DataLocation, TensorProto_DataType as DataType} from 'onnx-buf'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {encodeModel} from '#core/nn/compile/proto.js'
import {writeOnnx} from '#core/runtime/onnx/metadata.js'
import {loadDetector} from '#core/vision/detector/detector.js'
import {openModel} from '#core/weights/export/open-model.js'
import {assertRejects} from '../../../support/assert.js'
import {colourModel, constantModel, saveModel} from '../../../support/graphs.js'

const factsOf = async (model) => (await openModel(saveModel(model))).facts
const pixels = {data: new Uint8Array(64 * 64 * 3), width: 64, height: 64}

test('our own file gives the facts that it was written with', async () => {
  const facts = {arch: 'berry', classes: ['a', 'b'], size: 320, precision: 'int8', threshold: 0.4}
  const path = saveModel(colourModel())
  await writeOnnx(colourModel(), facts, path)
  assert.equal(JSON.parse(JSON.stringify((await openModel(path)).facts)), facts)
})

test("another tool's file gives them by its metadata and shapes", async () => {
  const metadata = {
    names: "{0: 'a', 1: 'b'}",
    imgsz: '[320, 416]',
    description: 'Ultralytics YOLO11n model trained on x',
  }
  assert.equal(await factsOf(colourModel({metadata})), {
    arch: 'yolo11n',
    classes: ['a', 'b'],
    size: 416,
    precision: 'fp32',
    threshold: 0.25,
  })
  assert.is((await factsOf(colourModel({inputShape: [1, 3, 96, 160]}))).size, 160)
})

test('classes without names are numbered', async () => {
  for (const outputShape of [
    [1, 6, 8400],
    [1, 25200, 7],
    ['batch', 'anchors', 7],
  ]) {
    assert.equal((await factsOf(colourModel({metadata: {}, outputShape}))).classes, ['class0', 'class1'])
  }
})

test('a half-precision export runs', async () => {
  const model = constantModel([[0, 0, 0, 0, 0, 0]], {metadata: {names: "['a']", imgsz: '64'}})
  const {input, output, initializer} = model.graph
  for (const {type} of [...input, ...output]) type.value.value.elemType = DataType.FLOAT16
  // 16, 16, 8, 8, 1 and 0.5
  const rawData = new Uint8Array(Uint16Array.of(0x4c00, 0x4c00, 0x4800, 0x4800, 0x3c00, 0x3800).buffer)
  Object.assign(initializer[0], {dataType: DataType.FLOAT16, rawData})
  const {boxes} = await (await loadDetector(saveModel(model))).detect(pixels)
  assert.equal(boxes, [{class: 'a', xyxy: [12, 12, 20, 20], score: 0.5}])
})

test('what cannot be used is refused with the reason', async () => {
  const external = colourModel()
  external.graph.initializer[0].dataLocation = DataLocation.EXTERNAL
  await assertRejects(factsOf(external), /keeps its weights in other files/)
  await assertRejects(factsOf(colourModel({inputShape: [4, 3, 64, 64]})), /input of shape \[4, 3, 64, 64\]/)
  await assertRejects(factsOf(colourModel({inputShape: [1, 3, 99_999, 64]})), /above the limit/)
  await assertRejects(factsOf(colourModel({metadata: {task: 'classify'}})), /task "classify"/)
  await assertRejects(factsOf(colourModel({metadata: {names: 'ripe'}})), /does not name its classes/)
})

test('a damaged file opens or is refused by name', async () => {
  const [bytes, path] = [encodeModel(colourModel()), saveModel(colourModel())]
  const place = fc.nat(bytes.length - 1)
  const property = fc.asyncProperty(place, fc.nat(255), fc.option(place, {freq: 2}), async (at, value, end) => {
    writeFileSync(path, bytes.with(at, value).subarray(0, end ?? undefined))
    await openModel(path).catch((error) =>
      assert.equal([error.name, error.message.includes(path)], ['InputError', true], error.stack),
    )
  })
  await fc.assert(property, {seed: 1, numRuns: 200})
})

test.run()
