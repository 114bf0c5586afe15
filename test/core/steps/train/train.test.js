// Whole runs of berry. Most are on pointed fruit that hangs or stands, labelled with outlines and points.
import {readFile, writeFile} from 'node:fs/promises'
import {join} from 'node:path'
import {Tensor} from 'onnxruntime-node'
import sharp from 'sharp'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {asInput} from '#core/base/documents/document.js'
import {createManifest} from '#core/base/documents/manifest.js'
import {thresholdOf} from '#core/base/documents/thresholds.js'
import {offsetOf, radiiOf} from '#core/base/geometry/relative.js'
import {seededRandom} from '#core/base/random.js'
import {silent} from '#core/base/reporter.js'
import {mean} from '#core/base/statistics.js'
import {toPlanes} from '#core/media/image/letterbox.js'
import {readPixels} from '#core/media/image/photo.js'
import {encodeModel} from '#core/nn/compile/proto.js'
import {createSession} from '#core/runtime/onnx/session.js'
import {driftsOf} from '#core/steps/quantize/drift.js'
import {quantizeModel} from '#core/steps/quantize/quantize.js'
import {synthesise} from '#core/steps/synth/synth.js'
import {train} from '#core/steps/train/train.js'
import {readTrainable} from '#core/weights/checkpoint/open.js'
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

const folder = scratchFolder()
const manifest = await drawTriangles(folder)
const QUICK = {size: 64, batch: 8, threads: 1}
const first = await train(asInput(manifest), {...QUICK, width: 0.5, epochs: 40, out: join(folder, 'run')})

async function trainOn(labels, options) {
  const said = []
  const reporter = {...silent, note: (text) => said.push(text), warn: (text) => said.push(`warning: ${text}`)}
  const out = scratchFolder()
  const model = await train(asInput(labels), {...QUICK, ...options, out, reporter})
  return {model, out, said: said.join('\n')}
}

const withBoxes = (labels, change) => ({
  ...labels,
  images: labels.images.map((image) => ({...image, boxes: image.boxes.flatMap((box) => change(box, image))})),
})

async function assertOutputsRight(path) {
  // The best constant answers are wrong by 0.2, 0.25 and 0.5.
  const errors = await errorsOf(path, manifest)
  assert.ok(errors.outline < 0.12 && errors.points < 0.15 && errors.ripeness < 0.3, JSON.stringify(errors))
}

test('berry learns the outputs that some boxes have, and keeps them in INT8', async () => {
  assert.equal(first.outputs, {outline: 24, points: ['apex'], ripeness: true})
  assert.ok(first.valMap50 > 0.9, `mAP50 ${first.valMap50}`)
  await assertOutputsRight(first.path)
  await assertOutputsRight((await quantizeModel(first.path, {threads: 1, maxDrop: 0.05})).path)
})

test('plain boxes under another name go on with the class, and spoil no output', async () => {
  const plain = withBoxes({...manifest, classes: ['cone']}, ({xyxy}) => ({class: 'cone', xyxy}))
  const {model, out, said} = await trainOn(plain, {from: first.path, epochs: 10})
  assert.match(said, /fruit goes on as cone/)
  assert.is(model.start.valAp50.cone, first.valAp50.fruit)
  await assertOutputsRight(join(out, 'last.safetensors'))
})

test('a run that only does harm gives back the starting model, and says so', async () => {
  const {model, said} = await trainOn(manifest, {from: first.path, epochs: 1, recipe: {learningRate: 3}})
  assert.match(said, /warning: no epoch beat the starting model/)
  assert.ok(model.start.kept)
  assert.equal(...(await Promise.all([model, first].map(async ({path}) => (await readTrainable(path)).weights))))
})

test('a run by the clock ends, leaves out a photo that is cut short, and names a class that it did not learn', async () => {
  const whole = await readFile(join(folder, '0.png'))
  await writeFile(join(folder, 'cut.png'), whole.subarray(0, whole.length - 60))
  const labels = withBoxes({...manifest, classes: ['fruit', 'ghost']}, (box, {split}) =>
    split === 'val' ? [box, {class: 'ghost', xyxy: [60, 60, 63, 63]}] : box,
  )
  labels.images = [{...labels.images[0], path: 'cut.png'}, ...labels.images.slice(37)]
  const {said} = await trainOn(labels, {from: first.path, minutes: 0.005})
  assert.is(said.match(/warning: left out of training: .*cut\.png/g).length, 1)
  assert.match(said, /warning: the model has not learnt ghost/)
})

test("the paper's recipe runs, one epoch is one also on a few photos, and whole photos need no second pass", async () => {
  const few = {...manifest, images: [{...manifest.images[0], split: 'val'}, ...manifest.images.slice(37)]}
  const {model, out, said} = await trainOn(few, {from: first.path, epochs: 1, recipe: {name: 'paper'}})
  assert.is(model.secondPass, false)
  assert.match(said, /starting model was trained on 1 val photo/)
  assert.equal((await readFile(join(out, 'history.csv'), 'utf8')).match(/^\d+/gm), ['0', '1'])
})

test('labels of ripe fruit alone do not take unripe from the bundled model', async () => {
  const scenes = await synthesise({count: 10, size: 320, out: scratchFolder(), threads: 1})
  const images = scenes.images.map((image, index) => ({...image, split: index < 7 ? 'train' : 'val'}))
  const ripe = withBoxes({...scenes, classes: ['ripe'], images}, ({class: name, xyxy, ignore}) =>
    name === 'ripe' ? {class: name, xyxy, ignore} : [],
  )
  const {model, said} = await trainOn(ripe, {size: 320, batch: 2, epochs: 1})
  assert.match(said, /box of unripe, so rendered scenes teach that.*and 8 rendered scenes/s)
  assert.equal([model.classes, model.renderedAs], [['ripe', 'unripe'], {ripe: 'ripe', unripe: 'unripe'}])
  assert.is(model.thresholds.unripe, thresholdOf((await readTrainable('berry')).facts, 'unripe'))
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
