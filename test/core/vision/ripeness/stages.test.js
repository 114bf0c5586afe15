import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import sharp from 'sharp'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {silent} from '#core/base/reporter.js'
import {readPixels} from '#core/media/image/photo.js'
import {fruitClasses, ripeClasses, stageOf} from '#core/vision/ripeness/classes.js'
import {gradeBoxes, gradeManifest, STAGES} from '#core/vision/ripeness/stages.js'
import {drawDataset} from '../../../../fixtures/field.js'
import {assertClose, assertRejects} from '../../../support/assert.js'
import {documentFrom} from '../../../support/cli.js'
import {colourPhoto, RIPE, savePicker, UNRIPE} from '../../../support/graphs.js'
import {scratchFolder} from '../../../support/scratch.js'

const [RED, CREAM, LEAF] = ['#c81e28', '#e6e1aa', '#3c7832']
const FRUIT = {class: 'fruit', xyxy: [60, 60, 140, 140]}
const disc = (fill, x = 100, y = 100, radius = 40) => `<circle cx="${x}" cy="${y}" r="${radius}" fill="${fill}"/>`

/** A disc that is red below a line at `cut` radii from its centre, turned by `angle`. */
function ripening(cut, {angle = 0, pale = CREAM} = {}) {
  const edge = (1 + cut) / 2
  return `<linearGradient id="skin" x2="0" y2="1">
      <stop offset="${edge}" stop-color="${pale}"/><stop offset="${edge}" stop-color="${RED}"/></linearGradient>
    <g transform="rotate(${angle} 100 100)">${disc('url(#skin)')}</g>`
}

/** The area of a circular segment, as a share of the disc. */
const shareBelow = (cut) => (Math.acos(cut) - cut * Math.sqrt(1 - cut * cut)) / Math.PI

function calyx(fill, y) {
  const points = Array.from({length: 14}, (_, at) => {
    const [radius, angle] = [at % 2 ? 14 : 32, (at * Math.PI) / 7]
    return [100 + radius * Math.cos(angle), y + radius * Math.sin(angle)]
  })
  return `<polygon points="${points.join(' ')}" fill="${fill}"/>`
}

async function draw(shapes, {ground = LEAF, gains = [1, 1, 1]} = {}) {
  const svg = `<svg width="200" height="200"><rect width="200" height="200" fill="${ground}"/>${shapes}</svg>`
  return readPixels(await sharp(Buffer.from(svg)).removeAlpha().linear(gains, [0, 0, 0]).png().toBuffer())
}

const grade = async (shapes, options, others = []) => gradeBoxes(await draw(shapes, options), [FRUIT, ...others])[0]

test('the stages change at 1/6 and above 3/4', () => {
  assert.equal([0.166, 1 / 6, 0.75, 0.751].map(stageOf), ['immature', 'nearly-mature', 'nearly-mature', 'mature'])
})

test('ripeness is the red share of the area, whichever way the fruit hangs', async () => {
  for (const cut of [-1, -0.7, -0.3, 0, 0.3, 0.7, 1]) {
    for (const angle of [0, 50, 180]) {
      for (const pale of [CREAM, '#f0f0e6', '#c8dc8c']) {
        const {ripeness} = await grade(ripening(cut, {angle, pale}))
        assertClose(ripeness, shareBelow(cut), 0.1, `cut ${cut}, angle ${angle}, ${pale}`)
      }
    }
  }
})

const SEEDS = Array.from({length: 49}, (_, at) => [73 + 9 * (at % 7), 73 + 9 * Math.floor(at / 7)])
const seeds = (fill) => SEEDS.map(([x, y]) => disc(fill, x, y, 1.3)).join('')
const SCENES = {
  'a green calyx': [disc(RED) + calyx('#78b450', 75), 'mature'],
  'a pale calyx that faces the camera': [disc(RED) + calyx(CREAM, 100), 'mature'],
  'a leaf over half of a red fruit': [disc(RED) + disc('#508c46', 150, 100, 52), 'mature'],
  'a stalk in front': [`${disc(RED)}<path d="M70 0L130 200" stroke="#c8d278" stroke-width="14"/>`, 'mature'],
  glare: [disc(RED) + disc('#fff', 92, 92, 20), 'mature'],
  'yellow seeds': [disc(RED) + seeds('#e6c850'), 'mature'],
  'red seeds': [disc(CREAM) + seeds(RED), 'immature'],
  'a green fruit': [disc('#8cbe5a'), 'immature'],
  'a red fruit behind, without a box': [disc(RED, 145, 130) + disc(RED, 55, 130) + disc(CREAM), 'immature'],
  'a pink blush': [disc('#eba596'), 'nearly-mature'],
  'an orange blush': [disc('#f09b5a'), 'nearly-mature'],
  'half red, with a calyx': [ripening(0.1) + calyx('#2f7d32', 55), 'nearly-mature'],
}
const SETTINGS = {
  leaves: {},
  'red soil': {ground: '#8c5032'},
  shade: {gains: [0.35, 0.35, 0.35]},
  'warm light': {ground: '#999', gains: [1.1, 1, 0.8]},
  'cool light': {ground: '#999', gains: [0.9, 1, 1.15]},
}
for (const [name, [shapes, stage]] of Object.entries(SCENES)) {
  test(`${name}: ${stage}`, async () => {
    for (const [setting, options] of Object.entries(SETTINGS)) {
      const box = await grade(shapes, options)
      assert.is(box.class, stage, `${box.ripeness} in ${setting}`)
    }
  })
}

test('a neighbour in front keeps its own red, and a second box on the same fruit takes none', async () => {
  const hidden = await grade(disc(CREAM) + disc(RED, 125, 100, 22), {}, [{class: 'fruit', xyxy: [103, 78, 147, 122]}])
  assert.ok(hidden.ripeness < 0.05, `${hidden.ripeness}`)
  assert.equal(await grade(ripening(0), {}, [{class: 'fruit', xyxy: [60, 70, 140, 150]}]), await grade(ripening(0)))
})

test('boxes that are tiny, empty or partly off the photo get a ripeness', async () => {
  const pixels = await draw(disc(RED, 0, 0))
  const places = [
    [-40, -40, 40, 40],
    [5, 5, 6, 6],
    [5, 5, 5, 5],
    [300, 300, 340, 340],
  ]
  const graded = gradeBoxes(
    pixels,
    places.map((xyxy) => ({class: 'fruit', xyxy})),
  )
  assertClose(
    graded.map((box) => box.ripeness),
    [1, 1, 1, 0],
    0.05,
  )
})

test('fruit is known by its name', () => {
  const cases = [
    [
      ['ripe', 'unripe', 'peduncle'],
      ['ripe', 'unripe'],
    ],
    [['Strawberry', 'strawberryFlower', 'rotten_berry', 'person'], ['Strawberry']],
    [
      ['Green', 'Early-Turning', 'Red', 'leaves'],
      ['Green', 'Early-Turning', 'Red'],
    ],
    [['fresa', 'stem'], ['fresa']],
    [[...'abcdefghij'], []],
    [['strawberry', 'Blueberries', 'green_apple'], ['strawberry']],
    [['orange', 'crate'], []],
    [
      ['green', 'orange', 'red'],
      ['green', 'red'],
    ],
  ]
  for (const [classes, fruit] of cases) assert.equal(fruitClasses(classes), fruit)
  assert.equal(ripeClasses(['ripe_apple', 'half ripe', 'red leaf']), ['ripe_apple'])
})

const dataset = () => drawDataset(scratchFolder(), 4, {width: 800, height: 600, berries: 4})

test('a manifest gets three stages, and keeps its stalks and all else about its boxes', async () => {
  const manifest = await dataset()
  const stalk = {class: 'peduncle', xyxy: [1, 1, 30, 60]}
  manifest.classes = [...manifest.classes, 'peduncle']
  Object.assign(manifest.images[0].boxes[0], {ignore: true, id: 7})
  manifest.images[0].boxes.push(stalk)
  const notes = []
  const graded = await gradeManifest(manifest, {reporter: {...silent, note: (note) => notes.push(note)}})

  assert.equal(graded.classes, [...STAGES, 'peduncle'])
  assert.match(notes[0], 'not peduncle')
  const names = {ripe: 'mature', unripe: 'immature', peduncle: 'peduncle'}
  assert.equal(
    graded.images.flatMap(({boxes}) => boxes.map(({ripeness, ...box}) => box)),
    manifest.images.flatMap(({boxes}) => boxes.map((box) => ({...box, class: names[box.class]}))),
  )
  assert.equal(graded.images[0].boxes.at(-1), stalk)
  assert.equal(await gradeManifest(graded), graded)
})

test('a photo that was labelled for ripe fruit alone is labelled for mature fruit alone', async () => {
  const manifest = await dataset()
  manifest.images[0].labelled = ['ripe']
  manifest.images[1].labelled = ['ripe', 'unripe']
  const {images} = await gradeManifest(manifest)
  assert.equal(
    images.map(({labelled}) => labelled),
    [['mature'], [...STAGES], undefined, undefined],
  )
})

test('a broken photo stops labels unless it is skipped, and costs predictions that photo only', async () => {
  const manifest = await dataset()
  writeFileSync(join(manifest.root, manifest.images[1].path), 'not a photo')
  await assertRejects(gradeManifest(manifest), /bed0001\.jpg.*--skip-invalid/s)
  assert.is((await gradeManifest(manifest, {skipInvalid: true})).images.length, 3)
  for (const box of manifest.images.flatMap(({boxes}) => boxes)) box.score = 0.9
  const {images} = await gradeManifest(manifest)
  assert.equal(
    images.map(({boxes}) => boxes?.length),
    [4, undefined, 4, 4],
  )
  assert.match(images[1].error, 'bed0001.jpg')
})

test('classes without any fruit are refused', async () => {
  await assertRejects(gradeManifest({root: '.', classes: ['flower'], images: []}), /no fruit to grade among flower/)
})

test('a crop that does not ripen to red is refused: by its name, or because its ripe fruit is not red', async () => {
  const root = scratchFolder()
  const blue = await draw(disc('#3a4a8c'))
  await sharp(blue.data, {raw: {...blue, channels: 3}}).toFile(join(root, 'a.png'))
  const labelled = (name) => {
    const images = Array(3).fill({path: 'a.png', width: 200, height: 200, boxes: [{...FRUIT, class: name}]})
    return gradeManifest({root, classes: [name], images})
  }
  await assertRejects(labelled('blueberry'), /does not tell how ripe blueberry is/)
  await assertRejects(labelled('Ripe'), /3 of 3 ripe fruit show next to no red/)
  for (const name of ['unripe', 'not_ripe']) assert.is((await labelled(name)).images[0].boxes[0].class, 'immature')
})

test('pixels with alpha are refused', () => {
  assert.throws(
    () => gradeBoxes({data: new Uint8Array(4 * 200 * 200), width: 200, height: 200}, [FRUIT]),
    /without alpha/,
  )
})

test("a drawn box gets the mean of the network's ripeness and its red share, or the latter where the network sees no fruit", async () => {
  const root = scratchFolder()
  await colourPhoto().toFile(join(root, 'a.png'))
  const boxes = [RIPE, UNRIPE, [200, 10, 230, 40]].map((xyxy) => ({class: 'fruit', xyxy}))
  const manifest = {root, classes: ['fruit'], images: [{path: 'a.png', width: 256, height: 144, boxes}]}
  const {images} = await gradeManifest(manifest, {model: await savePicker()})
  // The means are 0.75 and 0.063. On people's scale, the first is lower and the second higher.
  assert.equal(
    images[0].boxes.map(({ripeness}) => ripeness),
    [0.694, 0.106, 0],
  )
})

test('dataset --stages turns two classes into three', async () => {
  const {root, images} = await dataset()
  const graded = documentFrom(['dataset', root, '--stages'])
  assert.equal(graded.classes, [...STAGES])
  assert.equal(
    graded.images.flatMap(({boxes}) => boxes.map((box) => [box.class, Math.round(box.ripeness)])),
    images.flatMap(({boxes}) => boxes.map((box) => (box.class === 'ripe' ? ['mature', 1] : ['immature', 0]))),
  )
})

test.run()
