// The engine of the GPUs, on what every machine has: their graphs on the CPU provider, and the pure-JS backend.

import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {layoutOf, networkSpec} from '#core/nn/model/network.js'
import {graphRuntime} from '#core/runtime/device/graph-runtime.js'
import {directRuntime} from '#core/runtime/device/tensorflow.js'
import {startCpuEngine} from '#core/steps/train/cpu-engine.js'
import {startDeviceEngine} from '#core/steps/train/device-engine.js'
import {recipeFor} from '#core/steps/train/recipe.js'
import {directNetwork} from '#core/vision/detector/direct-network.js'
import {networkFrom} from '#core/vision/detector/open-network.js'
import {toOnnx} from '#core/weights/export/onnx.js'
import * as tf from '#tfjs'
import {elementsOf, targetsOf} from '../../../support/targets.js'
import {assertNear, randomValues} from '../../../support/tensors.js'

const network = networkSpec('berry', ['ripe', 'unripe'], 0.125)
const layout = layoutOf(network)
const settings = {network, batch: 4, recipe: recipeFor('berry', 4, {optimiser: 'sgd'})}
const shape = {images: 2, canvas: 64, boxes: 3, classes: 2}
const RATES = {rate: 0.001, biasRate: 0.002, momentum: 0.9, emaDecay: 0.5, statisticRate: 0.5}
const microBatches = [0, 1].map((seed) => ({
  images: Uint8Array.from(randomValues(seed, 2 * 64 * 64 * 3, [0, 256])),
  ...elementsOf(targetsOf([[[seed, 3, 5, 26, 32]], [[1, 37, 21, 50, 39 + seed]]], {size: 64})),
}))

async function twoSteps(engine, of = layout) {
  const [weights, zeros] = [of.initial(0), new Float32Array(of.learntSize)]
  await engine.load({weights, ema: weights, m: zeros, v: zeros})
  const steps = [
    await engine.step(structuredClone(microBatches), RATES, 1),
    await engine.step(structuredClone(microBatches), RATES, 2),
  ]
  const losses = steps.flatMap((step) => step.losses.flatMap(Object.values))
  return {losses, ...(await engine.vectors().finally(engine.release))}
}

test('steps on a device equal those on the CPU, and leave no tensor behind', async () => {
  const expected = await twoSteps(await startCpuEngine(settings, shape, 1))
  const direct = directRuntime()
  for (const runtime of [await graphRuntime('cpu', 1), direct]) {
    const before = tf.memory().numTensors
    const found = await twoSteps(await startDeviceEngine(settings, shape, runtime))
    for (const name in expected) assertNear(found[name], expected[name], name === 'm' ? 0.02 : 1e-3, name)
    // Traced tensors hold no data, and stay in the count.
    if (runtime === direct) assert.is(tf.memory().numTensors, before)
  }
})

test('an update that two threads share, in many parts, equals the whole one', async () => {
  const wide = {...settings, network: networkSpec('berry', ['ripe', 'unripe'])}
  const wideLayout = layoutOf(wide.network)
  const expected = await twoSteps(await startDeviceEngine(wide, shape, await graphRuntime('cpu', 1)), wideLayout)
  const found = await twoSteps(await startCpuEngine(wide, shape, 2), wideLayout)
  for (const name in expected) assertNear(found[name], expected[name], name === 'm' ? 0.02 : 1e-3, name)
})

test('a network that runs directly gives the output of its ONNX graph', async () => {
  const checkpoint = {spec: network, weights: layout.initial(0), facts: {size: 64}}
  const networks = [
    directNetwork(checkpoint),
    await networkFrom(await toOnnx(checkpoint), checkpoint.facts, {device: 'cpu'}),
  ]
  const input = randomValues('photo', 3 * 32 * 64, [0, 255])
  const [found, expected] = await Promise.all(
    networks.map((each) => each.run(input, {width: 64, height: 32}).finally(each.release)),
  )
  assert.equal(found.dims, expected.dims)
  assertNear(found.data, expected.data, 1e-5)
})

test.run()
