import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {area, centreOf, clip} from '#core/base/geometry/box.js'
import {moveBox, shifting} from '#core/base/geometry/move.js'
import {cutTile} from '#core/vision/detector/tiles.js'
import {rowFilm} from '#core/vision/render/row.js'
import {settleClasses} from '#core/vision/track/sequence.js'
import {createTracker} from '#core/vision/track/tracker.js'
import {drawPhoto} from '../../../../fixtures/field.js'
import {assertClose} from '../../../support/assert.js'

const SIZE = {width: 320, height: 240}
const blank = {...SIZE, data: new Uint8Array(320 * 240 * 3)}

async function bed(seed) {
  const {photo, ...rest} = drawPhoto(seed, {width: 960, height: 240, berries: 45, berrySize: [0.018, 0.03]})
  return {...rest, seed, data: await photo.raw().toBuffer()}
}
const [first, second] = [await bed(1), await bed(2)]

/** The view from `left` on, and what a perfect detector finds in it, each box with the `fruit` that it shows. */
function view(left, scene = first) {
  const boxes = scene.boxes.flatMap((box, at) => {
    const xyxy = clip(moveBox(box, shifting(-left, 0)).xyxy, SIZE)
    return area(xyxy) >= 0.4 * area(box.xyxy) ? {class: box.class, xyxy, fruit: `${scene.seed} ${at}`} : []
  })
  return {pixels: cutTile(scene, [left, 0, left + 320, 240]), boxes}
}

function tracked(frames) {
  const tracker = createTracker()
  return frames.map(({pixels, ...found}) => tracker.track(pixels, found))
}

/** How many fruit and ids there are, and how many pairs of the two. */
function identities(frames) {
  const boxes = tracked(frames).flatMap((frame) => frame.boxes)
  return [(box) => box.fruit, (box) => box.id, (box) => `${box.id} ${box.fruit}`].map(
    (key) => new Set(boxes.map(key)).size,
  )
}

function assertOneIdEach(frames) {
  const [fruit, ids, pairs] = identities(frames)
  assert.equal([ids, pairs], [fruit, fruit])
}

test('a frame says how far the fruit moved, also in a leap of a third of the picture', () => {
  const frames = [300, 310, 415].map((left) => view(left))
  const [start, step, leap] = tracked(frames)
  assert.equal([start.motion, start.cut], [undefined, undefined])
  assertClose([...step.motion, ...leap.motion], [-10, 0, 1, -105, 0, 1], 1)
  assertOneIdEach(frames)
})

test('in a rendered row, with parallax and leaves in front, nearly every fruit has one id of its own', () => {
  for (const camera of ['shake', 'along']) {
    const render = rowFilm({camera, seed: 0, frames: 24, width: 320, height: 180})
    const frames = Array.from({length: 24}, (_, frame) => {
      const {pixels, boxes} = render(frame)
      const shown = boxes.filter(({visible, ignore}) => visible >= 0.5 && !ignore)
      return {pixels, boxes: shown.map(({class: name, xyxy, id}) => ({class: name, xyxy, fruit: id}))}
    })
    const [fruit, ids, pairs] = identities(frames)
    assert.ok(
      fruit >= 20 && Math.abs(ids - fruit) <= 0.1 * fruit && pairs <= 1.15 * fruit,
      `${camera}: ${[fruit, ids, pairs]}`,
    )
  }
})

test('a slow leaf with a texture of its own does not drag along the fruit behind it', () => {
  const frames = Array.from({length: 80}, (_, frame) => {
    const [left, {pixels, boxes}] = [5 * frame - 100, view(300)]
    const [start, end] = [Math.max(0, left), Math.min(320, left + 110)]
    for (let y = 0; y < 240; y++) {
      const row = 3 * (y * second.width - left)
      second.data.copy(pixels.data, 3 * (y * 320 + start), row + 3 * start, row + 3 * end)
    }
    return {pixels, boxes: boxes.filter(({xyxy}) => centreOf(xyxy)[0] < start || centreOf(xyxy)[0] >= end)}
  })
  assertOneIdEach(frames)
})

test('a fruit that a leaf covers from one side keeps its id when its other side comes out', () => {
  const covered = Array.from({length: 15}, (_, frame) => [100 + 2 * frame, 160])
  const sides = [...covered, null, null, [100, 125], [100, 140], [100, 160]]
  const boxesOf = (side) => (side ? [{class: 'ripe', xyxy: [side[0], 100, side[1], 150], fruit: 1}] : [])
  assertOneIdEach(sides.map((side) => ({...view(300), boxes: boxesOf(side)})))
})

test('ids outlast a covered lens, and a look away and back', () => {
  const lefts = [40, 50, null, null, null, 130, 220, 310, 400, 310, 220, 130, 40]
  assertOneIdEach(lefts.map((left) => (left ? view(left) : {pixels: blank, boxes: []})))
})

test('after a cut, also through black, new fruit gets new ids even where the old stood', () => {
  const few = ({pixels}, shot) => ({
    pixels,
    boxes: view(300)
      .boxes.slice(0, 4)
      .map((box) => ({...box, fruit: box.fruit + shot})),
  })
  for (const pause of [[], [{pixels: blank, boxes: []}]]) {
    const frames = [
      few(view(300), 'a'),
      few(view(300), 'a'),
      ...pause,
      few(view(300, second), 'b'),
      few(view(300, second), 'b'),
    ]
    assertOneIdEach(frames)
    assert.equal(
      tracked(frames).map(({cut}) => cut),
      [undefined, undefined, ...pause.map(() => true), true, undefined],
    )
  }
})

test('against a bare wall, the pattern of the fruit gives the motion', () => {
  assertOneIdEach([200, 212, 208, 230].map((left) => ({...view(left), pixels: blank})))
})

test('weak boxes keep a track with its fruit, but start none and are not returned', () => {
  const at = (x) => ({class: 'ripe', xyxy: [x, 100, x + 30, 130]})
  const {pixels} = view(300)
  const swinging = Array.from({length: 20}, (_, frame) => ({pixels, boxes: [], weak: [at(100 + 4 * frame), at(20)]}))
  const frames = tracked([{pixels, boxes: [at(100)]}, ...swinging, {pixels, boxes: [at(180), at(20)]}])
  assert.equal(
    frames.flatMap(({boxes}) => boxes.map(({id}) => id)),
    [1, 1, 2],
  )
})

test("a box keeps its own frame's class, until a manifest settles it by score with a ripeness that fits", () => {
  const seen = [
    ['mature', 0.6, 0.9],
    ['immature', 0.5, 0.1],
    ['mature', 0.3, 0.8],
    ['immature', 0.3, 0],
  ]
  const boxes = seen.map(([name, score, ripeness]) => ({class: name, score, ripeness, xyxy: [50, 50, 80, 80]}))
  const images = tracked(boxes.map((box) => ({pixels: blank, boxes: [box]}))).map((found, frame) => ({
    path: 'a.mp4',
    frame,
    ...found,
  }))
  assert.equal(
    images.flatMap((image) => image.boxes),
    boxes.map((box) => ({...box, id: 1})),
  )
  settleClasses(images)
  assert.equal(
    images.map(({boxes: [box]}) => `${box.class} ${box.ripeness}`),
    ['mature 0.9', 'mature 0.9', 'mature 0.8', 'mature 0.9'],
  )
})

test.run()
