// From labelled outlines and points to an INT8 file that gives them, on pointed fruit that hangs or stands.
import {join} from 'node:path'
import {Tensor} from 'onnxruntime-node'
import sharp from 'sharp'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {asInput} from '#core/base/documents/document.js'
import {createManifest} from '#core/base/documents/manifest.js'
import {offsetOf, radiiOf} from '#core/base/geometry/relative.js'
import {seededRandom} from '#core/base/random.js'
import {mean} from '#core/base/statistics.js'
import {toPlanes} from '#core/media/image/letterbox.js'
import {readPixels} from '#core/media/image/photo.js'
import {encodeModel} from '#core/nn/compile/proto.js'
import {createSession} from '#core/runtime/onnx/session.js'
import {driftsOf} from '#core/steps/quantize/drift.js'
import {quantizeModel} from '#core/steps/quantize/quantize.js'
import {train} from '#core/steps/train/train.js'
import {openModel} from '#core/weights/export/open-model.js'
import {assertClose} from '../../../support/assert.js'
import {scratchFolder} from '../../../support/scratch.js'

const SIZE = {width: 64, height: 64}

/** One triangle in each photo. Every third training label is a plain box. */
async function drawTriangles(root) {
  const images = Array.from({length: 48}, async (_, index) => {
    const random = seededRandom('triangle', index)
    const [left, top, side] = [random.uniform(4, 28), random.uniform(4, 28), random.uniform(22, 32)]
    const [base, apex] = index % 2 ? [top, top + side] : [top + side, top]
    const ring = [left, base, left + side, base, left + side / 2, apex]
    const ripeness = Number(random.chance(0.5))
    const shape = `<polygon points="${ring}" fill="${ripeness ? 'red' : 'white'}"/>`
    const path = `${index}.png`
    const svg = `<svg width="64" height="64"><rect width="64" height="64" fill="#241"/>${shape}</svg>`
    await sharp(Buffer.from(svg)).toFile(join(root, path))
    const split = index < 40 ? 'train' : 'val'
    const more = split === 'train' && index % 3 === 0 ? {} : {outline: [ring], points: {apex: ring.slice(4)}, ripeness}
    return {path, ...SIZE, split, boxes: [{class: 'fruit', xyxy: [left, top, left + side, top + side], ...more}]}
  })
  return createManifest({root, classes: ['fruit'], images: await Promise.all(images)})
}

/** The mean error of each output on val, at each photo's best cell. */
async function errorsOf(model, {root, images}) {
  const session = await createSession(encodeModel((await openModel(model)).model), 1)
  const errors = {outline: [], points: [], ripeness: []}
  for (const {path, boxes} of images.filter(({split}) => split === 'val')) {
    const planes = toPlanes(await readPixels(join(root, path), SIZE))
    const outputs = await session.run({images: new Tensor(planes, [1, 3, 64, 64])})
    const cells = outputs.output0.dims[2]
    const scores = [...outputs.output0.data.slice(4 * cells)]
    const best = scores.indexOf(Math.max(...scores))
    const [{xyxy, outline, points, ripeness}] = boxes
    const truths = {outline: radiiOf(outline, xyxy, 24), points: offsetOf(points.apex, xyxy), ripeness: [ripeness]}
    for (const [name, truth] of Object.entries(truths))
      errors[name].push(...truth.map((value, channel) => Math.abs(outputs[name].data[channel * cells + best] - value)))
  }
  await session.release()
  return Object.fromEntries(Object.entries(errors).map(([name, each]) => [name, mean(each)]))
}

test('berry learns the outputs that some boxes have, and keeps them in INT8', async () => {
  const folder = scratchFolder()
  const manifest = await drawTriangles(folder)
  const out = join(folder, 'run')
  const options = {width: 0.5, size: 64, batch: 8, epochs: 50, threads: 1}
  const model = await train(asInput(manifest), {...options, out})
  assert.equal(JSON.parse(JSON.stringify(model.outputs)), {outline: 24, points: ['apex'], ripeness: true})
  assert.ok(model.valMap50 > 0.9, `mAP50 ${model.valMap50}`)
  for (const {path} of [model, await quantizeModel(out, {threads: 1, maxDrop: 0.05})]) {
    // The best constant answers are wrong by 0.2, 0.25 and 0.5.
    const errors = await errorsOf(path, manifest)
    assert.ok(errors.outline < 0.1 && errors.points < 0.1 && errors.ripeness < 0.15, JSON.stringify(errors))
  }
})

test("an output's drift is its mean change in the cells that hold fruit", () => {
  const model = {graph: {output: [{name: 'output0'}, {name: 'ripeness'}]}}
  const output0 = {data: Float32Array.of(...Array(12).fill(9), 1, 0.5, 0), dims: [1, 5, 3]}
  const run = (...ripeness) => [output0, {data: Float32Array.from(ripeness), dims: [1, 1, 3]}]
  const [{name, change}, ...others] = driftsOf(model, [[run(0.5, 0.5, 0), run(0.6, 0.3, 1)]])
  assert.equal([name, others], ['ripeness', []])
  assertClose(change, (0.1 + 0.25 * 0.2) / 1.25, 1e-6)
})

test.run()
