import {once} from 'node:events'
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import {request} from 'node:http'
import {join} from 'node:path'
import sharp from 'sharp'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {loadLabels} from '#core/steps/dataset/load.js'
import {doubtsOf} from '#core/steps/label/doubts.js'
import {guessesOf} from '#core/steps/label/guesses.js'
import {startLabelling} from '#core/steps/label/label.js'
import {mergeBoxes} from '#core/steps/label/merge.js'
import {trainingManifest} from '#core/steps/label/training.js'
import {verdictOf} from '#core/steps/label/verdict.js'
import {drawDataset} from '../../../../fixtures/field.js'
import {assertRejects} from '../../../support/assert.js'
import {predictedPhotos, savedIn, TINY_MODEL} from '../../../support/labelling.js'
import {scratchFolder} from '../../../support/scratch.js'

const box = (left, name = 'ripe', more = {}) => ({class: name, xyxy: [left, 10, left + 20, 30], ...more})

const opened = []
test.after.each(() => Promise.all(opened.splice(0).map((labelling) => labelling.close())))

async function open(source, out) {
  const labelling = await startLabelling(source, {out, model: TINY_MODEL, port: 0, threads: 1})
  opened.push(labelling)
  const post = (action, body = {}) => fetch(labelling.url + action, {method: 'POST', body: JSON.stringify(body)})
  const ask = async (...parts) => (await post(...parts)).json()
  const confirm = async (path, boxes) => {
    const {boxes: before} = await ask('photo', {path})
    return ask('edit', {path, before, boxes: boxes ?? before, reviewed: true})
  }
  const surveyed = async () => {
    while ((await ask('status')).unsurveyed > 0);
  }
  return {...labelling, post, ask, confirm, surveyed}
}

/** Drawn photos without labels. */
async function barePhotos(count) {
  const folder = scratchFolder()
  await drawDataset(join(folder, 'drawn'), count)
  renameSync(join(folder, 'drawn/images'), join(folder, 'photos'))
  return {folder, source: join(folder, 'photos'), out: join(folder, 'farm.json')}
}

test("two tabs' changes are both kept, the later wins on one fruit, and a change may arrive twice", () => {
  const before = [box(0), box(50), box(100)]
  const saved = [box(0), box(101), box(150)]
  const after = [box(50), box(102), box(200)]
  const merged = mergeBoxes(saved, before, after)
  assert.equal(merged, [box(150), box(102), box(200)])
  assert.equal(mergeBoxes(merged, before, after), merged)
})

test("guesses take the labels' spelling and each class's threshold, or the first class if the model knows none", () => {
  const prediction = {
    ...{width: 256, height: 192, classes: ['ripe', 'unripe'], thresholds: {threshold: 0.5, thresholds: {unripe: 0.2}}},
    boxes: [box(0, 'ripe', {score: 0.4}), box(50, 'unripe', {score: 0.4})],
  }
  const shown = (classes) => guessesOf(prediction, classes).map((guess) => [guess.box.class, guess.margin >= 0].join())
  assert.equal(shown(['Ripe', 'Unripe']), ['Ripe,false', 'Unripe,true'])
  assert.equal(shown(['ripe']), ['ripe,false'])
  assert.equal(shown(['apple', 'pear']), ['apple,false', 'apple,true'])
})

test('labels are questioned where they are doubled, or a sure guess has no label or another class', () => {
  const labels = [box(0), box(0), box(50), box(150, 'ripe', {ignore: true})]
  const guesses = [
    [box(0), 3],
    [box(50, 'unripe'), 1],
    [box(100), 2],
    [box(150), 3],
    [box(200), -1],
  ]
  const doubts = doubtsOf(
    labels,
    guesses.map(([box, margin]) => ({box, margin})),
  )
  assert.equal(
    doubts.map(({remove, add}) => [remove, add]),
    [
      [labels[1], undefined],
      [undefined, box(100)],
      [box(50), box(50, 'unripe')],
    ],
  )
})

test('the verdict gives the errors before and after, and calls no small change a gain', () => {
  const manifest = {classes: ['ripe'], images: [{split: 'val'}, {split: 'val'}, {split: 'train'}]}
  const outcomes = (found, missed, wrong) => [
    ...Array(found).fill({target: box(0), prediction: box(0)}),
    ...Array(missed).fill({target: box(0)}),
    ...Array(wrong).fill({prediction: box(0)}),
  ]
  const gain = verdictOf(manifest, [outcomes(40, 20, 5), outcomes(57, 3, 1)])
  assert.is(gain.headline, 'Better than before')
  assert.match(
    gain.sentences.join(' '),
    /On 2 photos .* 57 of 60 fruit \(40 before\) .* 1 false alarm \(5 before\).* 58\. .*good enough/,
  )
  const slight = verdictOf(manifest, [outcomes(8, 2, 0), outcomes(9, 1, 0)])
  assert.equal([slight.headline, /too few/.test(slight.sentences[1])], ['About as good as before', true])
  assert.is(verdictOf(manifest, [outcomes(57, 3, 1), outcomes(40, 20, 5)]).headline, 'More mistakes than before')
  const kept = verdictOf(manifest, [outcomes(2, 8, 0), outcomes(2, 8, 0)], true)
  assert.equal(
    [kept.headline, kept.sentences[1]],
    ['Training found nothing better', 'It still misses more than half of: ripe.'],
  )
})

test("only the page's own address gets an answer, and only with the source's photos", async () => {
  const {folder, source, out} = await barePhotos(1)
  copyFileSync(join(source, 'bed0000.jpg'), join(folder, 'private.jpg'))
  const {url, launchUrl, post} = await open(source, out)
  const {origin, port, hostname} = new URL(url)
  async function statusOf(address, headers, method = 'GET') {
    const [response] = await once(request(address, {method, headers}).end(), 'response')
    return response.resume().statusCode
  }
  const photo = (path) => `${url}photo.jpg?${new URLSearchParams({path})}`
  assert.is(hostname, '127.0.0.1')
  assert.is(await statusOf(photo('bed0000.jpg'), {origin}), 200)
  assert.is(await statusOf(url, {host: `localhost:${port}`}), 200)
  for (const address of [`${origin}/`, `${origin}/photo.jpg?path=bed0000.jpg`, `${url.slice(0, -2)}./`])
    assert.is(await statusOf(address), 403, address)
  for (const headers of [{host: `example.com:${port}`}, {origin: 'http://example.com'}, {origin: 'null'}])
    assert.is(await statusOf(`${url}finish`, headers, 'POST'), 403)
  for (const path of ['../private.jpg', join(folder, 'private.jpg'), '']) assert.is(await statusOf(photo(path)), 400)
  assert.equal([await statusOf(launchUrl), await statusOf(launchUrl)], [303, 403])

  const edit = {path: 'bed0000.jpg', before: [], boxes: []}
  for (const wrong of [{path: '../private.jpg'}, {boxes: [box(900)]}, {boxes: 'none'}])
    assert.is((await post('edit', {...edit, ...wrong})).status, 400)
  assert.is((await post('constructor')).status, 404)
  assert.not.ok(existsSync(out))
})

test('drafts and untouched photos are no labels, and a new class does not turn earlier photos into its background', async () => {
  const {source, out} = await barePhotos(4)
  const {ask, post, confirm} = await open(source, out)
  await confirm('bed0000.jpg', [box(0)])
  await ask('addClass', {name: ' flower '})
  await ask('addClass', {name: 'Flower'})
  await confirm('bed0001.jpg', [box(0, 'flower')])
  await ask('edit', {path: 'bed0002.jpg', before: [], boxes: [box(0)]})
  assert.match(await (await post('removeClass', {name: 'flower'})).text(), 'still has boxes in 1 photo')
  await ask('removeClass', {name: 'unripe'})
  const {classes, images} = await loadLabels(out)
  assert.equal(classes, ['ripe', 'flower'])
  assert.equal(
    images.map(({path, labelled}) => [path, labelled]),
    [
      ['bed0000.jpg', ['ripe']],
      ['bed0001.jpg', undefined],
    ],
  )
})

test('saved work survives a second server, a failed save, new and removed photos, and a moved folder', async () => {
  const {folder, source, out} = await barePhotos(4)
  const [first, second] = [await open(source, out), await open(source, out)]
  await first.confirm('bed0000.jpg', [box(0)])
  await second.confirm('bed0001.jpg', [box(50)])

  renameSync(out, `${out}.aside`)
  mkdirSync(out)
  const edit = {path: 'bed0002.jpg', before: [], boxes: [box(100)], reviewed: true}
  assert.not.ok((await first.post('edit', edit)).ok)
  assert.is((await first.ask('photo', edit)).state, 'new')
  rmSync(out, {recursive: true})
  renameSync(`${out}.aside`, out)
  await first.ask('edit', edit)

  const moved = join(folder, 'moved')
  renameSync(source, moved)
  renameSync(join(moved, 'bed0001.jpg'), join(moved, 'new.jpg'))
  const third = await open(moved, out)
  await third.confirm('bed0003.jpg', [])
  assert.equal(
    savedIn(out).images.map(({path, boxes}) => [path, boxes]),
    [
      ['moved/bed0000.jpg', [box(0)]],
      ['moved/bed0002.jpg', [box(100)]],
      ['moved/bed0003.jpg', []],
      ['moved/new.jpg', undefined],
      ['photos/bed0001.jpg', [box(50)]],
    ],
  )

  await sharp(join(moved, 'new.jpg')).rotate(90).toFile(join(moved, 'bed0000.jpg'))
  await assertRejects(open(moved, out), /bed0000.jpg was labelled at 256×192, but is now 192×256/)
})

test('a file that label did not write is refused, and left as it is', async () => {
  const {source, folder} = await predictedPhotos(1, () => [])
  const before = readFileSync(source, 'utf8')
  await assertRejects(open(source, source), /already exists, and `label` did not write it/)
  await assertRejects(open(source, join(folder, 'labels')), /must end in .json/)
  assert.is(readFileSync(source, 'utf8'), before)
})

test('existing labels open whole with the likely mistakes first, and can be accepted together', async () => {
  const folder = scratchFolder()
  const manifest = await drawDataset(join(folder, 'photos'), 4)
  const whole = box(0, 'ripe', {outline: [[0, 10, 20, 10, 10, 30]], points: {tip: [10, 30]}, attributes: {by: 'me'}})
  manifest.images[2].boxes = [
    whole,
    ...[50, 100, 150, 200].map((left) => ({...box(left), xyxy: [left, 5, left + 1, 9]})),
  ]
  const [source, out] = [join(folder, 'labels.json'), join(folder, 'farm.json')]
  writeFileSync(source, JSON.stringify(manifest))
  const {ask, confirm, surveyed} = await open(source, out)
  await surveyed()
  const {path} = await ask('next', {passed: []})
  assert.is(path, manifest.images[2].path)
  await confirm(path, (await ask('photo', {path})).boxes.slice(0, 1))
  assert.equal(
    (await loadLabels(out)).images.map(({boxes}) => boxes),
    [[whole]],
  )
  await ask('confirmLabels')
  assert.equal((await loadLabels(out)).images[0].boxes, manifest.images[0].boxes)
  assert.equal(readdirSync(folder), ['farm.json', 'labels.json', 'photos'])
})

test('near-duplicates of the photos that are done come last, and are not lost', async () => {
  const {source, out} = await barePhotos(3)
  for (const name of readdirSync(source)) {
    for (const brightness of [0.8, 1.4])
      await sharp(join(source, name))
        .modulate({brightness})
        .toFile(join(source, `${brightness}-${name}`))
  }
  const {ask, confirm} = await open(source, out)
  const order = []
  for (let count = 0; count < 9; count++) {
    order.push((await ask('next', {passed: []})).path)
    await confirm(order.at(-1))
  }
  const views = order.map((path) => path.slice(-11))
  assert.equal(views.slice(0, 3).sort(), ['bed0000.jpg', 'bed0001.jpg', 'bed0002.jpg'])
  assert.equal(order.sort(), readdirSync(source))
  assert.equal(await ask('next', {passed: []}), {})
})

test('a later round keeps the splits of the run that it starts from', async () => {
  const folder = scratchFolder()
  const drawn = await drawDataset(folder, 4)
  const data = join(folder, 'earlier.json')
  const earlier = ['val', 'train'].map((split, index) => ({...drawn.images[index], split}))
  writeFileSync(data, JSON.stringify({...drawn, images: earlier}))
  const labels = {...drawn, images: drawn.images.map((image, index) => ({...image, reviewed: index < 3}))}
  const {images} = await trainingManifest(labels, {data})
  assert.equal(
    images.map(({split}) => split),
    ['val', 'train', undefined],
  )
})

test.run()
