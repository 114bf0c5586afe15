import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {seededRandom} from '#core/base/random.js'
import {changeValues, scaleColour} from '#core/steps/augment/colour.js'
import {assertClose} from '../../../support/assert.js'

const COUNT = 300_000
const grey = new Uint8Array(COUNT).fill(128)
const changed = (data, operation, seed = 0) => changeValues(data, operation, seededRandom(seed))
const mean = (values, of) => values.reduce((sum, value) => sum + of(value), 0) / values.length

for (const [what, pixel, saturation, brightness, expected] of [
  ['nothing', [200, 150, 100], 1, 1, [200, 150, 100]],
  ['brightness', [200, 150, 100], 1, 0.6, [120, 90, 60]],
  ['saturation', [200, 150, 100], 1.4, 1, [200, 130, 60]],
  ['brightness past its limit', [240, 160, 80], 1, 1.4, [255, 170, 85]],
  ['saturation past its limit', [200, 110, 20], 1.4, 1, [200, 100, 0]],
  ['black', [0, 0, 0], 1.4, 1.4, [0, 0, 0]],
]) {
  test(`scaling ${what} keeps the hue`, () => {
    assert.equal([...scaleColour(Uint8Array.from(pixel), saturation, brightness)], expected)
  })
}

test('random brightness spans 0.6 to 1.4 times', () => {
  const levels = Array.from(
    {length: 300},
    (_, seed) => changed(Uint8Array.of(100, 100, 100), {kind: 'colour'}, seed)[0],
  )
  assertClose([Math.min(...levels), Math.max(...levels)], [60, 140], 1)
})

test('brightness adds levels, and stops at black and white', () => {
  assert.equal([...changed(Uint8Array.of(10, 100, 250), {kind: 'brightness', amount: 20})], [30, 120, 255])
  assert.equal([...changed(Uint8Array.of(10, 100, 250), {kind: 'brightness', amount: -40})], [0, 60, 210])
})

test('salt and pepper each take half of the density', () => {
  const noisy = changed(grey, {kind: 'salt-pepper', amount: 0.05})
  assertClose(
    [0, 128, 255].map((level) => mean(noisy, (value) => value === level)),
    [0.025, 0.95, 0.025],
    0.0015,
  )
})

test('Gaussian noise has the variance asked for, and the normal shape', () => {
  const noise = Array.from(changed(grey, {kind: 'gaussian', amount: 0.02}), (value) => (value - 128) / 255)
  assertClose(
    mean(noise, (value) => value),
    0,
    0.001,
    'mean',
  )
  assertClose(
    mean(noise, (value) => value ** 2),
    0.02,
    0.0004,
    'variance',
  )
  assertClose(
    mean(noise, (value) => Math.abs(value) < Math.sqrt(0.02)),
    0.683,
    0.012,
    'share within one deviation',
  )
})

test.run()
