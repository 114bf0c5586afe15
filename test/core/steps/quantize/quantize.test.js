import {existsSync, readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {onlySplit, photoPath} from '#core/base/documents/manifest.js'
import {silent} from '#core/base/reporter.js'
import {decodeModel} from '#core/nn/compile/proto.js'
import {indexGraph} from '#core/runtime/onnx/graph.js'
import {writeOnnx} from '#core/runtime/onnx/metadata.js'
import {createSession} from '#core/runtime/onnx/session.js'
import {validateNetwork} from '#core/steps/evaluate/network.js'
import {findLayers} from '#core/steps/quantize/layers.js'
import {tensorsToMeasure} from '#core/steps/quantize/levels.js'
import {planQuantization} from '#core/steps/quantize/plan.js'
import {toQdq} from '#core/steps/quantize/qdq.js'
import {quantizationOf} from '#core/steps/quantize/quantization.js'
import {quantizeModel} from '#core/steps/quantize/quantize.js'
import {createDetector} from '#core/vision/detector/detector.js'
import {networkFrom} from '#core/vision/detector/open-network.js'
import {openModel} from '#core/weights/export/open-model.js'
import {assertClose, assertRejects} from '../../../support/assert.js'
import {BODY, drawRipeDataset, FACTS, layeredDetector} from '../../../support/layered-detector.js'
import {scratchFolder} from '../../../support/scratch.js'

const labels = await drawRipeDataset(scratchFolder(), {train: 12, val: 8, test: 2})
const piped = (changes) => ({value: {...labels, ...changes}, name: 'the labels', folder: labels.root})
const data = piped()

async function saved(model = layeredDetector(), facts = {}) {
  const path = join(scratchFolder(), 'net.onnx')
  await writeOnnx(model, {...FACTS, ...facts}, path)
  return path
}

async function networkAt(path) {
  const {model, facts} = await openModel(path)
  return networkFrom(model, facts)
}

async function scoresOf(path) {
  const detector = createDetector(await networkAt(path))
  const photo = photoPath(labels, onlySplit(labels, 'val').images[0])
  return (await detector.infer(await detector.prepare(photo))).data.slice(-256)
}

/** How often each operator appears in the graph that ONNX Runtime really runs. */
async function operatorsRun(path) {
  const optimizedModelFilePath = join(scratchFolder(), 'optimized.onnx')
  await (await createSession(readFileSync(path), 1, {optimizedModelFilePath})).release()
  const {node} = decodeModel(readFileSync(optimizedModelFilePath)).graph
  return (operator) => node.filter(({opType}) => opType === operator).length
}

for (const opset of [17, 12]) {
  test(`the whole body of an opset ${opset} graph runs on integers, and scores as before`, async () => {
    const source = await saved(layeredDetector({opset}))
    const {path} = await quantizeModel(source, {data})
    const count = await operatorsRun(path)
    assert.is(count('QLinearConv'), BODY.length)
    assert.equal([count('QuantizeLinear'), count('DequantizeLinear')], [1, 1])
    assert.ok(count('Transpose') <= 2, `${count('Transpose')} transposes`)
    const exact = await scoresOf(source)
    assert.ok(Math.max(...exact) > 0.5)
    assertClose(await scoresOf(path), exact, 0.04)
  })
}

test('the facts in the file are those measured on val', async () => {
  const source = await saved()
  const {format, version, path, ...facts} = await quantizeModel(source, {data})
  assert.is(path, source.replace('net.onnx', 'net.int8.onnx'))
  assert.equal((await openModel(path)).facts, facts)
  const [before, after] = await Promise.all(
    [source, path].map(async (each) => validateNetwork(await networkAt(each), onlySplit(labels, 'val'))),
  )
  assert.ok(before.map50 > 0.8, `mAP50 ${before.map50}`)
  assert.equal(
    [facts.precision, facts.valMap50Fp32, facts.valMap50, facts.threshold],
    ['int8', before.map50, after.map50, after.threshold],
  )
})

test('the layers on both sides of a drowned tensor stay in float', async () => {
  const source = await saved(layeredDetector({loud: ['late']}))
  const {path, valMap50, valMap50Fp32} = await quantizeModel(source, {data})
  const names = (await openModel(path)).model.graph.initializer.map(({name}) => name)
  assert.equal(
    BODY.filter((layer) => names.includes(`${layer}.weight`)),
    ['late', 'last'],
  )
  assertClose(valMap50, valMap50Fp32, 0.01)
})

test('a float layer between integer ones is not quantised by the runtime', async () => {
  const graph = indexGraph(layeredDetector())
  const plan = planQuantization(
    graph,
    findLayers(graph).filter(({output}) => output !== 'late'),
  )
  const statistics = {low: 0, high: 8, means: Array(16).fill(1)}
  const calibration = new Map(tensorsToMeasure(plan).map((name) => [name, statistics]))
  const count = await operatorsRun(await saved(toQdq(graph, quantizationOf(plan, calibration))))
  assert.is(count('QLinearConv'), BODY.length - 1)
})

test('a model that loses too much is not written, unless the loss is allowed', async () => {
  const source = await saved(layeredDetector({loud: BODY}))
  await assertRejects(
    quantizeModel(source, {data}),
    /loses 0\.\d+ of mAP50 in INT8 at best, more than the 0.01 allowed/,
  )
  assert.not(existsSync(source.replace('net.onnx', 'net.int8.onnx')))
  assert.ok((await quantizeModel(source, {data, maxDrop: 1})).valMap50 < 0.3)
})

test('the file depends on neither test photos, nor unreadable ones, nor threads', async () => {
  const source = await saved()
  const first = readFileSync((await quantizeModel(source, {data, threads: 2})).path)
  const warnings = []
  const reporter = {...silent, warn: (message) => warnings.push(message)}
  const images = labels.images.map((image) => (image.split === 'test' ? {...image, path: 'hidden.jpg'} : image))
  images.push({...images[0], path: 'classes.txt'})
  const second = readFileSync((await quantizeModel(source, {data: piped({images}), threads: 1, reporter})).path)
  assert.ok(first.equals(second))
  assert.is(warnings.length, 1)
  assert.match(warnings[0], /left out of calibration: .*classes\.txt/)
})

test('photos without splits serve for both calibration and the check', async () => {
  const images = labels.images.map(({split, ...image}) => image)
  assert.ok((await quantizeModel(await saved(), {data: piped({images})})).valMap50 > 0.8)
})

test('only its own earlier result is replaced without force', async () => {
  const source = await saved()
  await assertRejects(quantizeModel(source, {data, out: source}), /never replaced/)
  const out = join(scratchFolder(), 'mine.onnx')
  writeFileSync(out, 'precious')
  await assertRejects(quantizeModel(source, {data, out}), /already exists/)
  assert.is(readFileSync(out, 'utf8'), 'precious')
  await quantizeModel(source, {data, out, force: true})
  await quantizeModel(source, {data, out})
  await assertRejects(quantizeModel(out, {data}), /quantised already/)
})

test('what cannot be measured is refused', async () => {
  const source = await saved()
  await assertRejects(quantizeModel(source), /--data/)
  await assertRejects(quantizeModel(source, {data: piped(onlySplit(labels, 'test'))}), /no train or val photos/)
  await assertRejects(quantizeModel(await saved(undefined, {classes: ['pear']}), {data}), /has pear; the data has ripe/)
})

test.run()
