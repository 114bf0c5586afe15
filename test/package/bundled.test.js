import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {iou} from '#core/base/geometry/box.js'
import {quantile} from '#core/base/statistics.js'
import {loadDetector} from '#core/index.js'
import {outlineIou} from '#core/vision/metrics/shapes.js'
import {renderWithDepth} from '../../fixtures/depth-camera.js'

const SIZE = {width: 640, height: 384}
const scenes = [1, 3, 7, 9].map((seed) => renderWithDepth(seed, {...SIZE, focal: 600, distance: 0.35}))
const isPlainToSee = (box) => !box.ignore && box.visible > 0.8 && box.ripeness > 0.8

/** The red fruit that is in full view, each beside the box that the bundled model finds on it. */
async function findFruit(options) {
  const detector = await loadDetector('berry', {...options, intrinsics: scenes[0].intrinsics})
  const pairs = []
  for (const {pixels, depth, boxes: truth} of scenes) {
    const {boxes} = await detector.detect(pixels, {depth})
    assert.ok(boxes.length <= truth.length + 2, `${boxes.length} boxes on ${truth.length} fruit`)
    const on = (fruit) => boxes.find((box) => box.class === 'ripe' && iou(box.xyxy, fruit.xyxy) > 0.5)
    pairs.push(...truth.filter(isPlainToSee).map((fruit) => [fruit, on(fruit)]))
  }
  await detector.release()
  const found = pairs.filter(([, box]) => box)
  assert.ok(pairs.length >= 5 && found.length >= 0.7 * pairs.length, `found ${found.length} of ${pairs.length}`)
  return found
}

function assertMedianUnder(limit, pairs, errorOf) {
  const median = quantile(
    pairs.map(([truth, box]) => errorOf(truth, box)),
    0.5,
  )
  assert.ok(median < limit, `the median error is ${median}`)
}

const apart = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]))

test('the bundled weights find rendered fruit, call it ripe, and place it within 5 mm', async () => {
  assertMedianUnder(0.005, await findFruit(), (truth, {xyz = [0, 0, 0]}) => apart(truth.xyz, xyz))
})

test('they give its outline, its cut point and its ripeness', async () => {
  const pairs = await findFruit({outlines: true, points: true, ripeness: true})
  assertMedianUnder(0.2, pairs, (truth, box) => 1 - outlineIou(truth, box, SIZE))
  assertMedianUnder(0.15, pairs, (truth, box) => Math.abs(truth.ripeness - box.ripeness))
  // In pixels, where a fruit is about 55 wide.
  assertMedianUnder(15, pairs, (truth, box) => apart(truth.points.cut, box.points.cut))
})

test.run()
