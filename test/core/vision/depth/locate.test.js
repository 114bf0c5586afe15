import {join} from 'node:path'
import sharp from 'sharp'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {traceMask} from '#core/base/geometry/mask.js'
import {boundsOf} from '#core/base/geometry/move.js'
import {seededRandom} from '#core/base/random.js'
import {readDepth} from '#core/media/image/depth.js'
import {locateBoxes} from '#core/vision/depth/locate.js'
import {assertClose, assertRejects} from '../../../support/assert.js'
import {scratchFolder} from '../../../support/scratch.js'

const PHOTO = {width: 480, height: 360}
const intrinsics = {fx: 450, fy: 440, cx: 236, cy: 183}
const project = ([x, y, z]) => [(450 * x) / z + 236.5, (440 * y) / z + 183.5]
const WALL = 900

/** Casts a ray through each pixel at a fruit 30 mm wide and `length` long, whose axis is the camera's y. */
function scene(centre, length = 0.03) {
  const radii = [0.015, length / 2, 0.015]
  const dot = (a, b) => a.reduce((total, value, axis) => total + (value * b[axis]) / radii[axis] ** 2, 0)
  const data = new Uint16Array(PHOTO.width * PHOTO.height).fill(WALL)
  const [middleX, middleY] = project(centre).map(Math.round)
  for (let y = middleY - 40; y < middleY + 40; y++) {
    for (let x = middleX - 40; x < middleX + 40; x++) {
      const ray = [(x - 236) / 450, (y - 183) / 440, 1]
      const [a, b, c] = [dot(ray, ray), dot(ray, centre), dot(centre, centre) - 1]
      if (b * b > a * c) data[y * PHOTO.width + x] = Math.round((1000 * (b - Math.sqrt(b * b - a * c))) / a)
    }
  }
  const outline = traceMask({...PHOTO, data: data.map((depth) => depth < WALL)}, {tolerance: 0.1})
  const above = (metres) => [centre[0], centre[1] - metres, centre[2]]
  const cut = above(length / 2 + 0.01)
  const points = {tip: project(above(-length / 2)), calyx: project(above(length / 2)), cut: project(cut)}
  return {box: {class: 'ripe', xyxy: boundsOf(outline), outline, points}, depth: {...PHOTO, data}, cut}
}

const locate = ({box, depth}, options) => locateBoxes([box], PHOTO, depth, {intrinsics, ...options})[0]
const CENTRE = [0.02, -0.01, 0.35]
const changed = ({depth, ...rest}, change) => ({
  ...rest,
  depth: {
    ...depth,
    data: depth.data.map((value, at) => change(value, at % depth.width, Math.floor(at / depth.width), at)),
  },
})

test('the centre lies behind the skin, and the width is across the axis, also in the corner of the frame', () => {
  for (const centre of [CENTRE, [-0.17, 0.08, 0.4]]) {
    for (const length of [0.024, 0.044]) {
      const seen = scene(centre, length)
      const {xyz, cutXyz, diameterMm} = locate(seen)
      assertClose(xyz, centre, 0.0012)
      assertClose(diameterMm, 30, 1)
      assertClose(cutXyz, seen.cut, centre === CENTRE ? 0.002 : 0.006)
    }
  }
})

test('a plain box stands for its ellipse, and has no cut point', () => {
  const {box, depth} = scene(CENTRE, 0.044)
  const {xyz, cutXyz, diameterMm, outline} = locate({box: {class: 'ripe', xyxy: box.xyxy}, depth})
  assertClose([...xyz, diameterMm / 1000], [...CENTRE, 0.03], 0.0015)
  assert.equal([cutXyz, outline], [undefined, undefined])
})

test('a fruit that is partly hidden is taken to be wider than it shows', () => {
  const seen = scene(CENTRE)
  const [whole, half] = [1, 0.5].map((visible) => locate({...seen, box: {...seen.box, visible}}))
  assertClose([whole.diameterMm, half.diameterMm], [31.7, 37.7], 1)
  assertClose(half.xyz[2] - whole.xyz[2], 0.003, 0.0003)
})

test('holes, noise, a bleeding edge and a stalk in front hardly move it', () => {
  const seen = scene(CENTRE)
  const random = seededRandom('depth')
  const [middle] = project(CENTRE)
  const spoilt = changed(seen, (value, x, _, at) => {
    if (random.chance(0.3)) return 0
    if (Math.abs(x - middle) < 3) return 300
    return seen.depth.data[at - 7] === WALL ? random.uniform(400, WALL) : value + 2 * random.normal()
  })
  assertClose(locate(spoilt).xyz, CENTRE, 0.0015)
})

test('without a surface to read, the fields are absent', () => {
  const seen = scene(CENTRE)
  const random = seededRandom('speckle')
  const frames = [() => 0, () => 65535, (value) => (random.chance(0.05) ? value : 0), () => random.uniform(200, 3000)]
  for (const change of frames) assert.equal(locate(changed(seen, change)), seen.box)
  const flat = {class: 'ripe', xyxy: [5, 5, 5, 5]}
  assert.equal(locate({...seen, box: flat}), flat)
})

test('another unit, floats in metres and a frame of half the size give the same place', () => {
  const seen = scene(CENTRE)
  const {data} = seen.depth
  const halved = new Uint16Array(240 * 180).map((_, at) => data[2 * (480 * Math.floor(at / 240) + (at % 240))])
  const floats = Float32Array.from(data, (value) => (value === WALL ? Number.NaN : value / 1000))
  const found = [
    locate(
      changed(seen, (value) => 10 * value),
      {depthScale: 0.0001},
    ),
    locate({...seen, depth: {...PHOTO, data: floats}}),
    locate({...seen, depth: {width: 240, height: 180, data: halved}}),
  ]
  for (const {xyz} of found) assertClose(xyz, CENTRE, 0.0012)
})

test('what would give a wrong place is refused', () => {
  const seen = scene(CENTRE)
  assert.throws(() => locate(seen, {depthScale: 1000}), /metres in one unit/)
  assert.throws(() => locate(seen, {intrinsics: {...intrinsics, fx: 1.93}}), /in pixels/)
  assert.throws(() => locate({...seen, depth: {...seen.depth, width: 360, height: 480}}), /align depth to colour/)
})

test('a 16-bit PNG keeps its values, and an 8-bit one is refused', async () => {
  const values = Uint16Array.of(0, 1, 255, 256, 1234, 65535)
  const [deep, shallow] = ['deep.png', 'shallow.png'].map((name) => join(scratchFolder(), name))
  const picture = () => sharp(values, {raw: {width: 3, height: 2, channels: 1}})
  await picture().toColourspace('grey16').toFile(deep)
  await picture().toColourspace('b-w').toFile(shallow)
  assert.equal(await readDepth(deep), {data: values, width: 3, height: 2})
  await assertRejects(readDepth(shallow), /shallow.png is not a 16-bit grey picture/)
})

test.run()
