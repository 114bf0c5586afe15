// The gradients that are derived by hand, against those that TensorFlow.js derives from the textbook formulas.

import {test} from 'uvu'
import {batchNorm} from '#core/nn/model/batch-norm.js'
import {detach, relu, silu} from '#core/nn/model/layers.js'
import {Scope} from '#core/nn/model/scope.js'
import * as tf from '#tfjs'
import {assertClose} from '../../../support/assert.js'
import {elementsOf} from '../../../support/targets.js'
import {assertCompilesRight, assertNear, mapValues, randomTensor} from '../../../support/tensors.js'

const SHAPE = [2, 3, 5, 7]

async function assertSameAs(textbook, ours, operands) {
  const outputsOf = (apply, given) => {
    const tensors = Object.values(given)
    const gradients = tf.grads((...values) =>
      apply(...values)
        .mul(randomTensor('mix', SHAPE))
        .sum(),
    )(tensors)
    return {value: apply(...tensors), ...gradients}
  }
  const [expected, found] = [textbook, ours].map((apply) => elementsOf(outputsOf(apply, operands)))
  for (const name in expected) assertNear(found[name], expected[name], 1e-4, name)
  const inputs = mapValues(operands, ({shape}) => ({shape}))
  await assertCompilesRight({inputs, compute: (given) => outputsOf(ours, given)}, elementsOf(operands), 1e-4)
}

const x = () => randomTensor('x', SHAPE, [-3, 5])

test('SiLU', () => assertSameAs((x) => x.mul(x.sigmoid()), silu, {x: x()}))
test('ReLU', () => assertSameAs(tf.relu, relu, {x: x()}))

test('a detached value is a constant', () => {
  assertClose(
    tf
      .grad((x) => x.mul(detach(x)))(tf.tensor([2, 3]))
      .dataSync(),
    [2, 3],
    0,
  )
})

const training = (weights, observe) => new Scope({mode: 'training', get: ({name}) => weights[name], observe})

test('batch norm', () => {
  const textbook = (x, gain, bias) => {
    const {mean, variance} = tf.moments(x, [0, 1, 2])
    return x.sub(mean).div(variance.add(1e-3).sqrt()).mul(gain).add(bias)
  }
  const ours = (x, gain, bias) => batchNorm(training({gain, bias}), x)
  return assertSameAs(textbook, ours, {x: x(), gain: randomTensor('gain', [7]), bias: randomTensor('bias', [7])})
})

test('batch norm reports the mean and the unbiased variance', () => {
  const observed = {}
  const scope = training({gain: tf.ones([1]), bias: tf.zeros([1])}, (name, value) => {
    observed[name] = value.dataSync()[0]
  })
  batchNorm(scope, tf.tensor([1, 2, 3, 6], [2, 1, 2, 1]))
  assertClose([observed.mean, observed.variance], [3, 14 / 3], 1e-6)
})

test.run()
