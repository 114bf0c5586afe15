// Outlines, points and attributes stay with their box: when read, moved, merged and exported.
import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import fc from 'fast-check'
import sharp from 'sharp'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {asInput} from '#core/base/documents/document.js'
import {createManifest} from '#core/base/documents/manifest.js'
import {moveLabels, movePixels} from '#core/steps/augment/geometry.js'
import {buildDataset} from '#core/steps/dataset/build.js'
import {exportDataset} from '#core/steps/dataset/export/export.js'
import {loadLabels, loadSource} from '#core/steps/dataset/load.js'
import {assertClose} from '../../../support/assert.js'
import {folderWith, JPEG, plainPhoto, recordingReporter} from '../../../support/labels.js'
import {isInFruit, MARKED, TIP} from '../../../support/marks.js'
import {scratchFolder} from '../../../support/scratch.js'

function isInside(outline, x, y) {
  return outline.some((ring) => {
    let crossings = 0
    for (let at = 0, before = ring.length - 2; at < ring.length; before = at, at += 2) {
      const [x0, y0, x1, y1] = [ring[before], ring[before + 1], ring[at], ring[at + 1]]
      if (y0 > y !== y1 > y && x < x0 + ((y - y0) * (x1 - x0)) / (y1 - y0)) crossings++
    }
    return crossings % 2 === 1
  })
}

for (const [name, files] of Object.entries(MARKED)) {
  test(`reads ${name}`, async () => {
    const reporter = recordingReporter()
    const {classes, images} = await loadSource(folderWith({'a.jpg': JPEG, ...files}), {reporter})
    assert.equal([classes, images[0].boxes.length, reporter.said], [['ripe'], 1, []])
    const {outline, ...box} = images[0].boxes[0]
    assert.equal(box, {
      class: 'ripe',
      xyxy: [40, 40, 60, 60],
      ...(name.includes('point') && {points: {tip: TIP}}),
      ...(name.includes('attributes') && {attributes: {variety: 'Polka'}}),
    })
    assert.is(Boolean(outline), name.includes('outline'))
    const pixels = Array.from({length: outline ? 200 * 100 : 0}, (_, at) => [
      (at % 200) + 0.5,
      Math.floor(at / 200) + 0.5,
    ])
    // Tracing may cut a pixel off each of the six corners.
    assert.ok(pixels.filter(([x, y]) => isInside(outline, x, y) !== isInFruit(x, y)).length <= 12)
  })
}

test('the rectangles of one group stay a fruit each, and keep their own outline and point', async () => {
  const shape = (shape_type, points, label = 'ripe') => ({label, shape_type, points, group_id: 1})
  const triangle = [
    [110, 20],
    [120, 20],
    [115, 30],
  ]
  const shapes = [
    shape('rectangle', [
      [10, 10],
      [40, 40],
    ]),
    shape('polygon', triangle),
    shape('rectangle', [
      [100, 10],
      [130, 40],
    ]),
    shape('circle', [
      [70, 70],
      [80, 70],
    ]),
    shape('point', [[25, 35]], 'tip'),
  ]
  const reporter = recordingReporter()
  const {images} = await loadSource(folderWith({'a.jpg': JPEG, 'a.json': {shapes}}), {reporter})
  assert.equal(images[0].boxes, [
    {class: 'ripe', xyxy: [10, 10, 40, 40], points: {tip: [25, 35]}},
    {class: 'ripe', xyxy: [100, 10, 130, 40], outline: [triangle.flat()]},
    {class: 'ripe', xyxy: [60, 60, 80, 80]},
  ])
  assert.equal(reporter.said, [])
})

const WIDTH = 200
const HEIGHT = 100
const root = folderWith({'a.jpg': JPEG})
const manifestOf = (boxes, folder = root) =>
  createManifest({
    root: folder,
    classes: ['ripe', 'unripe'],
    images: [{path: 'a.jpg', width: WIDTH, height: HEIGHT, boxes}],
  })
const newFolder = () => join(scratchFolder(), 'out')

/** Two triangles that span the box, and a point that may lie outside it. */
const fruit = fc
  .record({
    left: fc.integer({min: 0, max: 150}),
    top: fc.integer({min: 4, max: 50}),
    width: fc.integer({min: 16, max: 49}),
    height: fc.integer({min: 16, max: 49}),
    name: fc.constantFrom('ripe', 'unripe'),
    has: fc.subarray(['outline', 'points', 'attributes']),
  })
  .map(({left, top, width, height, name, has}) => {
    const [right, bottom] = [left + width, top + height]
    const all = {
      outline: [
        [left, top, left + 9, top, left, top + 7],
        [right, bottom, right - 7, bottom, right, bottom - 6],
      ],
      points: {tip: [left + 1.5, top + 2.5], cut: [left + 5.5, top - 3.5]},
      attributes: {occluded: true, note: '<"a" & b>', trusses: 3},
    }
    return {class: name, xyxy: [left, top, right, bottom], ...Object.fromEntries(has.map((key) => [key, all[key]]))}
  })
const fruits = fc.uniqueArray(fruit, {minLength: 1, maxLength: 4, selector: ({xyxy}) => xyxy.join()})

const HELD = {
  coco: ['outline', 'points', 'attributes'],
  cvat: ['outline', 'points', 'attributes'],
  'label-studio': ['outline', 'points'],
  voc: ['attributes'],
  yolo: ['outline', 'points'],
}

for (const [format, fields] of Object.entries(HELD)) {
  test(`${format} gives back what it can hold, and warns of the rest`, async () => {
    const property = fc.asyncProperty(fruits, async (boxes) => {
      const has = (field) => boxes.some((box) => box[field])
      const held = format === 'yolo' && has('outline') ? ['outline'] : fields
      const lost = HELD.coco.filter((field) => !held.includes(field))
      const reporter = recordingReporter()
      const copy = await exportDataset(manifestOf(boxes), format, {out: newFolder(), reporter})
      const [{boxes: again}] = (await loadLabels(copy.root)).images
      const inOrder = ({outline, ...box}) => ({...box, outline: outline?.map(String).sort()})
      const kept = boxes.map((box) => Object.fromEntries(Object.entries(box).filter(([key]) => !lost.includes(key))))
      assert.equal(again.map(inOrder), kept.map(inOrder))
      for (const field of HELD.coco)
        assert.is(reporter.said.join().includes(`\`${field}\``), lost.includes(field) && has(field), field)
    })
    await fc.assert(property, {seed: 1, numRuns: 12})
  })
}

/** A black photo with a white pixel under the fruit's tip and a grey one at the middle of its first triangle. */
function dotted({points, outline: [[x, y]]}) {
  const data = Buffer.alloc(WIDTH * HEIGHT)
  data[Math.floor(points.tip[1]) * WIDTH + Math.floor(points.tip[0])] = 255
  data[(y + 1) * WIDTH + x + 4] = 128
  return sharp(data, {raw: {width: WIDTH, height: HEIGHT, channels: 1}})
}

async function assertOnDots(photo, {xyxy, points, outline}) {
  const {data, info} = await photo.extractChannel(0).raw().toBuffer({resolveWithObject: true})
  const placeOf = (value) => [
    (data.indexOf(value) % info.width) + 0.5,
    Math.floor(data.indexOf(value) / info.width) + 0.5,
  ]
  assertClose(points.tip, placeOf(255), 0.01)
  assert.ok(isInside(outline.slice(0, 1), ...placeOf(128)))
  const [xs, ys] = [0, 1].map((axis) => outline.flat().filter((_, at) => at % 2 === axis))
  assert.equal(xyxy, [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)])
}

const whole = fruit.filter(({outline, points}) => outline !== undefined && points !== undefined)

test('augment moves them as it moves the pixels', async () => {
  const operations = [{kind: 'mirror'}, ...[90, 180, 270].map((amount) => ({kind: 'rotate', amount}))]
  const property = fc.asyncProperty(whole, async (box) => {
    for (const operation of operations)
      await assertOnDots(
        movePixels(dotted(box), operation),
        moveLabels(manifestOf([box]).images[0], operation).boxes[0],
      )
  })
  await fc.assert(property, {seed: 1, numRuns: 8})
})

test('in a mirrored copy, the left point is still on the left', () => {
  const boxes = [
    {class: 'ripe', xyxy: [10, 10, 30, 30], points: {'left shoulder': [12, 15], 'right shoulder': [27, 16]}},
  ]
  const [{points}] = moveLabels({width: 100, height: 50, boxes}, {kind: 'mirror'}).boxes
  assert.equal(points, {'left shoulder': [73, 16], 'right shoulder': [88, 15]})
})

test('labels made without the EXIF rotation are turned as the photo is', async () => {
  const property = fc.asyncProperty(whole, async (box) => {
    const copy = await exportDataset(manifestOf([box]), 'cvat', {out: newFolder()})
    for (const orientation of [5, 6, 7, 8]) {
      const bytes = await dotted(box).withMetadata({orientation}).png().toBuffer()
      const [{boxes}] = (await loadLabels(folderWith({'images/a.jpg': bytes}, copy.root))).images
      await assertOnDots(sharp(bytes).autoOrient(), boxes[0])
    }
  })
  await fc.assert(property, {seed: 1, numRuns: 3})
})

const RENDERED = {
  class: 'ripe',
  xyxy: [10.125, 10, 30, 30],
  id: 4,
  ripeness: 0.8,
  outline: [[10.125, 10, 30, 12, 20, 30]],
  points: {cut: [20, -4]},
  visible: 0.5,
  xyz: [0, 0.1, 0.5],
  diameterMm: 31,
}

test('a merge keeps every field, and gives a box what only the other source has', async () => {
  const other = folderWith({'a.jpg': await plainPhoto(WIDTH, HEIGHT, 'red').jpeg().toBuffer()})
  const plain = {class: 'ripe', xyxy: [10, 10, 30, 31]}
  const sources = [manifestOf([plain]), manifestOf([RENDERED], other), manifestOf([RENDERED])]
  const {manifest} = await buildDataset(sources.map(asInput))
  assert.equal(
    manifest.images.map(({boxes}) => boxes),
    [[{...RENDERED, ...plain}], [RENDERED]],
  )
})

test('drop gives plain YOLO rows', async () => {
  const out = newFolder()
  await buildDataset([asInput(manifestOf([{...RENDERED, xyxy: [40, 40, 60, 60]}]))], {
    to: 'yolo',
    out,
    drop: ['outlines', 'points'],
  })
  assert.is(readFileSync(join(out, 'labels/unsplit/a.txt'), 'utf8'), '0 0.25 0.5 0.1 0.2\n')
})

test.run()
