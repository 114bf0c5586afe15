import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {WeightLayout} from '#core/nn/model/weight-layout.js'
import {compile} from '#core/runtime/onnx/compile.js'
import {runOnce} from '#core/runtime/onnx/program.js'
import {orthogonalised} from '#core/steps/train/optimiser/optimisers.js'
import {partUpdate, updateComputation} from '#core/steps/train/optimiser/update.js'
import * as tf from '#tfjs'
import {assertClose} from '../../../../support/assert.js'
import {mapValues, randomTensor, randomValues} from '../../../../support/tensors.js'

/** A 2×2 kernel, then a gain, a bias and a statistic. */
const layout = new WeightLayout([
  {name: 'kernel', role: 'kernel', shape: [1, 1, 2, 2]},
  ...['gain', 'bias', 'statistic'].map((role) => ({name: role, role, shape: [1]})),
])
const zeros = [0, 0, 0, 0, 0, 0]
const START = {weights: [1, 1, 1, 1, 1, 1, 1], ema: [...zeros, 0], m: zeros, v: zeros}
const RATES = {rate: 0.1, biasRate: 0.2, momentum: 0.9, emaDecay: 0.75, statisticRate: 0.5, updates: 1, microBatches: 1}

function update(optimiser, gradient, given = {}) {
  const computation = updateComputation(layout, {optimiser, weightDecay: 0.5})
  const values = mapValues({...START, ...RATES, ...given, gradient}, (value) =>
    Float32Array.from(value.length ? value : [value]),
  )
  return runOnce(compile(computation), values)
}

test('SGD has Nesterov momentum, decays kernels only, and gives biases their own rate', async () => {
  // With decay the kernel's gradient is [1.5, 0.5, 0.5, −0.5], and a first step goes 1.9 times as far.
  const once = await update('sgd', [1, 0, 0, -1, 1, 1, 3])
  assertClose(once.weights, [0.715, 0.905, 0.905, 1.095, 0.81, 0.62, 2], 1e-6)
  assertClose(
    once.ema,
    once.weights.map((weight) => weight / 4),
    1e-6,
  )
  // The gain's momentum is then 0.9 + 2, and its step 0.1 · (2 + 0.9 · 2.9).
  const twice = await update('sgd', [0, 0, 0, 0, 2, 0, 0], once)
  assertClose([twice.m[4], twice.weights[4]], [2.9, 0.81 - 0.461], 1e-6)
})

test("AdamW's first step is the rate, whatever the gradient, and its decay stays out of the moments", async () => {
  const once = await update('adamw', [4, 0.01, 0, -1, 1, -3, 1])
  assertClose(once.weights, [0.85, 0.85, 0.95, 1.05, 0.9, 1.2, 1], 1e-5)
  // For the gain: first = 0.09 + 0.3, second = 0.0099 + 0.09.
  const twice = await update('adamw', [0, 0, 0, 0, 3, 0, 1], {...once, updates: 2})
  assertClose(twice.weights[4], 0.9 - (0.1 * (0.39 / 0.19)) / Math.sqrt(0.0999 / 0.0199), 1e-5)
})

test("Muon evens out a kernel's singular values, and treats the rest as AdamW does", async () => {
  const iterated = (value) => [1, 2, 3, 4, 5].reduce((x) => 3.4445 * x - 4.775 * x ** 3 + 2.0315 * x ** 5, value)
  const moved = (singular) => 1 - 0.1 * (0.2 * Math.SQRT2 * singular + 0.5)
  const {weights, m} = await update('muon', [0, 3, -4, 0, 1, -3, 1])
  assertClose(weights, [moved(0), moved(iterated(0.6)), moved(-iterated(0.8)), moved(0), 0.9, 1.2, 1], 1e-5)
  assertClose(m, [0, 3, -4, 0, 0.1, -0.3], 1e-6)
})

test('a tall and a wide matrix are orthogonalised alike', () => {
  const matrix = randomTensor('matrix', [9, 3])
  const tall = orthogonalised(matrix)
  assertClose(orthogonalised(matrix.transpose()).transpose().dataSync(), tall.dataSync(), 1e-4)
  assertClose(tf.matMul(tall, tall, true).dataSync(), tf.eye(3).dataSync(), 0.55)
})

test('the gradient is clipped to a norm of 10, and statistics are averaged over groups', async () => {
  const {weights, m, gradientNorm} = await update('sgd', [0, 0, 0, 0, 30, 40, 12], {
    microBatches: 4,
  })
  assert.is(gradientNorm[0], 50)
  assertClose(m.slice(4), [6, 8], 1e-6)
  assertClose(weights[6], (1 + 12 / 4) / 2, 1e-6)
})

test('kernels are updated alike, whether together or in parts', async () => {
  const kernels = new WeightLayout([...'abc'].map((name) => ({name, role: 'kernel', shape: [1, 1, 3, 2]})))
  assert.equal(
    kernels.parts(12).map(({start, size}) => [start, size]),
    [
      [0, 12],
      [12, 6],
    ],
  )
  const scalars = mapValues({...RATES, gradientNorm: 20}, (value) => Float32Array.of(value))
  for (const optimiser of ['muon', 'adamw']) {
    const weightsOf = async (part) => {
      const vectors = mapValues({...START, gradient: []}, (_, name) =>
        randomValues(name, 18, [0, 1]).slice(part.start, part.start + part.size),
      )
      return [
        ...(await runOnce(compile(partUpdate(part, {optimiser, weightDecay: 0.5})), {...scalars, ...vectors})).weights,
      ]
    }
    assertClose((await Promise.all(kernels.parts(12).map(weightsOf))).flat(), await weightsOf(kernels.parts()[0]), 1e-6)
  }
})

test.run()
