import {mkdirSync} from 'node:fs'
import {dirname, join} from 'node:path'
import sharp from 'sharp'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {detectPhotos} from '#core/steps/detect/detect.js'
import {assertClose, assertRejects} from '../support/assert.js'
import {assertRefused, documentFrom, strawberry} from '../support/cli.js'
import {colourPhoto, savePicker} from '../support/graphs.js'
import {listener} from '../support/scoring.js'
import {scratchFolder} from '../support/scratch.js'

const model = await savePicker()
const intrinsics = {fx: 600, fy: 600, cx: 127.5, cy: 71.5}
const FLAGS = ['--model', model, '--intrinsics', '600,600,127.5,71.5']

/** The left half is at `units`, and the right half, where the unripe fruit is, has no readings. */
const depthAt = (units) => new Uint16Array(256 * 144).map((_, at) => (at % 256 < 128 ? units : 0))

/** Photos by name, and depth frames by name and distance. */
async function farmOf(photos, frames) {
  const root = scratchFolder()
  const save = (name, picture) => {
    mkdirSync(dirname(join(root, name)), {recursive: true})
    return picture.toFile(join(root, name))
  }
  for (const name of photos) await save(name, colourPhoto())
  for (const [name, units] of Object.entries(frames)) {
    await save(name, sharp(depthAt(units), {raw: {width: 256, height: 144, channels: 1}}).toColourspace('grey16'))
  }
  return root
}

const metresAway = ({path, boxes}) => [path, boxes[0].xyz && Math.floor(10 * boxes[0].xyz[2]) / 10]

test('files and the raw pipe give the same places, and a fruit without depth has none', async () => {
  const cwd = await farmOf(['a.png'], {'depth/a.png': 500})
  const {images} = documentFrom(['detect', '.', '--depth', 'depth', '--points', ...FLAGS], {cwd})
  const [ripe, unripe] = images[0].boxes
  assert.equal([images.length, ripe.outline, unripe.xyz, unripe.diameterMm], [1, undefined, undefined, undefined])
  // 60 px wide at 0.52 m is 52 mm, or 59 with what is hidden, and its middle is about 19 mm behind the flat skin.
  assertClose([...ripe.xyz, ripe.diameterMm / 1000], [-0.05, -0.023, 0.519, 0.058], 0.004)
  assertClose(ripe.cutXyz, [-0.039, -0.069, 0.515], 0.004)

  const frame = Buffer.concat([await colourPhoto().raw().toBuffer(), new Uint8Array(depthAt(5000).buffer)])
  const raw = ['--raw', 'rgb24:256x144', '--raw-depth', '--depth-scale', 0.0001, '--classes', 'ripe', '--no-track']
  const piped = documentFrom(['detect', ...raw, '--confidence', 'ripe=0.8', ...FLAGS], {
    input: Buffer.concat([frame, frame]),
  })
  const {points, visible, cutXyz, ...plain} = ripe
  assert.equal([piped.classes, ...piped.images.map(({boxes}) => boxes)], [['ripe'], [plain], [plain]])
})

test('a depth frame goes to the photo of its name and subfolder, and never to two', async () => {
  const frames = {'depth/x/1.png': 300, 'depth/y/1.png': 600, 'depth/2.png': 400, 'depth/3.PNG': 700}
  const root = await farmOf(['x/1.jpg', 'x/2.jpg', 'x/3.jpg', 'y/1.jpg', 'y/2.jpg'], frames)
  const reporter = listener()
  const {images} = await detectPhotos([root], model, {depth: join(root, 'depth'), intrinsics, reporter})
  const expected = {'x/1.jpg': 0.3, 'x/2.jpg': undefined, 'x/3.jpg': 0.7, 'y/1.jpg': 0.6, 'y/2.jpg': undefined}
  assert.equal(images.map(metresAway), Object.entries(expected))
  assert.equal(reporter.said.length, 1)
  assert.match(reporter.said[0], 'no depth frame for 2 photos: x/2.jpg, y/2.jpg')
})

test('what cannot give right places is refused, or warned of', async () => {
  const depth = await farmOf(['colour_1.jpg', 'a.jpg'], {'depth_1.png': 500, 'a.png': 500})
  const detect = (name, options) => detectPhotos([join(depth, name)], model, options)
  await assertRejects(detect('colour_1.jpg', {depth, intrinsics}), /no depth frame for colour_1.jpg\n.*depth_1.png/)
  await assertRejects(detect('a.jpg', {depth}), /needs the colour camera's --intrinsics/)
  await assertRejects(detect('a.jpg', {intrinsics}), /go with --depth/)
  await assertRejects(detect('a.jpg', {depth, intrinsics, depthScale: 1}), /metres in one unit/)
  const reporter = listener()
  await detect('a.jpg', {depth, intrinsics: {...intrinsics, cx: 64}, reporter})
  assert.match(reporter.said.join(), 'for another size')
  assertRefused(strawberry(['detect', depth, '--confidence', 'ripe=0,5']), 2, /ripe=0.5,unripe=0.3, but received/)
})

test("stages come from the network's ripeness, and --classes picks before or after grading", async () => {
  const root = await farmOf(['a.png'], {})
  const stages = async (classes) => {
    const found = await detectPhotos([root], model, {stages: true, classes})
    return [found.classes.length, ...found.images[0].boxes.map((box) => `${box.class} ${box.ripeness}`)]
  }
  assert.equal(await stages(), [3, 'nearly-mature 0.694', 'immature 0.106'])
  assert.equal(await stages(['ripe']), [3, 'nearly-mature 0.694'])
  assert.equal(await stages(['immature']), [1, 'immature 0.106'])
})

test.run()
