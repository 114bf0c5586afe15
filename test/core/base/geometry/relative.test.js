import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {offsetOf, outlineFrom, pointFrom, radiiOf} from '../../../../dist/core/base/geometry/relative.js'

const BOX = [10, 20, 50, 40]
const toHundredths = (values) => values.map((value) => Math.round(100 * value) / 100)

test('an outline that fills its box has radii of 1 at the sides and √2 at the corners', () => {
  const radii = radiiOf([[10, 20, 50, 20, 50, 40, 10, 40]], BOX, 8)
  assert.equal(toHundredths(radii), [1, 1.41, 1, 1.41, 1, 1.41, 1, 1.41])
  assert.equal(toHundredths(outlineFrom(radii, BOX)[0]).slice(0, 6), [50, 30, 50, 40, 30, 40])
})

test('a ray takes its outermost crossing, and 0 if it has none', () => {
  const rings = [
    [32, 28, 36, 28, 36, 32, 32, 32],
    [40, 28, 45, 28, 45, 32, 40, 32],
  ]
  assert.equal(toHundredths(radiiOf(rings, BOX, 4)), [0.75, 0, 0, 0])
})

test('a point is measured from the centre, in the mean side of the box', () => {
  assert.equal(offsetOf([12, -1], [0, 0, 16, 4]), [0.5, -0.375])
  assert.equal(pointFrom([0.5, -0.375], [0, 0, 16, 4]), [12, -1])
})

test.run()
