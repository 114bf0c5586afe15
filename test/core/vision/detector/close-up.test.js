import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {withCloseUps} from '#core/vision/detector/close-up.js'

const box = (score, ...xyxy) => ({class: 'ripe', score, xyxy})
const look = (found, again) =>
  withCloseUps(found, {width: 1280, height: 1280}, {size: 640, evidence: 0.25, findAt: async (size) => again(size)})

test('a whole fruit replaces its parts, but not a small fruit before it or a large one beside it', async () => {
  const [small, beside, whole] = [
    box(0.9, 400, 400, 500, 500),
    box(0.5, 900, 900, 1280, 1280),
    box(0.8, 0, 0, 1000, 1000),
  ]
  const parts = [box(0.7, 0, 0, 640, 640), box(0.6, 350, 300, 1000, 950)]
  assert.equal(await look([small, ...parts, beside], (size) => (size === 320 ? [whole] : [])), [small, whole, beside])
})

test('ordinary fruit gets no second look, and large fruit that proves whole keeps its box', async () => {
  const [ordinary, large] = [[box(0.9, 0, 0, 400, 400)], [box(0.9, 0, 0, 600, 600)]]
  assert.equal(await look(ordinary, assert.unreachable), ordinary)
  assert.equal(await look(large, () => [box(0.95, 5, 5, 610, 610)]), large)
})

test.run()
