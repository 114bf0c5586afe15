import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {sizeOf} from '#core/nn/compile/graph.js'
import {trace} from '#core/nn/compile/trace.js'
import * as tf from '#tfjs'
import {assertCompilesRight, mapValues, randomValues} from '../../../support/tensors.js'

function convolution(images, padding) {
  const [x, kernel] = [
    [...images, 64],
    [3, 3, 64, 66],
  ]
  const dy = [...images.map((length, axis) => (axis > 0 && padding === 'valid' ? length - 2 : length)), 66]
  return {
    inputs: mapValues({x, kernel, dy}, (shape) => ({shape})),
    compute({x, kernel, dy}) {
      const {value, grads} = tf.valueAndGrads((...given) => tf.conv2d(...given, 1, padding))([x, kernel], dy)
      return {value, byInput: grads[0], byKernel: grads[1]}
    },
  }
}

for (const [what, images, padding] of [
  ['whole tiles', [25, 8, 8], 'same'],
  ['tiles that overhang', [23, 7, 10], 'same'],
  ['no padding', [4, 23, 22], 'valid'],
]) {
  test(`Winograd's convolution and its gradients match the pure-JS backend, with ${what}`, async () => {
    const computation = convolution(images, padding)
    const operators = trace(computation, {channelBlock: 8}).graph.nodes.map(({operator}) => operator)
    assert.not.ok(operators.some((operator) => operator.endsWith('Conv')))
    await assertCompilesRight(
      computation,
      mapValues(computation.inputs, ({shape}, name) => randomValues(name, sizeOf(shape))),
    )
  })
}

test.run()
