import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import sharp from 'sharp'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {seededRandom} from '#core/base/random.js'
import {silent} from '#core/base/reporter.js'
import {forEachCandidate} from '#core/media/duplicates/candidates.js'
import {findNearDuplicates} from '#core/media/duplicates/find.js'
import {drawPhoto} from '../../../../fixtures/field.js'
import {scratchFolder} from '../../../support/scratch.js'

/** Saves sharp pipelines under the given names, and returns the sets of names that are found. */
async function setsAmong(photos, options) {
  const root = scratchFolder()
  const names = Object.keys(photos)
  for (const name of names) {
    writeFileSync(
      join(root, name),
      typeof photos[name] === 'string' ? photos[name] : await photos[name].jpeg().toBuffer(),
    )
  }
  const sets = await findNearDuplicates({root, images: names.map((path) => ({path}))}, options)
  return sets.map((set) => set.map((index) => names[index]))
}

const bed = async (seed) => sharp(await drawPhoto(seed).photo.png().toBuffer())
const plain = (background) => sharp({create: {width: 120, height: 90, channels: 3, background}})

const CHANGES = {
  're-saved': (photo) => photo,
  resized: (photo) => photo.resize(100),
  stretched: (photo) => photo.resize(200, 200, {fit: 'fill'}),
  brightened: (photo) => photo.linear(1.5, 20),
  grey: (photo) => photo.greyscale(),
  mirrored: (photo) => photo.flop(),
  'upside down': (photo) => photo.flip(),
  'turned by 90': (photo) => photo.rotate(90),
  'turned by 180': (photo) => photo.rotate(180),
  'turned by 270 and mirrored': (photo) => photo.rotate(270).flop(),
  'turned by 20': (photo) => photo.rotate(20, {background: 'white'}),
  padded: (photo) => photo.resize(256, 256, {fit: 'contain', background: '#727272'}),
  cropped: (photo) => photo.extract({left: 10, top: 8, width: 240, height: 180}),
}

test('each kind of copy is paired with its original, and with nothing else', async () => {
  const photos = {}
  const expected = []
  for (const [index, [name, change]] of Object.entries(CHANGES).entries()) {
    photos[`${index}.jpg`] = await bed(index)
    photos[`${name}.jpg`] = change(await bed(index))
    expected.push([`${index}.jpg`, `${name}.jpg`])
  }
  assert.equal(await setsAmong(photos), expected)
})

test('the frames of a panning video are one set, though its ends share nothing', async () => {
  const row = await drawPhoto('row', {width: 480, height: 360, berries: 12}).photo.png().toBuffer()
  const frames = Array.from({length: 12}, (_, frame) => [
    `frame${frame}.jpg`,
    sharp(row).extract({left: 20 * frame, top: 60, width: 220, height: 220}),
  ])
  const sets = await setsAmong({...Object.fromEntries(frames), 'other.jpg': await bed('other')})
  assert.equal(sets, [frames.map(([name]) => name)])
})

test('photos that share only a plain background or margins are different', async () => {
  const photos = {}
  for (let index = 0; index < 8; index++) {
    const mask = Buffer.from('<svg width="60" height="70"><ellipse cx="30" cy="35" rx="30" ry="35"/></svg>')
    const fruit = (await bed(`fruit${index}`)).resize(60, 70).composite([{input: mask, blend: 'dest-in'}])
    photos[`table${index}.jpg`] = plain('white').composite([
      {input: await fruit.png().toBuffer(), left: 18 + 3 * index, top: 4 + 2 * index},
    ])
    photos[`padded${index}.jpg`] = (await bed(`padded${index}`)).extend({top: 60, bottom: 60, left: 50, right: 50})
  }
  assert.equal(await setsAmong({...photos, 'blank.jpg': plain('green')}), [])
})

test("Roboflow's copies are known by name, whatever they look like", async () => {
  const names = ['a_jpg', 'b_jpg', 'a_jpg'].map((stem, index) => `${stem}.rf.${String(index).repeat(32)}.jpg`)
  const photos = {[names[0]]: await bed(0), [names[1]]: await bed(1), [names[2]]: await bed(2)}
  assert.equal(await setsAmong(photos), [[names[0], names[2]]])
})

test('a corrupt photo is named, and costs only itself', async () => {
  const warnings = []
  const reporter = {...silent, warn: (message) => warnings.push(message)}
  const sets = await setsAmong({'a.jpg': await bed(0), 'b.jpg': 'no photo', 'c.jpg': await bed(0)}, {reporter})
  assert.equal(sets, [['a.jpg', 'c.jpg']])
  assert.match(warnings.join(), /b\.jpg/)
})

test('among thousands of hashes, near pairs are found without visiting all pairs', () => {
  const random = seededRandom('hashes')
  const originals = Array.from({length: 2000}, () => Uint8Array.from({length: 64}, () => random.index(2)))
  const copies = originals.map((signs) => {
    const copy = signs.slice()
    for (let flip = 0; flip < 5; flip++) copy[random.index(64)] ^= 1
    return copy
  })
  const found = new Set()
  let visits = 0
  forEachCandidate(
    [...originals, ...copies].map((signs) => ({signs})),
    ({a, b}) => {
      visits++
      if (Math.abs(a - b) === 2000) found.add(Math.min(a, b))
    },
  )
  assert.is(found.size, 2000)
  assert.ok(visits < 4000 * 200, `${visits} visits`)
})

test.run()
