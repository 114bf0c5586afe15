import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {clip, iou} from '#core/base/geometry/box.js'

test('IoU of overlapping, touching and empty boxes', () => {
  assert.is(iou([0, 0, 4, 4], [2, 2, 6, 6]), 4 / 28)
  assert.is(iou([0, 0, 4, 4], [4, 0, 8, 4]), 0)
  assert.is(iou([1, 1, 1, 1], [1, 1, 1, 1]), 0)
})

test('clipping keeps the part inside the photo', () => {
  assert.equal(clip([-5, 2, 30, 50], {width: 20, height: 40}), [0, 2, 20, 40])
})

test.run()
