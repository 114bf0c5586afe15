import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {traceMask} from '#core/base/geometry/mask.js'
import {boundsOf} from '#core/base/geometry/move.js'

function maskOf(width, height, valueAt) {
  const data = Float32Array.from({length: width * height}, (_, at) =>
    valueAt((at % width) + 0.5, Math.floor(at / width) + 0.5),
  )
  return {data, width, height}
}

function shoelace(ring) {
  let twice = 0
  for (let at = 0; at < ring.length; at += 2) {
    const next = (at + 2) % ring.length
    twice += ring[at] * ring[next + 1] - ring[next] * ring[at + 1]
  }
  return Math.abs(twice) / 2
}

test('a disc becomes one short ring with the area of the disc', () => {
  const rings = traceMask(
    maskOf(100, 80, (x, y) => 30 - Math.hypot(x - 50, y - 40)),
    {threshold: 0},
  )
  assert.is(rings.length, 1)
  assert.ok(rings[0].length / 2 < 40)
  assert.ok(Math.abs(shoelace(rings[0]) / (Math.PI * 900) - 1) < 0.02)
})

test('each part has a ring, also a single pixel in a corner, and a hole has none', () => {
  const isInFrame = (x, y) => x > 5 && x < 15 && y > 3 && y < 12 && Math.hypot(x - 10, y - 7) > 2
  const rings = traceMask(maskOf(20, 15, (x, y) => Number(isInFrame(x, y) || (x < 1 && y < 1))))
  assert.equal(rings.map((ring) => boundsOf([ring])).sort(), [
    [0, 0, 1, 1],
    [5, 3, 15, 12],
  ])
})

test('an empty mask has no rings', () => {
  assert.equal(traceMask(maskOf(4, 4, () => 0)), [])
})

test.run()
