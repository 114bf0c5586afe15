import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {area, centreOf, clip, distanceBetween, fromCentre} from '#core/base/geometry/box.js'
import {estimateMotions} from '#core/vision/track/motion.js'
import {textureOf} from '#core/vision/track/texture.js'
import {createTracker} from '#core/vision/track/tracker.js'
import {movePoint, STILL} from '#core/vision/track/warp.js'
import {drawPhoto} from '../../../../fixtures/field.js'
import {panAlong, passLeaf, project, viewOf} from '../../../../fixtures/film.js'
import {assertClose} from '../../../support/assert.js'

const SIZE = {width: 320, height: 240}
const blank = {...SIZE, data: new Uint8Array(320 * 240 * 3)}

async function bed(seed) {
  const {photo, ...rest} = drawPhoto(seed, {width: 960, height: 240, berries: 45, berrySize: [0.018, 0.03]})
  return {...rest, data: await photo.raw().toBuffer()}
}
const scene = await bed(1)
const at = (x) => ({x, y: 120, width: 320, roll: 0})

/** What a perfect detector finds, each box with the `fruit` that it shows. */
function seenIn({boxes}, pose, hides = () => false) {
  return boxes.flatMap(({class: name, xyxy}, fruit) => {
    const [x, y] = centreOf(xyxy)
    const [centre, below] = [y, y + 1].map((row) => project([x, row], pose, SIZE))
    const zoom = distanceBetween(centre, below)
    const whole = fromCentre(...centre, zoom * (xyxy[2] - xyxy[0]), zoom * (xyxy[3] - xyxy[1]))
    const visible = clip(whole, SIZE)
    const isSeen = area(visible) >= 0.4 * area(whole) && !hides(...centre)
    return isSeen ? {class: name, xyxy: visible, score: 0.9, fruit} : []
  })
}

function assertOneIdEach(boxes) {
  const distinct = (key) => new Set(boxes.map(key)).size
  const fruit = distinct((box) => box.fruit)
  assert.equal([distinct(({id}) => id), distinct(({id, fruit}) => `${id} ${fruit}`)], [fruit, fruit])
}

/** The motion that is found between two poses takes each point of the scene to its place, to within so many pixels. */
function assertFollowed(before, after, points, pixels) {
  const [motion] = estimateMotions(...[before, after].map((pose) => textureOf(viewOf(scene, pose, SIZE))), STILL)
  for (const point of points) {
    const inUnits = (pose) => project(point, pose, SIZE).map((value) => value / 320)
    assertClose(movePoint(motion, inUnits(before)), inUnits(after), pixels / 320)
  }
}

test('the motion of a camera that leaps a third of the frame, rolls and zooms is found', () => {
  assertFollowed(at(300), {x: 405, y: 135, width: 305, roll: 0.03}, [[380, 100]], 1)
})

test('before a camera that looks along the row, near and far fruit each move at their own pace', () => {
  const [before, after] = [300, 310].map((x) => ({...at(x), ahead: 1.2}))
  const points = [230, 320, 600].map((x) => [x, 80])
  assertFollowed(before, after, points, 1.5)
})

test("each fruit keeps one id of its own, behind leaves, in leaps of more than a berry's width, and from far to near", () => {
  for (const camera of [
    {step: 0.04, shake: 0.01},
    {step: 0.14, shake: 0.05},
    {step: 0.03, shake: 0.01, ahead: 1},
  ]) {
    const tracker = createTracker()
    const boxes = panAlong(scene, 320, {...camera, zoom: 0.1}).flatMap((pose, frame) => {
      const pixels = viewOf(scene, pose, SIZE)
      return tracker.track(pixels, seenIn(scene, pose, passLeaf(pixels, frame, 14)))
    })
    assert.ok(new Set(boxes.map(({fruit}) => fruit)).size > 40)
    assertOneIdEach(boxes)
  }
})

test('a slow leaf with a texture of its own does not drag along the fruit behind it', async () => {
  const foliage = await bed(2)
  for (const pace of [2, 5]) {
    const tracker = createTracker()
    const boxes = Array.from({length: 400 / pace}, (_, frame) => pace * frame - 100).flatMap((left) => {
      const pixels = viewOf(scene, at(300), SIZE)
      const [start, end] = [Math.max(0, left), Math.min(320, left + 110)]
      for (let y = 0; y < 240; y++) {
        const row = 3 * (y * foliage.width - left)
        foliage.data.copy(pixels.data, 3 * (y * 320 + start), row + 3 * start, row + 3 * end)
      }
      return tracker.track(
        pixels,
        seenIn(scene, at(300), (x) => x >= start && x < end),
      )
    })
    assertOneIdEach(boxes)
  }
})

test('a fruit that a leaf covers from one side, however slowly, keeps its id when its other side comes out', () => {
  for (const {pace, sliver} of [
    {pace: 20, sliver: [100, 112]},
    {pace: 2, sliver: [100, 120]},
  ]) {
    const tracker = createTracker()
    const covered = Array.from({length: 40 / pace}, (_, frame) => [100 + pace * frame, 160])
    const sides = [...covered, [145, 160], null, sliver, [100, 135], [100, 160]]
    const boxes = sides.flatMap((each) =>
      tracker.track(viewOf(scene, at(300), SIZE), each ? [{class: 'ripe', xyxy: [each[0], 100, each[1], 150]}] : []),
    )
    assert.equal([...new Set(boxes.map(({id}) => id))], [1])
  }
})

test('ids outlast a covered lens, and a look away and back', () => {
  const tracker = createTracker()
  const boxes = [200, 210, null, null, null, 290, 380, 470, 560, 470, 380, 290, 200].flatMap((x) =>
    x ? tracker.track(viewOf(scene, at(x), SIZE), seenIn(scene, at(x))) : tracker.track(blank, []),
  )
  assertOneIdEach(boxes)
})

test('where the picture shows nothing, the pattern of the fruit gives the motion', () => {
  const tracker = createTracker()
  assertOneIdEach([200, 240, 230, 290].flatMap((x) => tracker.track(blank, seenIn(scene, at(x)))))
})

test('a class is voted by score over its track', () => {
  const tracker = createTracker()
  const votes = [
    ['ripe', 0.6],
    ['unripe', 0.5],
    ['unripe', 0.5],
    ['ripe', 0.3],
  ]
  const boxes = votes.flatMap(([name, score]) => tracker.track(blank, [{class: name, score, xyxy: [50, 50, 80, 80]}]))
  assert.equal(
    boxes.map((box) => `${box.id} ${box.class}`),
    ['1 ripe', '1 ripe', '1 unripe', '1 unripe'],
  )
})

test.run()
