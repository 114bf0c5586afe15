import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {boundsOf} from '#core/base/geometry/move.js'
import {seededRandom} from '#core/base/random.js'
import {surface} from '#core/vision/render/engine/mesh.js'
import {AHEAD, DOWN, poseAlong} from '#core/vision/render/engine/vector.js'
import {addBerry, randomVariety} from '#core/vision/render/garden/berry.js'
import {emptyGarden} from '#core/vision/render/garden/garden.js'
import {Renderer} from '#core/vision/render/render.js'
import {randomScene} from '#core/vision/render/scenes.js'

const SIZE = {width: 240, height: 180}
const FOCAL = 600
const renderer = new Renderer(SIZE)
const near = (actual, expected, tolerance) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`)

/** A blue sheet that faces the camera. */
const sheet = (left, right, z) =>
  surface(1, 1, {gloss: 0, shininess: 1}, (v, u) => ({
    at: [left + u * (right - left), v - 0.5, z],
    colour: [0, 0, 0.6],
  }))

/** A fruit of 30 mm that hangs 0.3 m ahead, before a blue wall, in even light. */
function studio({age = 0.85, x = 0, meshes = [], lens = {}} = {}) {
  const random = seededRandom('studio')
  const garden = emptyGarden(FOCAL / 0.3, random)
  const place = {centre: [x, 0, 0.3], axis: DOWN, root: [x, -0.1, 0.3]}
  addBerry(garden, place, {age, variety: randomVariety(random), diameter: 0.03})
  garden.meshes.push(sheet(-1, 1, 0.5), ...meshes)
  const plain = {focus: 0.3, defocus: 0, softness: 0, motion: [0, 0], gain: [1, 1, 1], veil: 0, contrast: 1, noise: 0}
  return renderer.render({
    garden,
    camera: {...SIZE, focal: FOCAL, pose: poseAlong([0, 0, 0], AHEAD, DOWN)},
    light: {towardsSun: [0, 0, -1], sun: [0, 0, 0], sky: [1, 1, 1], softness: 1, occlusion: 0, sheen: 0},
    lens: {...plain, ...lens},
  })
}

/** The centres of the pixels that are red, as one ring. */
function redPixels({data, width}) {
  const ring = []
  for (let at = 0; at < data.length / 3; at++) {
    const [red, green, blue] = data.subarray(3 * at)
    if (red > 1.6 * Math.max(green, blue)) ring.push((at % width) + 0.5, Math.floor(at / width) + 0.5)
  }
  return ring
}

test("a fruit's labels agree with its pixels and with the pinhole camera", () => {
  const rendering = studio({x: 0.01})
  const [{xyxy, points, xyz, cutXyz, diameterMm, visible, ripeness, class: name}] = rendering.boxes
  assert.equal([name, ripeness], ['ripe', 1])
  boundsOf([redPixels(rendering.pixels)]).forEach((side, at) => {
    near(side, xyxy[at], 2)
  })
  // At 0.3 m, a millimetre is 2 px.
  near(xyz[0], 0.01, 0.002)
  near(diameterMm, 30, 2)
  near(xyxy[2] - xyxy[0], 2 * diameterMm, 12)
  near(points.calyx[0], 120 + 20, 0.1)
  near(points.tip[1], xyxy[3], 2)
  near(points.calyx[1] - points.cut[1], 20, 2)
  near((FOCAL * cutXyz[1]) / cutXyz[2] + 90, points.cut[1], 0.2)
  near(visible, 1, 0.03)
  const depth = rendering.depth()
  near(depth[0], 0.5, 1e-5)
  near(depth[90 * 240 + 140], 0.3 - 0.014, 0.004)
})

test('a young fruit is unripe, and has no red pixel', () => {
  const {boxes, pixels} = studio({age: 0.25})
  assert.equal([boxes[0].class, boxes[0].ripeness, redPixels(pixels)], ['unripe', 0, []])
})

test('what a leaf or the frame hides is left out of the box and of visible', () => {
  const [half] = studio({meshes: [sheet(-1, 0, 0.2)]}).boxes
  near(half.visible, 0.5, 0.1)
  assert.equal([half.xyxy[0], half.ignore], [120, undefined])
  near(studio({x: 0.06}).boxes[0].visible, 0.5, 0.1)
  assert.is(studio({meshes: [sheet(-1, 0.006, 0.2)]}).boxes[0].ignore, true)
  assert.equal(studio({meshes: [sheet(-1, 1, 0.2)]}).boxes, [])
})

test('blur spreads a fruit evenly, so that its labels stay true, and leaves an even wall as it is', () => {
  const sharp = studio()
  const centreOfRed = ({data}) => {
    let [moment, total] = [0, 0]
    for (let at = 0; at < data.length; at += 3)
      [moment, total] = [moment + ((at / 3) % 240) * data[at], total + data[at]]
    return moment / total
  }
  for (const lens of [{motion: [12, 0]}, {softness: 3}]) {
    const {pixels} = studio({lens})
    assert.not.equal(pixels.data, sharp.pixels.data)
    near(centreOfRed(pixels), centreOfRed(sharp.pixels), 0.2)
    assert.equal(pixels.data.subarray(0, 3), sharp.pixels.data.subarray(0, 3))
  }
})

test('in random scenes every box is the bounds of its outline, inside the picture, and no pixel is left undrawn', () => {
  const renderings = Array.from({length: 12}, (_, seed) => {
    const {boxes, depth} = renderer.render(randomScene(seededRandom(seed), SIZE))
    assert.ok(depth().every(Number.isFinite))
    return boxes
  })
  const boxes = renderings.flat()
  assert.equal([...new Set(boxes.map((box) => box.class))].sort(), ['ripe', 'unripe'])
  for (const {xyxy, outline} of boxes) {
    assert.equal(boundsOf(outline), xyxy)
    assert.ok(xyxy[0] >= 0 && xyxy[1] >= 0 && xyxy[2] <= 240 && xyxy[3] <= 180)
  }
})

test.run()
