import fc from 'fast-check'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {nodeProto} from '#core/nn/compile/proto.js'
import {quantizeWeights} from '#core/steps/quantize/weights.js'
import {assertClose} from '../../../support/assert.js'

function layerOf(shape, weights, bias, group = 1) {
  return {conv: nodeProto('Conv', [], ['y'], {group}), weights: {shape, data: Float32Array.from(weights)}, bias}
}

test('each output channel has its own scale, worked by hand', () => {
  const {weights, scales, bias} = quantizeWeights(layerOf([2, 2, 1, 1], [6.3, -2, -0.63, 0.1], [1, -1]), 0.5, [0, 0])
  assert.equal([...weights], [63, -20, -63, 10])
  assertClose(scales, [0.1, 0.01], 1e-8)
  assert.equal([...bias], [20, -200])
})

test('a kernel keeps its sum where plain rounding would not', () => {
  const {weights} = quantizeWeights(layerOf([1, 1, 2, 2], [63, 1.3, 1.45, 1.35], [0]), 1, [0])
  assert.equal([...weights], [63, 1, 2, 1])
})

test('the bias takes up the rounding error on the mean input of its own group', () => {
  const layer = layerOf([2, 2, 1, 1], [63, 0.25, 63, 0.25], [0, 0], 2)
  assert.equal([...quantizeWeights(layer, 1, [7, 40, 7, 80]).bias], [10, 20])
})

test('a dead channel keeps its bias', () => {
  const {bias, biasScales} = quantizeWeights(layerOf([2, 1, 1, 1], [1e-20, 0], [3, 0]), 0.01, [1])
  assertClose([bias[0] * biasScales[0], bias[1] * biasScales[1]], [3, 0], 1e-5)
})

test('weights fit in 7 bits and move by at most one step', () => {
  const kernels = fc.array(fc.float({min: -8, max: 8, noNaN: true}), {minLength: 18, maxLength: 18})
  const property = fc.property(kernels, (values) => {
    const {weights, scales} = quantizeWeights(layerOf([1, 2, 3, 3], values, [0]), 1, [0, 0])
    assert.ok(weights.every((weight) => Math.abs(weight) <= 63))
    assertClose(
      weights,
      values.map((value) => value / scales[0]),
      1.0001,
    )
  })
  fc.assert(property, {seed: 1})
})

test.run()
