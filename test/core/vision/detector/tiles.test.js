import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {area, iou} from '#core/base/geometry/box.js'
import {pixelsToSharp} from '#core/media/image/photo.js'
import {validateNetwork} from '#core/steps/evaluate/network.js'
import {createDetector} from '#core/vision/detector/detector.js'
import {joinSeams, planTiles, sightingsOn} from '#core/vision/detector/tiles.js'
import {scratchFolder} from '../../../support/scratch.js'

/** Finds each red or green rectangle of at least 5 px, and counts its runs. */
function rectangleNetwork() {
  const network = {
    runs: 0,
    facts: {arch: 'rectangles', classes: ['ripe', 'unripe'], size: 256, precision: 'fp32', threshold: 0.5},
    async runPixels({data, width, height}) {
      network.runs++
      const rows = []
      for (const colour of [0, 1]) {
        const is = (x, y) => x >= 0 && y >= 0 && x < width && y < height && data[3 * (y * width + x) + colour] > 140
        for (let y = 0; y < height; y++) {
          for (let x = 0; x < width; x++) {
            if (!is(x, y) || is(x - 1, y) || is(x, y - 1)) continue
            let [across, down] = [1, 1]
            while (is(x + across, y + 2)) across++
            while (is(x + 2, y + down)) down++
            if (Math.min(across, down) >= 5)
              rows.push([x + across / 2, y + down / 2, across, down, 0.9 * (1 - colour), 0.9 * colour])
          }
        }
      }
      const columns = [0, 1, 2, 3, 4, 5].flatMap((field) => rows.map((row) => row[field]))
      return {data: Float32Array.from(columns), dims: [1, 6, rows.length]}
    },
  }
  return network
}

function photoOf(width, height, boxes) {
  const data = new Uint8Array(width * height * 3)
  for (const {class: name, xyxy} of boxes) {
    for (let y = xyxy[1]; y < xyxy[3]; y++) {
      for (let x = xyxy[0]; x < xyxy[2]; x++) data[3 * (y * width + x) + (name === 'ripe' ? 0 : 1)] = 255
    }
  }
  return {data, width, height}
}

const square = (x, y, side, name = 'ripe') => ({class: name, xyxy: [x, y, x + side, y + side]})
const tiny = Array.from({length: 24}, (_, at) => square(20 + 51 * at, 30 + ((at * 137) % 200), at % 2 ? 14 : 30))

function assertFinds({boxes}, truth) {
  assert.is(boxes.length, truth.length)
  for (const wanted of truth) {
    assert.ok(
      boxes.some((box) => box.class === wanted.class && iou(box.xyxy, wanted.xyxy) > 0.8),
      `${wanted.xyxy}`,
    )
  }
}

test('tiles cover the photo and overlap by a quarter or more', () => {
  assert.equal(planTiles({width: 250, height: 80}, {side: 100, overlap: 25, isFixed: true}), [
    [0, 0, 100, 80],
    [75, 0, 175, 80],
    [150, 0, 250, 80],
  ])
})

test('pieces of a large fruit are joined, and a small fruit before it is kept', () => {
  const [west, east] = planTiles({width: 700, height: 400}, {side: 400, overlap: 100})
  const on = (view, ...boxes) =>
    sightingsOn(
      view,
      boxes.map((xyxy) => ({xyxy, score: area(xyxy) / 1e5, class: 'ripe'})),
      {width: 700, height: 400},
      100,
    )
  const joined = joinSeams([...on(west, [200, 50, 400, 300], [330, 100, 360, 130]), ...on(east, [0, 50, 220, 300])])
  assert.equal(
    joined.map(({xyxy}) => xyxy),
    [
      [200, 50, 520, 300],
      [330, 100, 360, 130],
    ],
  )
})

test('--tile finds each fruit once, from tiny to larger than a tile, wherever the seams fall', async () => {
  const truth = [...tiny, square(300, 320, 400), square(706, 500, 20), square(500, 500, 24, 'unripe')]
  assertFinds(await createDetector(rectangleNetwork(), {tile: true}).detect(photoOf(1280, 760, truth)), truth)
})

test('a large photo with small fruit is tiled unasked, but not in validation or with --no-tile', async () => {
  const photo = photoOf(1280, 300, tiny)
  assertFinds(await createDetector(rectangleNetwork()).detect(photo), tiny)
  assert.is((await createDetector(rectangleNetwork(), {tile: false}).detect(photo)).boxes.length, 12)

  const [root, network] = [scratchFolder(), rectangleNetwork()]
  await pixelsToSharp(photo).toFile(`${root}/a.png`)
  await validateNetwork(network, {
    root,
    classes: ['ripe'],
    images: [{path: 'a.png', width: 1280, height: 300, boxes: tiny}],
  })
  assert.is(network.runs, 1)
})

test('fruit too small to leave a trace is found in a very large photo, and so is small fruit in a modest one', async () => {
  const [specks, small] = [
    [square(100, 100, 12), square(1200, 40, 12)],
    [square(20, 20, 20), square(300, 90, 8)],
  ]
  assertFinds(await createDetector(rectangleNetwork()).detect(photoOf(1536, 300, specks)), specks)
  assertFinds(await createDetector(rectangleNetwork()).detect(photoOf(512, 200, small)), small)
})

test('a closer look that finds no more is not kept', async () => {
  const {tiles} = await createDetector(rectangleNetwork()).detect(photoOf(512, 200, [square(20, 20, 20)]))
  assert.is(tiles, undefined)
})

test('an ordinary photo takes one run, and gives what it does with --no-tile', async () => {
  const large = [square(100, 20, 200), square(600, 50, 160), square(900, 50, 30)]
  for (const photo of [photoOf(1280, 300, large), photoOf(1000, 300, [])]) {
    const network = rectangleNetwork()
    const found = await createDetector(network).detect(photo)
    assert.is(network.runs, 1)
    assert.equal(found, await createDetector(network, {tile: false}).detect(photo))
  }
})

test.run()
