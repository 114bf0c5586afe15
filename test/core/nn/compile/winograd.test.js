import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {sizeOf} from '#core/nn/compile/graph.js'
import {trace} from '#core/nn/compile/trace.js'
import * as tf from '#tfjs'
import {assertCompilesRight, mapValues, randomValues} from '../../../support/tensors.js'

/** The definition, as one matrix product for each tap. The pure-JS backend's own convolution would take a minute here. */
function byTaps(x, kernel, padding) {
  const padded =
    padding === 'same'
      ? x.pad([
          [0, 0],
          [1, 1],
          [1, 1],
          [0, 0],
        ])
      : x
  const [images, height, width] = padded.shape.map((length, axis) => (axis > 0 ? length - 2 : length))
  const taps = tf.unstack(kernel.reshape([9, 64, 66])).map((weights, tap) => {
    const shifted = padded.slice([0, Math.floor(tap / 3), tap % 3, 0], [images, height, width, 64])
    return shifted.reshape([-1, 64]).matMul(weights)
  })
  return tf.addN(taps).reshape([images, height, width, 66])
}

function convolution(images, padding) {
  const [x, kernel] = [
    [...images, 64],
    [3, 3, 64, 66],
  ]
  const dy = [...images.map((length, axis) => (axis > 0 && padding === 'valid' ? length - 2 : length)), 66]
  return {
    inputs: mapValues({x, kernel, dy}, (shape) => ({shape})),
    compute({x, kernel, dy}) {
      const convolve = (...given) =>
        tf.getBackend() === 'cpu' ? byTaps(...given, padding) : tf.conv2d(...given, 1, padding)
      const {value, grads} = tf.valueAndGrads(convolve)([x, kernel], dy)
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
