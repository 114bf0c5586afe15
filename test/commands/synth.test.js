import {readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import sharp from 'sharp'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {assertRefused, documentFrom, strawberry} from '../support/cli.js'
import {scratchFolder} from '../support/scratch.js'

const synth = (cwd, ...flags) => documentFrom(['synth', '--size', 160, '--threads', 1, ...flags], {cwd})

test('a seed gives the same scenes however many are made, with depth that agrees with the labels', async () => {
  const cwd = scratchFolder()
  const [few, more] = [2, 4].map((count) => synth(cwd, '--count', count, '--depth', '--out', count))
  assert.equal(more.images.slice(0, 2), few.images)
  assert.equal(...[few, more].map(({root, images}) => readFileSync(join(root, images[1].path))))
  assert.equal(documentFrom(['dataset', 4], {cwd}).images, more.images)

  const clear = more.images.flatMap(({path, boxes}) =>
    boxes.flatMap((box) => (box.visible > 0.95 ? {path, ...box} : [])),
  )
  assert.ok(clear.length > 0)
  for (const {path, xyxy, xyz} of clear) {
    const file = join(more.root, path.replace('images', 'depth').replace('.jpg', '.png'))
    const data = await sharp(file).toColourspace('grey16').raw({depth: 'ushort'}).toBuffer()
    const millimetres = data.readUInt16LE(2 * (160 * ((xyxy[1] + xyxy[3]) >> 1) + ((xyxy[0] + xyxy[2]) >> 1)))
    assert.ok(Math.abs(millimetres - 1000 * xyz[2]) < 35)
  }
  assertRefused(strawberry(['synth', '--out', 4], {cwd}), 1, 'already holds files')
})

test("a background's own boxes move with it, and held-out photos are not used", async () => {
  const cwd = scratchFolder()
  const square = {input: {create: {width: 40, height: 40, channels: 3, background: '#00f'}}, left: 140, top: 100}
  const photo = sharp({create: {width: 320, height: 240, channels: 3, background: '#888'}}).composite([square])
  const images = []
  for (const [split, name] of [
    ['train', 'tag'],
    ['test', 'secret'],
  ]) {
    await photo.toFile(join(cwd, `${split}.png`))
    images.push({
      path: `${split}.png`,
      width: 320,
      height: 240,
      split,
      boxes: [{class: name, xyxy: [140, 100, 180, 140]}],
    })
  }
  const manifest = {format: 'strawberry.manifest', version: 1, root: '.', classes: ['tag', 'secret'], images}
  writeFileSync(join(cwd, 'farm.json'), JSON.stringify(manifest))

  const scenes = synth(cwd, '--count', 10, '--backgrounds', 'farm.json')
  const boxes = scenes.images.flatMap(({path, boxes}) => boxes.map((box) => ({path, ...box})))
  assert.not.ok(boxes.some((box) => box.class === 'secret'))
  const tags = boxes.filter((box) => box.class === 'tag' && !box.ignore)
  assert.ok(tags.length > 0)
  for (const {path, xyxy} of tags) {
    const [left, top, right, bottom] = xyxy.map(Math.round)
    const crop = await sharp(join(scenes.root, path))
      .extract({left, top, width: right - left, height: bottom - top})
      .toBuffer()
    const [red, , blue] = (await sharp(crop).stats()).channels
    assert.ok(blue.mean > 1.5 * red.mean)
  }
})

test.run()
