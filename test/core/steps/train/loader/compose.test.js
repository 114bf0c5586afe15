import {join} from 'node:path'
import sharp from 'sharp'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {pointFrom} from '#core/base/geometry/relative.js'
import {networkSpec} from '#core/nn/model/network.js'
import {loaderSetup, microBatchComposer} from '#core/steps/train/loader/compose.js'
import {trainingPhotos} from '#core/steps/train/loader/photos.js'
import {recipeFor} from '#core/steps/train/recipe.js'
import {assertClose} from '../../../../support/assert.js'
import {scratchFolder} from '../../../../support/scratch.js'

const CANVAS = 96
const CLASSES = ['red', 'blue']
const BOXES = [
  {class: 'red', xyxy: [10, 6, 50, 40]},
  {class: 'blue', xyxy: [70, 44, 110, 76]},
]

/** A grey photo, which no change of hue makes red or blue, with two rectangles off centre so that a wrong flip shows. */
async function setupFor(augmentation, entry = {}, outputs = undefined) {
  const root = scratchFolder()
  const rectangles = BOXES.map(
    ({class: colour, xyxy: [x, y, right, bottom]}) =>
      `<rect x="${x}" y="${y}" width="${right - x}" height="${bottom - y}" fill="${colour}"/>`,
  )
  const svg = `<svg width="120" height="80"><rect width="120" height="80" fill="#444"/>${rectangles.join('')}</svg>`
  await sharp(Buffer.from(svg)).toFile(join(root, 'a.png'))
  const images = [{path: 'a.png', width: 120, height: 80, split: 'train', boxes: BOXES, ...entry}]
  const recipe = recipeFor('berry', 16, {augmentation, normGroup: 1})
  const settings = {network: {...networkSpec('berry', CLASSES), outputs}, recipe, size: CANVAS, canvas: CANVAS, seed: 3}
  return loaderSetup(settings, trainingPhotos({root, classes: CLASSES, images}))
}

function composerOf(setup) {
  const compose = microBatchComposer(setup)
  return async (number) => (await compose(number)).batch
}

function boxesOf({boxes, classes}) {
  return [...Array(boxes.length / 4).keys()]
    .map((slot) => ({
      class: classes.subarray(2 * slot, 2 * slot + 2).indexOf(1),
      xyxy: [...boxes.subarray(4 * slot, 4 * slot + 4)],
    }))
    .filter((box) => box.class >= 0)
}

/** Each pixel with its class by colour (−1 for neither), and whether each class is known there. */
function* pixelsOf({images, known}) {
  for (let at = 0; at < CANVAS ** 2; at++) {
    const [x, y] = [at % CANVAS, Math.floor(at / CANVAS)]
    const [red, green, blue] = images.subarray(3 * at)
    const cell = (y >> 3) * (CANVAS / 8) + (x >> 3)
    const seen = [red > Math.max(green, blue) + 20, blue > Math.max(red, green) + 20].indexOf(true)
    yield {x: x + 0.5, y: y + 0.5, seen, known: known.subarray(2 * cell, 2 * cell + 2)}
  }
}

const holds = ({xyxy: [left, top, right, bottom]}, {x, y}, margin) =>
  x > left - margin && x < right + margin && y > top - margin && y < bottom + margin

for (const augmentation of ['mosaic', 'collage']) {
  test(`${augmentation}: boxes follow the pixels, and no fruit is left as background`, async () => {
    const compose = composerOf(await setupFor(augmentation))
    let [count, strays] = [0, 0]
    for (let number = 0; number < 30; number++) {
      const batch = await compose(number)
      const boxes = boxesOf(batch)
      count += boxes.length
      for (const pixel of pixelsOf(batch)) {
        for (const box of boxes)
          if (holds(box, pixel, -1.5) && pixel.seen !== box.class) assert.unreachable(`a wrong pixel in ${box.xyxy}`)
        if (pixel.known[pixel.seen] && !boxes.some((box) => holds(box, pixel, 1.5))) strays++
      }
    }
    assert.ok(count > 40, `${count} boxes`)
    // Resampling can bleed the edge of a fruit that lies just outside its tile.
    assert.ok(strays < 100, `${strays} pixels of fruit are background`)
  })
}

for (const [what, entry, isOtherClassKnown] of [
  ['an unlabelled class', {labelled: ['red'], boxes: [BOXES[0]]}, true],
  ['an ignored box', {boxes: [BOXES[0], {...BOXES[1], ignore: true}]}, false],
]) {
  test(`${what} is neither a target nor background`, async () => {
    const batch = await composerOf(await setupFor('collage', entry))(1)
    const blue = [...pixelsOf(batch)].filter(({seen}) => seen === 1)
    assert.ok(blue.length > 100)
    assert.ok(blue.filter(({known}) => known[1]).length < blue.length / 50)
    assert.is(blue.filter(({known}) => known[0]).length > blue.length / 50, isOtherClassKnown)
    assert.not.ok(boxesOf(batch).some((box) => box.class === 1))
  })
}

test('outlines and points follow their fruit through flips, and end where a crop cuts it', async () => {
  // The red rectangle's outline is itself, and the point is the blue one's centre.
  const red = {...BOXES[0], outline: [[10, 6, 50, 6, 50, 40, 10, 40]], points: {other: [90, 60]}, visible: 0.5}
  const outputs = {outline: 8, points: ['other'], visible: true}
  const compose = composerOf(await setupFor('collage', {boxes: [red, BOXES[1]]}, outputs))
  const seen = {points: 0, cut: 0, whole: 0}
  for (let number = 0; number < 60; number++) {
    const batch = await compose(number)
    const pixels = [...pixelsOf(batch)]
    for (const [slot, box] of boxesOf(batch).entries()) {
      const [values, known] = [batch.fruit, batch.fruitKnown].map((all) => [...all.subarray(11 * slot, 11 * slot + 11)])
      assert.is(known.includes(1), box.class === 0)
      if (box.class === 1) continue
      assertClose(values.slice(0, 8), [1, 2, 1, 2, 1, 2, 1, 2].map(Math.sqrt), 1e-4)
      seen[known[10] ? 'whole' : 'cut']++
      if (!known[8]) continue
      const [x, y] = pointFrom(values.slice(8, 10), box.xyxy).map((value) => Math.min(Math.floor(value), CANVAS - 1))
      const near = pixels.filter((pixel) => Math.hypot(pixel.x - x, pixel.y - y) < 2)
      assert.ok(
        near.some((pixel) => pixel.seen === 1),
        `no blue at ${x}, ${y}`,
      )
      seen.points++
    }
  }
  assert.ok(Math.min(...Object.values(seen)) > 3, JSON.stringify(seen))
})

test('an image depends on its number alone', async () => {
  const setup = await setupFor('collage')
  const compose = composerOf(setup)
  const [first, second] = [await compose(0), await compose(1)]
  assert.equal(await composerOf(setup)(1), second)
  assert.not.equal(first.images, second.images)
})

test('an image with more boxes than there is room for leaves none as background', async () => {
  const setup = await setupFor('collage')
  const compose = composerOf({...setup, shape: {...setup.shape, boxes: 2}})
  for (let number = 0; number < 10; number++) {
    const batch = await compose(number)
    const boxes = boxesOf(batch)
    const strays = [...pixelsOf(batch)].filter(
      (pixel) => pixel.known[pixel.seen] && !boxes.some((box) => holds(box, pixel, 1.5)),
    )
    assert.ok(strays.length < 40)
  }
})

test.run()
