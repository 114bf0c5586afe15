import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import fc from 'fast-check'
import {unzipSync, zipSync} from 'fflate'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {readYolov5Checkpoint} from '#core/weights/pytorch/yolov5.js'
import {assertRejects} from '../../../support/assert.js'
import {call, torchFile} from '../../../support/pytorch.js'
import {scratchFolder} from '../../../support/scratch.js'

const KINDS =
  'Conv Conv C3 Conv C3 Conv C3 Conv C3 SPPF Conv Upsample Concat C3 Conv Upsample Concat C3 Conv Concat C3 Conv Concat C3'
const SOURCES = {12: [-1, 6], 16: [-1, 4], 19: [-1, 14], 22: [-1, 10]}

const module = (kind, state) => call(`models.common.${kind}`, [], state)
const holding = (_parameters) => module('Leaf', {_parameters})

/** A YOLOv5 with all its layers, but with tensors in the first and the last only. */
function network(
  tensor,
  {weight, names = ['ripe', 'unripe'], first = 'Conv', act = 'SiLU', type = 'models.yolo.Model'} = {},
) {
  const layers = KINDS.split(' ').map((kind, index) => module(kind, {f: SOURCES[index] ?? -1}))
  const conv = holding({
    weight: call('torch._utils._rebuild_parameter', [weight ?? tensor(Float32Array.of(1, 2))]),
    bias: null,
  })
  const bn = module('BatchNorm2d', {
    _parameters: {weight: tensor(Float32Array.of(3))},
    _buffers: {num_batches_tracked: tensor(BigInt64Array.of(9n), {type: 'Long', shape: [], strides: []})},
  })
  layers[0] = module(first, {_modules: {conv, bn, act: module(act)}})
  const anchors = tensor(
    Float32Array.from({length: 18}, (_, index) => index + 1),
    {shape: [3, 3, 2], strides: [6, 2, 1]},
  )
  const m = module('ModuleList', {_modules: {0: holding({bias: tensor(new Float32Array(21))})}})
  layers.push(module('Detect', {f: [17, 20, 23], _buffers: {anchors}, _modules: {m}}))
  const yaml = {width_multiple: 0.25, depth_multiple: 0.33, anchors: 3}
  return call(type, [], {_modules: {model: module('Sequential', {_modules: {...layers}})}, names, yaml})
}

const path = join(scratchFolder(), 'best.pt')

function read(bytes) {
  writeFileSync(path, bytes)
  return readYolov5Checkpoint(path)
}

/** `optionsOf` is given the function that makes tensors. */
const checkpoint = (optionsOf = () => ({})) =>
  torchFile((tensor) => ({model: network(tensor, optionsOf(tensor)), ema: null}))
const withWeight = (...args) => checkpoint((tensor) => ({weight: tensor(...args)}))
const weightIn = async (bytes) => (await read(bytes)).tensors.get('model.0.conv.weight')

test('gives the classes, the multiples, the anchors in pixels and the tensors of floats', async () => {
  const {classes, widthMultiple, depthMultiple, anchors, tensors} = await read(checkpoint())
  assert.equal([classes, widthMultiple, depthMultiple], [['ripe', 'unripe'], 0.25, 0.33])
  assert.equal(
    [anchors[0][0], anchors[1][1], anchors[2][2]],
    [
      [8, 16],
      [144, 160],
      [544, 576],
    ],
  )
  assert.equal(
    [...tensors.keys()],
    ['model.0.conv.weight', 'model.0.bn.weight', 'model.24.anchors', 'model.24.m.0.bias'],
  )
})

test('names may be a dictionary by index, in any order, and may be numbers', async () => {
  const names = new Map().set(1, 'mûre').set(0, 7)
  assert.equal((await read(checkpoint(() => ({names})))).classes, ['7', 'mûre'])
})

test('prefers the moving average', async () => {
  const bytes = torchFile((tensor) => ({
    model: network(tensor),
    ema: network(tensor, {weight: tensor(Float32Array.of(5))}),
  }))
  assert.equal([...(await weightIn(bytes)).data], [5])
})

test('reads each kind of float', async () => {
  const cases = [
    ['Half', Uint16Array.of(0x3c00, 0xc100, 0x7bff, 0x0001), [1, -2.5, 65_504, 2 ** -24]],
    ['BFloat16', Uint16Array.of(0x3f80, 0xc020), [1, -2.5]],
    ['Double', Float64Array.of(1, -2.5), [1, -2.5]],
  ]
  for (const [type, stored, expected] of cases)
    assert.equal([...(await weightIn(withWeight(stored, {type}))).data], expected)
})

test('follows offsets and strides', async () => {
  const transposed = withWeight(Float32Array.of(0, 1, 2, 3, 4, 5, 6), {shape: [3, 2], strides: [1, 3], offset: 1})
  const {shape, data} = await weightIn(transposed)
  assert.equal(
    [shape, [...data]],
    [
      [3, 2],
      [1, 4, 2, 5, 3, 6],
    ],
  )
})

test('refuses everything else, and says why', async () => {
  // A module that is put in the memo, and is then its own child.
  const loop = Buffer.from('cm\nM\n)Rq\x00}\x8c\x08_modules}\x8c\x01ah\x00ssb', 'latin1')
  const cases = [
    [Buffer.from('version https://git-lfs.github.com/spec/v1\n'), /not a file that PyTorch 1.6 or later saved/],
    [checkpoint().subarray(0, 2000), /cut short/],
    [zipSync({'notes.txt': new Uint8Array(1)}, {level: 0}), /no data\.pkl/],
    [zipSync(unzipSync(checkpoint())), /compressed/],
    [torchFile((tensor) => ({'model.0.conv.weight': tensor(Float32Array.of(1))})), /only its weights/],
    [torchFile(() => ({model: loop})), /tree of modules is damaged/],
    [checkpoint(() => ({type: 'ultralytics.nn.tasks.DetectionModel'})), /YOLOv8 and later.*\n.*ONNX/],
    [checkpoint(() => ({first: 'Focus'})), /before v6\.0/],
    [checkpoint(() => ({first: 'GhostConv'})), /layer 0 is GhostConv/],
    [checkpoint(() => ({act: 'LeakyReLU'})), /LeakyReLU, not SiLU/],
    [checkpoint(() => ({names: ['ripe']})), /does not fit the 1 classes/],
    [withWeight(Float32Array.of(1), {shape: [2]}), /model\.0\.conv\.weight is damaged/],
    [withWeight(Float32Array.of(1), {shape: [2 ** 30], strides: [0]}), /model\.0\.conv\.weight is damaged/],
    [withWeight(Uint16Array.of(0x7c00), {type: 'Half'}), /not finite/],
  ]
  for (const [bytes, message] of cases) assert.match((await assertRejects(read(bytes), message)).message, path)
})

test('a damaged file gives a result or a clear error', async () => {
  const original = checkpoint()
  const damage = fc.array(fc.tuple(fc.nat(original.length - 1), fc.nat(255)), {minLength: 1, maxLength: 3})
  const property = fc.asyncProperty(damage, async (changes) => {
    const bytes = original.slice()
    for (const [at, byte] of changes) bytes[at] = byte
    await read(bytes).catch((error) => assert.is(error.name, 'InputError', error.stack))
  })
  await fc.assert(property, {seed: 1, numRuns: 1000})
})

test.run()
