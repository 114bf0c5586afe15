import fc from 'fast-check'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {iou} from '#core/base/geometry/box.js'
import {suppress} from '#core/vision/detector/nms.js'

function everyPair(candidates, {nmsIou, nmsPerClass}) {
  const kept = []
  for (const box of candidates.toSorted((a, b) => b.score - a.score)) {
    const rivals = kept.filter((other) => !nmsPerClass || other.class === box.class)
    if (rivals.every((other) => iou(other.xyxy, box.xyxy) <= nmsIou)) kept.push(box)
  }
  return kept
}

test('the grid keeps what comparing every pair keeps', () => {
  const span = (side) =>
    fc
      .tuple(fc.nat(side - 1), fc.integer({min: 1, max: side / 2}))
      .map(([start, length]) => [start, Math.min(side, start + length)])
  const candidate = fc.record({
    xyxy: fc.tuple(span(120), span(80)).map(([[left, right], [top, bottom]]) => [left, top, right, bottom]),
    score: fc.nat(20).map((step) => step / 20),
    class: fc.constantFrom('ripe', 'unripe'),
  })
  const options = fc.record({nmsIou: fc.constantFrom(0, 0.1, 0.3, 0.5, 0.7, 1), nmsPerClass: fc.boolean()})
  const property = fc.property(fc.array(candidate, {maxLength: 400, size: 'max'}), options, (boxes, settings) => {
    assert.equal(suppress(boxes, {width: 120, height: 80}, settings), everyPair(boxes, settings))
  })
  fc.assert(property, {seed: 1, numRuns: 60})
})

test.run()
