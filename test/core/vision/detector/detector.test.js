import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import sharp from 'sharp'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {readPixels} from '#core/media/image/photo.js'
import {nodeProto, tensorProto} from '#core/nn/compile/proto.js'
import {createDetector, loadDetector} from '#core/vision/detector/detector.js'
import {detectStream} from '#core/vision/detector/stream.js'
import {assertClose, assertRejects} from '../../../support/assert.js'
import {
  colourModel,
  colourPhoto,
  constantModel,
  floats,
  modelOf,
  RIPE,
  saveModel,
  UNRIPE,
} from '../../../support/graphs.js'
import {scratchFolder} from '../../../support/scratch.js'

const png = await colourPhoto().png().toBuffer()
const names = "{0: 'ripe', 1: 'unripe'}"

function assertFindsPatches({width, height, boxes}, tolerance = 0) {
  assert.equal([width, height], [256, 144])
  assert.equal(
    boxes.map((box) => box.class),
    ['ripe', 'unripe'],
  )
  assertClose(
    boxes.map((box) => box.score),
    [0.9, 0.6],
    2e-6,
  )
  assertClose(
    boxes.flatMap((box) => box.xyxy),
    [...RIPE, ...UNRIPE],
    tolerance,
  )
}

test('boxes are in pixels of the photo, at any size of the network', async () => {
  const model = saveModel(colourModel())
  for (const size of [undefined, 256, 512])
    assertFindsPatches(await (await loadDetector(model, {size})).detect(png), size === 512 ? 0.5 : 0)
})

test('a network of a fixed size gets that size, and refuses another', async () => {
  for (const [height, width] of [
    [128, 128],
    [192, 128],
    [72, 160],
  ]) {
    const model = saveModel(colourModel({inputShape: [1, 3, height, width]}))
    assertFindsPatches(await (await loadDetector(model)).detect(png))
    await assertRejects(loadDetector(model, {size: 320}), new RegExp(`takes ${width}×${height} only`))
  }
})

test('a photo is turned upright by each EXIF orientation', async () => {
  const detector = await loadDetector(saveModel(colourModel()))
  // How a camera stores the upright photo: mirrored or not, then turned clockwise.
  const stored = {
    1: [false, 0],
    2: [true, 0],
    3: [false, 180],
    4: [true, 180],
    5: [true, 270],
    6: [false, 270],
    7: [true, 90],
    8: [false, 90],
  }
  for (const [orientation, [mirrored, angle]] of Object.entries(stored)) {
    const turned = sharp(await sharp(png).flop(mirrored).toBuffer()).rotate(angle)
    const jpeg = turned
      .withMetadata({orientation: Number(orientation)})
      .jpeg({quality: 100, chromaSubsampling: '4:4:4'})
    assertFindsPatches(await detector.detect(await jpeg.toBuffer()))
  }
})

test('raw pixels, and a network that takes only floats, give the same boxes', async () => {
  const {network} = await loadDetector(saveModel(colourModel()))
  const pixels = await readPixels(png)
  assertFindsPatches(await createDetector(network).detect(pixels))
  assertFindsPatches(await createDetector({facts: network.facts, run: network.run}).detect(png))
  await assertRejects(createDetector(network).detect({...pixels, width: 100}), /are not 100×144 pixels/)
})

test('taking bytes leaves a float convolution before a quantised layer exact', async () => {
  const node = [
    nodeProto('Conv', ['images', 'weights'], ['sum']),
    nodeProto('QuantizeLinear', ['sum', 'step', 'zero'], ['levels']),
    nodeProto('DequantizeLinear', ['levels', 'step', 'zero'], ['output0']),
  ]
  // Eight bits for both weights would round the second to nothing.
  const initializer = [
    floats('weights', [1, 3, 1, 1], [1000, 1, 0]),
    floats('step', [], [0.01]),
    tensorProto('zero', 'uint8', [], Uint8Array.of(0)),
  ]
  const {network} = await loadDetector(saveModel(modelOf({node, initializer, metadata: {names}})))
  assertClose((await network.runPixels({data: Uint8Array.of(0, 255, 0), width: 1, height: 1})).data, [1], 1e-6)
})

const square = {data: new Uint8Array(64 * 64 * 3), width: 64, height: 64}
const transposed = (rows) => rows[0].map((_, field) => rows.map((row) => row[field]))

async function boxesOf(rows, metadata, options) {
  const model = saveModel(constantModel(rows, {metadata: {names, imgsz: '[64, 64]', ...metadata}}))
  const {boxes} = await (await loadDetector(model, options)).detect(square)
  return boxes.map((box) => [box.class, ...box.xyxy, box.score])
}

test('each layout of output gives its boxes above the confidence, cut to the photo', async () => {
  const expected = [
    ['unripe', 50, 0, 64, 20, 0.75],
    ['ripe', 5, 10, 15, 30, 0.5],
  ]
  const yolov8 = transposed([
    [10, 20, 10, 20, 0.5, 0.25],
    [60, 8, 20, 24, 0, 0.75],
    [40, 40, 8, 8, 0.2, 0.1],
    [90, 9, 8, 8, 1, 0],
    [9, 50, 8, 8, Number.NaN, 0],
  ])
  const yolov5 = [
    [10, 20, 10, 20, 0.5, 1, 0.5],
    [60, 8, 20, 24, 1, 0, 0.75],
    [40, 40, 8, 8, 0.4, 0.5, 0.1],
  ]
  const yolo26 = [
    [50, -4, 70, 20, 0.75, 1],
    [5, 10, 15, 30, 0.5, 0],
    [36, 36, 44, 44, 0.2, 0],
  ]
  assert.equal(await boxesOf(yolov8), expected)
  assert.equal(await boxesOf(yolov5), expected)
  assert.equal(await boxesOf(yolo26, {end2end: 'True'}), expected)
  assert.equal(await boxesOf(yolo26, {args: "{'nms': True}", end2end: 'False'}), expected)
  assert.equal(await boxesOf(yolov8, {}, {confidence: 0.6}), [expected[0]])
})

test("six fields are YOLOv5's for one class, unless the metadata says otherwise", async () => {
  assert.equal(await boxesOf([[10, 20, 10, 20, 0.5, 1]], {names: "['berry']"}), [['berry', 5, 10, 15, 30, 0.5]])
})

test('one fruit gets one box, unless suppression is by class', async () => {
  const twice = transposed([
    [20, 20, 20, 20, 0.75, 0],
    [21, 20, 20, 20, 0, 0.5],
    [22, 20, 20, 20, 0.5, 0],
  ])
  assert.equal(
    (await boxesOf(twice)).map(([name]) => name),
    ['ripe'],
  )
  assert.equal(
    (await boxesOf(twice, {}, {nmsPerClass: true})).map(([name]) => name),
    ['ripe', 'unripe'],
  )
  assert.is((await boxesOf(twice, {}, {nmsIou: 0.95})).length, 3)
})

test('an end-to-end model that runs out of rows says so', async () => {
  const warnings = []
  const reporter = {warn: (message) => warnings.push(message)}
  await boxesOf(
    [
      [0, 0, 9, 9, 0.75, 1],
      [20, 20, 30, 30, 0.5, 0],
    ],
    {end2end: 'True'},
    {reporter},
  )
  assert.match(warnings.join(), /at most 2 boxes/)
})

test('grey photos get one warning, and colourful or blank ones none', async () => {
  const warnings = []
  const detector = await loadDetector(saveModel(colourModel()), {reporter: {warn: (text) => warnings.push(text)}})
  await detector.detect(png)
  await detector.detect({data: new Uint8Array(3 * 64 * 48), width: 64, height: 48})
  assert.equal(warnings, [])
  const grey = await sharp(png).greyscale().normalise().jpeg().toBuffer()
  for (const photo of [grey, grey]) await detector.detect(photo)
  assert.is(warnings.length, 1)
  assert.match(warnings[0], /is grey/)
})

test('an output that is no YOLO layout is refused', async () => {
  await assertRejects(boxesOf([[1, 2, 3]]), /shape \[1, 1, 3\], but 2 classes need/)
  await assertRejects(boxesOf(transposed([[9, 9, 9, 9, 7, 0]])), /scores above 1/)
  await assertRejects(boxesOf([[0, 0, 9, 9, 0.5, 2]], {end2end: 'True'}), /classes that it has no name for/)
})

test('options that make no sense are refused, and so is what the model cannot give', async () => {
  const model = saveModel(colourModel())
  const cases = [
    [{confidence: 50}, /from 0 to 1, such as 0.5, not 50/],
    [{confidence: {ripe: Number.NaN}}, /not NaN/],
    [{confidence: '0.5'}, /confidence/],
    [{nmsIou: 45}, /from 0 to 1, such as 0.45, not 45/],
    [{size: 0}, /from 32 to 8192, not 0/],
    [{classes: ['red']}, /"red".*\n.*ripe, unripe/],
    [{outlines: true}, /gives no outlines/],
  ]
  for (const [options, message] of cases) await assertRejects(loadDetector(model, options), message)
  const detector = await loadDetector(model, {intrinsics: {fx: 90, fy: 90, cx: 32, cy: 32}})
  await assertRejects(detector.detect({...square, data: new Uint8Array(64 * 64 * 4)}), /without alpha/)
  await assertRejects(detector.detect(square, {depth: {...square, data: Buffer.alloc(64 * 64)}}), /Uint16Array/)
})

test('a buffer may be written to again as soon as it has been handed over', async () => {
  const detector = await loadDetector(saveModel(colourModel()))
  const {data, ...size} = await readPixels(png)
  const buffer = Buffer.from(data)
  const detection = detector.detect({...size, data: buffer})
  buffer.fill(0)
  assertFindsPatches(await detection)

  function* camera() {
    for (const isLit of [true, false, true, false]) yield {...size, data: isLit ? buffer.fill(data) : buffer.fill(0)}
  }
  const counts = []
  for await (const {detection} of detectStream(detector, camera())) counts.push(detection.boxes.length)
  assert.equal(counts, [2, 0, 2, 0])
})

test('a stream takes plain paths', async () => {
  const path = join(scratchFolder(), 'a.png')
  writeFileSync(path, png)
  const seen = []
  for await (const outcome of detectStream(await loadDetector(saveModel(colourModel())), [path, null]))
    seen.push(outcome)
  assert.is(seen[0].shot, path)
  assertFindsPatches(seen[0].detection)
  assert.match(seen[1].error, 'a photo is a path')
})

test('a stream answers each shot before the next arrives, and a bad one costs only itself', async () => {
  const detector = await loadDetector(saveModel(colourModel()))
  let answered
  async function* shots() {
    for (const [number, photo] of [png, png.subarray(0, 40), await readPixels(png)].entries()) {
      const answer = new Promise((resolve) => {
        answered = resolve
      })
      yield {number, photo}
      await answer
    }
  }
  const seen = []
  for await (const {shot, detection, error} of detectStream(detector, shots())) {
    seen.push([shot.number, detection?.boxes.length, error !== undefined])
    answered()
  }
  assert.equal(seen, [
    [0, 2, false],
    [1, undefined, true],
    [2, 2, false],
  ])
})

test.run()
