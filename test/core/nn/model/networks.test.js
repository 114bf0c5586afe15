// What every registered block, attention and architecture must pass. The pure-JS backend is the reference.

import {Tensor} from 'onnxruntime-node'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {sizeOf} from '#core/nn/compile/graph.js'
import {encodeModel} from '#core/nn/compile/proto.js'
import {toModel} from '#core/nn/compile/serialise.js'
import {trace} from '#core/nn/compile/trace.js'
import {ARCHITECTURES} from '#core/nn/model/architectures/registry.js'
import {convBlock} from '#core/nn/model/blocks/conv-block.js'
import {ATTENTIONS, STAGES} from '#core/nn/model/blocks/registry.js'
import {transformer} from '#core/nn/model/blocks/transformer.js'
import {worksAtAnySize} from '#core/nn/model/inference.js'
import {conv, depthwise, mish} from '#core/nn/model/layers.js'
import {forward, headOf, layoutOf, networkSpec, withParts} from '#core/nn/model/network.js'
import {Scope} from '#core/nn/model/scope.js'
import {ARCH_NAMES} from '#core/nn/model/spec.js'
import {WeightLayout} from '#core/nn/model/weight-layout.js'
import {compile, cpuTarget} from '#core/runtime/onnx/compile.js'
import {runOnce} from '#core/runtime/onnx/program.js'
import {createSession} from '#core/runtime/onnx/session.js'
import {toOnnx} from '#core/weights/export/onnx.js'
import * as tf from '#tfjs'
import {assertNear, randomTensor, randomValues, reference} from '../../../support/tensors.js'

const tiny = (arch, parts) => withParts(networkSpec(arch, ['ripe', 'unripe'], 1 / 64), parts)
const allMaps = (outputs) => Object.values(outputs).flat()

/** Unlike the first weights, these hide no mistake behind a gain of 1 or a mean of 0. */
function randomWeights(layout) {
  const weights = layout.initial(1)
  const views = layout.views(weights)
  for (const {name, role} of layout.withRole('gain', 'bias', 'statistic')) {
    const {data} = views.get(name)
    data.set(randomValues(name, data.length, role === 'gain' || name.endsWith('variance') ? [0.5, 1.5] : [-0.3, 0.3]))
  }
  return weights
}

/** By every weight, and by the input. `apply` goes from a store of weights and a map to maps. */
async function assertGradients(apply, shape, layout, tolerance) {
  const values = {weights: randomWeights(layout).slice(0, layout.learntSize), x: randomValues('x', sizeOf(shape))}
  const mix = (maps) => tf.addN(maps.map((map, level) => map.mul(randomTensor(level, map.shape)).sum()))
  const computation = {
    inputs: {all: {shape: [values.weights.length + values.x.length]}},
    compute({all}) {
      const loss = (vector) => {
        const store = layout.learntSize > 0 ? layout.store(vector.slice(0, layout.learntSize), 'training') : {}
        return mix(apply(store, vector.slice(layout.learntSize).reshape(shape)))
      }
      return {gradient: tf.grad(loss)(all)}
    },
  }
  const all = Float32Array.from([...values.weights, ...values.x])
  const expected = tf.tidy(() => reference(computation, {all})).gradient
  const {gradient} = await runOnce(compile(computation, await cpuTarget()), {all})
  assertNear(gradient, expected, tolerance, 'gradient')
  assertNear(gradient.slice(layout.learntSize), expected.slice(layout.learntSize), tolerance, 'by the input')
  const [found, wanted] = [gradient, expected].map((vector) => layout.views(vector))
  for (const {name} of layout.withRole('kernel'))
    assertNear(found.get(name).data, wanted.get(name).data, 5 * tolerance, name)
}

function assertPartGradients(part) {
  const shape = [2, 5, 6, 32]
  const apply = (store, x) => [part(new Scope(store), x, {channels: 32, depth: 2, shortcut: true})]
  const specs = new Map()
  const get = (spec) => specs.set(spec.name, spec) && tf.ones(spec.shape)
  apply({mode: 'unfused', get}, tf.ones(shape))
  return assertGradients(apply, shape, new WeightLayout([...specs.values()]), 1e-4)
}

async function assertExport(spec) {
  const layout = layoutOf(spec)
  const weights = randomWeights(layout)
  const session = await createSession(encodeModel(await toOnnx({spec, weights})), 1)
  // biome-ignore format: the sizes are pairs
  for (const sides of [[32, 96], [64, 32]]) {
    const images = randomTensor('images', [1, 3, ...sides], [0, 1])
    const {output0, ...fruit} = await session.run({images: new Tensor('float32', images.dataSync(), images.shape)})
    tf.tidy(() => {
      const [unfused, fused] = ['unfused', 'fused'].map((mode) =>
        forward(spec, layout.store(tf.tensor(weights), mode), images.transpose([0, 2, 3, 1])).outputs,
      )
      for (const [at, map] of allMaps(fused).entries()) assertNear(map.dataSync(), allMaps(unfused)[at].dataSync(), 1e-5, 'fused')
      const {output0: expected, ...others} = headOf(spec).decode(unfused)
      assert.equal(Object.keys(fruit).sort(), Object.keys(spec.outputs ?? {}).sort())
      for (const name in others) assertNear(fruit[name].data, others[name].dataSync(), 1e-5, name)
      assert.equal([...output0.dims], expected.shape)
      const [values, scoresAt] = [expected.dataSync(), 4 * expected.shape[2]]
      assertNear(output0.data.slice(0, scoresAt), values.slice(0, scoresAt), 1e-5, `boxes at ${sides}`)
      assertNear(output0.data.slice(scoresAt), values.slice(scoresAt), 1e-5, `scores at ${sides}`)
    })
  }
  await session.release()
}

for (const [flag, registry] of Object.entries({block: STAGES, attention: ATTENTIONS})) {
  for (const [name, load] of Object.entries(registry)) {
    test(`--${flag} ${name} has the right gradients`, async () => assertPartGradients(await load()))
    test(`--${flag} ${name} fuses, and exports for any size`, () => assertExport(tiny('yolov5s', {[flag]: name})))
  }
}

for (const [name, spec] of [
  ...ARCH_NAMES.map((arch) => [arch, tiny(arch)]),
  ['berry with fruit outputs', {...tiny('berry'), outputs: {outline: 4, points: ['cut'], visible: true}}],
  ['--asff', tiny('yolov5s', {asff: true})],
]) {
  // Dozens of norms over a few pixels each magnify the rounding.
  test(`${name} has the right gradients`, () =>
    assertGradients((store, x) => allMaps(forward(spec, store, x).outputs), [2, 32, 64, 3], layoutOf(spec), 2e-3))
  test(`${name} fuses, and exports for any size`, () => assertExport(spec))
}

test('dilation, pooling, resizing, Mish and attention export for any size and batch', async () => {
  const scope = new Scope({mode: 'fused', get: ({name, shape}) => randomTensor(name, shape, [0.1, 0.4])})
  function compute({images}) {
    const x = conv(scope.at('stem'), images, {channels: 8, kernel: 3})
    const restored = (map) => tf.image.resizeBilinear(map, x.shape.slice(1, 3), false, true)
    const branches = [
      convBlock(scope.at('dilated'), x, {channels: 8, kernel: 3, dilation: 2}, mish),
      convBlock(scope.at('depthwise'), x, {...depthwise(x, 3), dilation: 3}),
      restored(tf.avgPool(x, 3, 2, 'same')),
      restored(x.mean([1, 2], true)),
      transformer(scope, x),
    ]
    return Object.fromEntries(branches.entries())
  }
  const traced = trace({inputs: {images: {shape: [1, 10, 10, 3]}}, compute}, {freeSize: true})
  const free = (name) => [name, ['batch', 'height', 'width', 'channels']]
  const declaredShapes = Object.fromEntries([
    ...Object.keys(traced.outputs).map(free),
    ['images', ['batch', 'height', 'width', 3]],
  ])
  const session = await createSession(encodeModel(toModel(traced, {declaredShapes})), 1)
  const images = randomTensor('images', [2, 5, 7, 3])
  const found = await session.run({images: new Tensor('float32', images.dataSync(), images.shape)})
  for (const [name, map] of Object.entries(compute({images}))) assertNear(found[name].data, map.dataSync(), 1e-5, name)
  await session.release()
})

test("a block that computes with a map's size is found out", () => {
  assert.ok(worksAtAnySize(tiny('yolov5s', {attention: 'transformer'})))
  const {body} = ARCHITECTURES.yolov5s
  ARCHITECTURES.yolov5s.body = (...given) => body(...given).map((map) => map.div(map.shape[1]))
  const works = worksAtAnySize(tiny('yolov5s'))
  ARCHITECTURES.yolov5s.body = body
  assert.not.ok(works)
})

test.run()
