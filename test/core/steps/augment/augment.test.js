import {mkdirSync, readdirSync, readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import sharp from 'sharp'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {createManifest, photoPath} from '#core/base/documents/manifest.js'
import {augmentManifest} from '#core/steps/augment/augment.js'
import {assertClose, assertRejects} from '../../../support/assert.js'
import {scratchFolder} from '../../../support/scratch.js'

const BOX = {class: 'ripe', xyxy: [8, 16, 32, 24], ignore: true}

/** A light rectangle on a dark 64×48 photo that is stored on its side, as phones do. */
async function sourceOf(splits) {
  const root = scratchFolder()
  const svg =
    '<svg width="64" height="48"><rect width="64" height="48" fill="#323232"/><path d="M8 16H32V24H8Z" fill="#c8c8c8"/></svg>'
  const stored = await sharp(Buffer.from(svg))
    .rotate(270)
    .withMetadata({orientation: 6})
    .jpeg({quality: 100})
    .toBuffer()
  const images = splits.map((split, index) => {
    mkdirSync(join(root, `day${index}`))
    writeFileSync(join(root, `day${index}`, 'IMG_1.JPG'), stored)
    return {path: `day${index}/IMG_1.JPG`, width: 64, height: 48, split, labelled: ['ripe'], boxes: [BOX]}
  })
  return createManifest({root, classes: ['ripe', 'unripe'], images})
}

const greyOf = (manifest, image) =>
  sharp(photoPath(manifest, image), {autoOrient: true}).extractChannel(0).raw().toBuffer({resolveWithObject: true})

function boxOfLightPixels({data, info: {width}}) {
  const middle = (Math.min(...data) + Math.max(...data)) / 2
  const light = [...data.keys()].filter((index) => data[index] > middle)
  const [xs, ys] = [light.map((index) => index % width), light.map((index) => Math.floor(index / width))]
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs) + 1, Math.max(...ys) + 1]
}

test('rtf gives six times the training photos, and each box lies on its object', async () => {
  const source = await sourceOf(['train', 'val', 'test', 'train'])
  const result = await augmentManifest(source, {out: scratchFolder()})
  assert.equal(result.images.slice(0, 4), source.images)
  const copies = result.images.slice(4)
  assert.is(new Set(copies.map(({path}) => path)).size, 10)
  for (const [index, copy] of copies.entries()) {
    const grey = await greyOf(result, copy)
    assert.equal(copy, {
      ...source.images[0],
      path: copy.path,
      original: `day${index < 5 ? 0 : 3}/IMG_1.JPG`,
      width: grey.info.width,
      height: grey.info.height,
      boxes: [{...BOX, xyxy: boxOfLightPixels(grey)}],
    })
  }
  const corners = copies.slice(0, 5).map(({boxes}) => boxes[0].xyxy.slice(0, 2))
  assert.equal(corners, [
    [32, 16],
    [24, 8],
    [32, 24],
    [16, 32],
    [8, 16],
  ])
})

test('straw gives seven times the photos, and its noise survives saving', async () => {
  const result = await augmentManifest(await sourceOf(['train']), {recipe: 'straw', out: scratchFolder()})
  assert.is(result.images.length, 7)
  const greys = await Promise.all(result.images.map((image) => greyOf(result, image)))
  assertClose(
    greys.slice(0, 5).map(({data}) => data[0]),
    [50, 70, 90, 30, 10],
    1,
  )
  assertClose(greys[5].data.filter((value) => value === 0 || value === 255).length / (64 * 48), 0.05, 0.012)
})

test('the files depend on the seed, and not on the threads', async () => {
  const source = await sourceOf(['train', 'train'])
  const filesWith = async (options) => {
    const result = await augmentManifest(source, {
      operations: [{kind: 'gaussian', amount: 0.02}],
      out: scratchFolder(),
      ...options,
    })
    return result.images.slice(2).map((image) => readFileSync(photoPath(result, image), 'hex'))
  }
  const files = await filesWith({threads: 1})
  assert.is.not(files[0], files[1])
  assert.equal(await filesWith({threads: 2}), files)
  assert.not.equal(await filesWith({threads: 1, seed: 1}), files)
})

test('a second run clears out the copies that it does not list, and copies no copy', async () => {
  const [source, out] = [await sourceOf(['train']), scratchFolder()]
  const operationsIn = () => readdirSync(out).flatMap((name) => /\.(\w+)\.jpg$/.exec(name)?.[1] ?? [])
  const mirrored = await augmentManifest(source, {operations: [{kind: 'mirror'}], out})
  const both = await augmentManifest(mirrored, {operations: [{kind: 'mirror'}, {kind: 'colour'}], out})
  assert.is(both.images.length, 3)
  assert.equal(operationsIn().sort(), ['colour', 'mirror'])
  await augmentManifest(source, {operations: [{kind: 'rotate', amount: 90}], out})
  assert.equal(operationsIn(), ['rotate90'])
})

test("a folder of the user's own needs force", async () => {
  const source = await sourceOf(['train'])
  const options = {operations: [{kind: 'mirror'}], out: join(source.root, 'day0')}
  await assertRejects(augmentManifest(source, options), /--force/)
  await augmentManifest(source, {...options, force: true})
  assert.equal(
    readdirSync(options.out)
      .filter((name) => !name.includes('mirror'))
      .sort(),
    ['IMG_1.JPG', 'manifest.json'],
  )
})

test('a corrupt photo is named, and a source without training photos is refused', async () => {
  const source = await sourceOf(['train', 'train', 'train'])
  writeFileSync(photoPath(source, source.images[1]), 'no photo')
  await assertRejects(augmentManifest(source, {out: scratchFolder()}), /day1.IMG_1\.JPG/)
  await assertRejects(augmentManifest(await sourceOf(['val']), {out: scratchFolder()}), /no training photos/)
})

test.run()
