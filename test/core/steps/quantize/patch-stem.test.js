import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {create} from '@bufbuild/protobuf'
import {ModelProtoSchema} from 'onnx-buf'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {seededRandom} from '#core/base/random.js'
import {toPlanes} from '#core/media/image/letterbox.js'
import {decodeModel, encodeModel, nodeProto, tensorProto, valueInfoProto} from '#core/nn/compile/proto.js'
import {Tensor} from '#core/runtime/onnx/binding.js'
import {indexGraph} from '#core/runtime/onnx/graph.js'
import {createSession} from '#core/runtime/onnx/session.js'
import {findLayers} from '#core/steps/quantize/layers.js'
import {planQuantization} from '#core/steps/quantize/plan.js'
import {toQdq} from '#core/steps/quantize/qdq.js'
import {quantizationOf} from '#core/steps/quantize/quantization.js'
import {withPixelInput} from '#core/vision/detector/pixel-input.js'
import {assertClose} from '../../../support/assert.js'
import {scratchFolder} from '../../../support/scratch.js'

const random = seededRandom('patches')
const [width, height] = [24, 16]
const data = Uint8Array.from({length: 3 * width * height}, () => 256 * random.uniform())

/** A stem with those attributes, and a last convolution that stays in float. */
function network(attributes) {
  const floats = (name, shape) =>
    tensorProto(
      name,
      'float32',
      shape,
      Float32Array.from({length: shape.reduce((a, b) => a * b)}, () => 0.3 * random.normal()),
    )
  const graph = {
    name: 'patches',
    input: [valueInfoProto('images', 'float32', [1, 3, 'height', 'width'])],
    output: [valueInfoProto('out', 'float32')],
    initializer: [floats('stem', [16, 3, 4, 4]), floats('bias', [16]), floats('head', [2, 16, 1, 1])],
    node: [
      nodeProto('Conv', ['images', 'stem', 'bias'], ['sum'], attributes),
      nodeProto('Relu', ['sum'], ['patches']),
      nodeProto('Conv', ['patches', 'head'], ['out']),
    ],
  }
  return create(ModelProtoSchema, {irVersion: 8n, opsetImport: [{version: 17n}], graph})
}

const PATCHES = network({strides: [4, 4]})

/** Calibrated on dark photos. `inputLevels` stand for another tool's choice. */
function quantized(inputLevels) {
  const graph = indexGraph(PATCHES)
  const calibration = new Map([
    ['images', {low: 0, high: 0.3, means: [0.5, 0.5, 0.5]}],
    ['patches', {low: 0, high: 4, means: []}],
  ])
  const quantization = quantizationOf(planQuantization(graph, findLayers(graph)), calibration)
  if (inputLevels) quantization.levels.set('images', inputLevels)
  return toQdq(graph, quantization)
}

async function run(model, input) {
  const optimizedModelFilePath = join(scratchFolder(), 'optimized.onnx')
  const session = await createSession(encodeModel(model), 1, {optimizedModelFilePath})
  const {out} = await session.run({[session.inputNames[0]]: input})
  await session.release()
  return {
    values: out.data,
    operators: decodeModel(readFileSync(optimizedModelFilePath)).graph.node.map(({opType}) => opType),
  }
}
const onPlanes = (model) => run(model, new Tensor(toPlanes({data, width, height}), [1, 3, height, width]))
const onBytes = (model) => run(withPixelInput(model), new Tensor('uint8', data, [1, height, width, 3]))

test('a stem of patches is quantised, and clips no pixel that is brighter than the calibration', async () => {
  const [exact, rounded] = [await onPlanes(PATCHES), await onPlanes(quantized())]
  assert.ok(rounded.operators.includes('QLinearConv'))
  assert.ok(Math.max(...exact.values.map(Math.abs)) > 0.5)
  assertClose(rounded.values, exact.values, 0.05)
})

test("it reads a decoder's bytes without floats, and gives what the file gives", async () => {
  const {values, operators} = await onBytes(quantized())
  assert.equal(operators.slice(0, 2), ['Reshape', 'QLinearConv'])
  assert.equal(values, (await onPlanes(quantized())).values)
})

test("levels other than a photo's bytes are kept", async () => {
  for (const levels of [
    {scale: 1 / 127, zeroPoint: 0},
    {scale: 1 / 255, zeroPoint: 20},
  ])
    assertClose((await onBytes(quantized(levels))).values, (await onPlanes(quantized(levels))).values, 0.02)
})

test('any other stem stays in float', () => {
  for (const attributes of [
    {},
    {strides: [2, 2]},
    {strides: [4, 4], pads: [1, 1, 1, 1]},
    {strides: [4, 4], dilations: [2, 2]},
  ])
    assert.equal(findLayers(indexGraph(network(attributes))), [])
})

test.run()
