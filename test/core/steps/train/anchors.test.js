import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {networkSpec} from '#core/nn/model/network.js'
import {fitAnchors} from '#core/steps/train/anchors.js'

const {anchors} = networkSpec('yolov5s', ['ripe'])

test('anchors that cover the boxes are kept', () => {
  assert.is(
    fitAnchors(anchors, [
      [12, 12],
      [40, 50],
      [300, 280],
    ]),
    anchors,
  )
})

test('long thin boxes get anchors of their own, smallest first', () => {
  const stalks = Array.from({length: 90}, (_, index) => [3 + index / 10, 200 + 3 * index])
  const fitted = fitAnchors(anchors, stalks).flat()
  assert.is(fitted.length, 9)
  const isNear = (a, b) => Math.max(a / b, b / a) < 1.3
  assert.ok(stalks.every((box) => fitted.some((anchor) => isNear(anchor[0], box[0]) && isNear(anchor[1], box[1]))))
  assert.equal(
    fitted,
    fitted.toSorted((a, b) => a[0] * a[1] - b[0] * b[1]),
  )
})

test.run()
