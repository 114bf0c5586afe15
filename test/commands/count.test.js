import {parse} from 'csv-parse/sync'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {silent} from '#core/base/reporter.js'
import {countFruit} from '#core/steps/count/count.js'
import {assertRefused, strawberry} from '../support/cli.js'

const box = (name, more) => ({class: name, xyxy: [0, 0, 9, 9], score: 0.9, ...more})
const photo = (path, names, more) => ({path, width: 99, height: 99, boxes: names.map((name) => box(name)), ...more})
const manifest = (images, more) => ({
  format: 'strawberry.manifest',
  version: 1,
  root: '/farm',
  classes: ['ripe', 'unripe'],
  images,
  ...more,
})
const count = (value, options) => countFruit([{value, name: 'found.json', folder: '/'}], options)
const framesOf = (path, length, boxesAt) =>
  Array.from({length}, (_, frame) => photo(path, [], {frame, boxes: boxesAt(frame)}))

test('a tracked fruit counts once in its video, by its vote, and a flicker not at all', async () => {
  const row = (frame) => [box(frame > 3 ? 'unripe' : 'ripe', {id: 1}), ...(frame === 3 ? [box('ripe', {id: 2})] : [])]
  const flicker = (frame) => (frame === 1 ? [box('ripe', {id: 1})] : [])
  const {total, images} = await count(
    manifest([...framesOf('a.mp4', 6, row), ...framesOf('b.mp4', 6, row), ...framesOf('c.mp4', 6, flicker)]),
  )
  assert.equal(total, {ripe: 2, unripe: 0})
  assert.equal(
    images.map(({path, frames, total}) => [path, frames, total.ripe]),
    [
      ['a.mp4', 6, 1],
      ['b.mp4', 6, 1],
      ['c.mp4', 6, 0],
    ],
  )
})

const totalOf = async (images) => (await count(manifest(images))).total
/** A ripe fruit that is found in the first `ripe` frames, and an unripe one in the first `unripe`. */
const briefly = (ripe, unripe, more) =>
  framesOf('a.mp4', 60, (frame) => [
    ...(frame < ripe ? [box('ripe', {id: 1})] : []),
    ...(frame < unripe ? [box('unripe', {id: 2})] : []),
  ]).map((image) => ({...image, ...more(image.frame)}))

test('the faster the camera or the lower its rate, the fewer sightings make a fruit', async () => {
  const counted = [
    briefly(8, 3, (frame) => ({time: frame / 30, motion: [0, 0, 1]})),
    briefly(2, 1, (frame) => ({time: frame / 30, motion: [4, 0, 1]})),
    briefly(2, 1, (frame) => ({time: frame / 30, motion: [0, 0, 1.08]})),
    briefly(3, 1, (frame) => ({time: frame / 5})),
  ]
  for (const images of counted) assert.equal(await totalOf(images), {ripe: 1, unripe: 0})
})

test('what was left out is told, and a label is never left out', async () => {
  const [images, notes] = [briefly(60, 1, () => ({})), []]
  const {leftOut} = await count(manifest(images), {reporter: {...silent, note: (note) => notes.push(note)}})
  assert.is(leftOut, 1)
  assert.match(notes.join(), /Left out 1 track/)
  const labels = images.map((image) => ({...image, boxes: image.boxes.map(({score, ...label}) => label)}))
  assert.equal(await totalOf(labels), {ripe: 1, unripe: 1})
})

test('in tracked photos that barely overlap, a fruit that is seen once counts, in its first photo', async () => {
  const images = [[1, 2], [2, 3], [4]].map((ids, at) =>
    photo(`${at}.jpg`, [], {boxes: ids.map((id) => box('ripe', {id}))}),
  )
  assert.equal(
    (await count(manifest(images))).images.map(({total}) => total.ripe),
    [2, 1, 1],
  )
})

test("predictions made for scoring are counted from the model's threshold", async () => {
  const predicted = {model: 'm.onnx', confidence: 0.001, threshold: 0.4, size: 640, nmsIou: 0.5, nmsPerClass: false}
  const found = manifest([photo('a.jpg', [], {boxes: [0.9, 0.3, 0.002].map((score) => box('ripe', {score}))})], {
    predicted,
  })
  assert.equal([(await count(found)).total.ripe, (await count(found, {confidence: 0.2})).total.ripe], [1, 2])
  assert.is((await count({...found, predicted: {...predicted, thresholds: {ripe: 0.25}}})).total.ripe, 2)
})

const plots = manifest([
  photo('plot10/Row1_a.jpg', ['ripe', 'ripe', 'unripe'], {taken: '2024-06-12T23:50:00'}),
  photo('plot10/row1_b.jpg', [], {taken: '2024-06-12T08:00:00+0300'}),
  photo('plot10/row2_20240613_0900.jpg', ['ripe']),
  photo('plot9/row2.jpg', []),
  photo('plot8/row3.jpg', [], {boxes: undefined, error: 'row3.jpg is damaged', taken: '2024-06-12'}),
])

test('--by gives a row for each plot and day, with zeros where nothing was found and blanks where nothing was read', () => {
  const {status, stdout, stderr} = strawberry(['count', '--by', 'folder,date', '--csv'], {input: plots})
  assert.equal(stdout.trimEnd().split(/\r?\n/), [
    '\ufefffolder,date,photos,missing,ripe,unripe,ripe per photo,unripe per photo',
    'plot8,2024-06-12,0,1,,,,',
    'plot9,unknown,1,0,0,0,0,0',
    'plot10,2024-06-12,2,0,2,1,1,0.5',
    'plot10,2024-06-13,1,0,1,0,1,0',
  ])
  assert.is(status, 1)
  assert.match(stderr, /no date for 1 file.*row3\.jpg is damaged/s)
})

test('--by takes a pattern for the name, commas and all', async () => {
  const {groups} = await count(plots, {by: 'row\\d{1,2}'})
  assert.equal(
    groups.map(({key, photos}) => [key.name, photos]),
    [
      ['Row1', 2],
      ['row2', 2],
      ['row3', 0],
    ],
  )
})

test('--by takes keys with spaces between, as PowerShell passes them', async () => {
  const keysOf = async (by, found = plots) => Object.values((await count(found, {by})).groups[0].key)
  assert.equal(await keysOf('folder date'), ['plot8', '2024-06-12'])
  assert.equal(await keysOf('plot\\d+ row\\d+'), ['plot8', 'row3'])
  assert.equal(await keysOf('bed \\d+ folder', manifest([photo('a/bed 4.jpg', [])])), ['bed 4', 'a'])
})

test('--by refuses a key that matches nothing or merges plots, and suggests the right one', async () => {
  const faultOf = (by, ...paths) =>
    count(manifest(paths.map((path) => photo(path, []))), {by}).then(
      () => 'none',
      ({message}) => message,
    )
  const folders = ['plot1/a.jpg', 'plot2/a.jpg', 'plot10/a.jpg']
  assert.match(await faultOf('plot,date', ...folders), /merge plot1, plot2, plot10 into one row\n.*--by folder/)
  assert.match(await faultOf('plot\\d', ...folders), /merge plot1, plot10 .*'plot\\d\+'/s)
  assert.match(await faultOf('row', 'row1.jpg', 'row2.jpg'), /merge row1, row2/)
  assert.match(await faultOf('bed\\d+', ...folders), /matches no file/)
  assert.is(await faultOf('folder,date', 'a.jpg'), 'none')
  assert.is(await faultOf('plot\\d', ...folders.slice(0, 2)), 'none')
})

test('--each lists a tracked fruit once, where it scored highest', () => {
  const sighting = (frame) => ({
    ...photo('a.mp4', [], {frame, time: frame / 10}),
    boxes: [box('ripe', {id: 7, score: frame === 2 ? 0.95 : 0.9, xyxy: [frame, 0, frame + 8, 6], diameterMm: 30})],
  })
  const input = manifest([...[0, 1, 2, 3].map(sighting), photo('b.jpg', ['unripe'], {gps: [60.5, 24]})])
  const rows = parse(strawberry(['count', '--each', '--csv'], {input}).stdout, {bom: true, columns: true})
  assert.equal(
    rows.map((row) => ['file', 'time', 'class', 'x px', 'width px', 'diameter mm', 'latitude'].map((key) => row[key])),
    [
      ['a.mp4', '0.2', 'ripe', '6', '8', '30', ''],
      ['b.jpg', '', 'unripe', '4.5', '9', '', '60.5'],
    ],
  )
})

test('names that look like formulas or markup stay text in the CSV', () => {
  const classes = ['=1+1', '<script>', '__proto__']
  const input = manifest([photo('=1+1.jpg', classes), photo('@a,"ä".jpg', ['=1+1'])], {classes})
  assert.equal(parse(strawberry(['count', '--csv'], {input}).stdout, {bom: true}), [
    ['file', "'=1+1", '<script>', '__proto__', 'error'],
    ["'=1+1.jpg", '1', '1', '1', ''],
    [`'@a,"ä".jpg`, '1', '0', '0', ''],
  ])
})

test('each mistake gets one message and its exit code', () => {
  assertRefused(
    strawberry(['count'], {input: manifest(framesOf('a.mp4', 2, () => [box('ripe')]))}),
    1,
    /a\.mp4 are not tracked/,
  )
  assertRefused(strawberry(['count'], {input: ''}), 1, /^strawberry count: no input\n$/)
  assertRefused(strawberry(['count', '--by', 'row('], {input: plots}), 2, /--by: /)
})

test.run()
