import {readFileSync} from 'node:fs'
import {join, relative} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {writeAtomically} from '#core/base/files/write.js'
import {drawManifest} from '#core/media/image/draw.js'
import {overlaySvg} from '#core/media/image/overlay.js'
import {readPixels} from '#core/media/image/photo.js'
import {assertClose, assertRejects} from '../../../support/assert.js'
import {colourPhoto, RIPE, UNRIPE} from '../../../support/graphs.js'
import {scratchFolder} from '../../../support/scratch.js'

const jpeg = await colourPhoto().jpeg().toBuffer()

async function manifestOf(paths, classes = ['ripe', 'unripe']) {
  const root = join(scratchFolder(), 'farm')
  for (const path of paths) await writeAtomically(join(root, path), jpeg)
  const boxes = [
    {class: classes[0], xyxy: RIPE, score: 0.9},
    {class: classes[1], xyxy: UNRIPE},
  ]
  return {root, classes, images: paths.map((path) => ({path, width: 256, height: 144, boxes}))}
}

test("a box is outlined in its class's colour, whatever the class is called", async () => {
  const [path] = await drawManifest(await manifestOf(['a.jpg'], ['<script>&', '=1+1\u0001']), scratchFolder())
  const {data, width, height} = await readPixels(path)
  const at = (x, y) => data.subarray(3 * (y * width + x), 3 * (y * width + x + 1))
  assert.equal([width, height], [256, 144])
  assertClose(at(40, 40), [0x56, 0xb4, 0xe9], 40)
  assertClose(at(160, 90), [0xf0, 0xe4, 0x42], 40)
  assertClose(at(70, 40), [255, 0, 0], 10)
})

test('outlines and points are drawn where they lie', async () => {
  const manifest = await manifestOf(['a.jpg'])
  const shapes = {
    outline: [[110, 20, 150, 20, 150, 130, 110, 130]],
    points: {tip: [20, 120], calyx: [50, 120], cut: [80, 120]},
  }
  manifest.images[0].boxes = [{class: 'unripe', xyxy: [5, 16, 250, 140], ...shapes}]
  const {data, width} = await readPixels((await drawManifest(manifest, scratchFolder()))[0])
  const isYellow = ([x, y]) => data[3 * (y * width + x)] > 120 && data[3 * (y * width + x) + 1] > 120
  const places = [
    [110, 80],
    [50, 120],
    [83, 123],
    [130, 80],
    [80, 126],
  ]
  assert.equal(places.map(isYellow), [true, true, true, false, false])
})

test('labels stay inside the photo and off each other', () => {
  const boxes = [
    [0, 0, 30, 30],
    [10, 0, 40, 60],
    [180, 80, 200, 100],
  ].map((xyxy) => ({class: 'ripe', xyxy, score: 0.5}))
  const labels = [
    ...overlaySvg(boxes, ['ripe'], {width: 200, height: 100}).matchAll(
      /<rect x="(.*?)" y="(.*?)" width="(.*?)" height="(.*?)" [^>]*>(<text)?/g,
    ),
  ]
    .filter((match) => match[5])
    .map((match) => match.slice(1, 5).map(Number))
  assert.is(labels.length, 3)
  for (const [x, y, width, height] of labels) {
    assert.ok(x >= 0 && y >= 0 && x + width <= 200.01 && y + height <= 100.01)
    assert.is(labels.filter((other) => Math.abs(other[0] - x) < width && Math.abs(other[1] - y) < height).length, 1)
  }
})

test('each photo gets its own picture, inside the folder', async () => {
  const folder = scratchFolder()
  const names = async (paths) =>
    (await drawManifest(await manifestOf(paths), folder)).map((path) => relative(folder, path))
  assert.equal(await names(['images/a/1.jpg', 'images/b/1.jpg']), [join('a', '1.jpg'), join('b', '1.jpg')])
  assert.equal(await names(['1.jpg', '1.png', '1-2.jpg', '../up.jpg']), ['1.jpg', '1-2.jpg', '1-2-2.jpg', 'up.jpg'])
})

test('an earlier picture is replaced, another file by force, and a photo never', async () => {
  const [manifest, folder] = [await manifestOf(['a.jpg']), scratchFolder()]
  await writeAtomically(join(folder, 'a.jpg'), jpeg)
  await assertRejects(drawManifest(manifest, folder), /a\.jpg already exists/)
  await drawManifest(manifest, folder, {force: true})
  assert.equal(await drawManifest(manifest, folder), [join(folder, 'a.jpg')])
  await assertRejects(drawManifest(manifest, manifest.root, {force: true}), /is one of the photos/)
  assert.equal(readFileSync(join(manifest.root, 'a.jpg')), jpeg)
})

test.run()
