import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {asInput} from '#core/base/documents/document.js'
import {csvOf} from '#core/base/files/csv.js'
import {seededRandom} from '#core/base/random.js'
import {fitEstimator} from '#core/steps/count/calibration/estimator.js'
import {countFruit} from '#core/steps/count/count.js'
import {countRows} from '#core/steps/count/rows.js'
import {coverageOf, simulateFarm} from '../../../../fixtures/farm.js'
import {assertClose} from '../../../support/assert.js'
import {scratchFolder} from '../../../support/scratch.js'

const photo = (path, ripe, {diameterMm, ...more} = {}) => ({
  ...{path, width: 9, height: 9, taken: '2024-06-03'},
  boxes: [...Array(ripe).fill('ripe'), 'unripe'].map((name) => ({
    class: name,
    xyxy: [0, 0, 9, 9],
    score: 0.9,
    diameterMm,
  })),
  ...more,
})
const farmOf = (images) =>
  asInput({format: 'strawberry.manifest', version: 1, root: '/farm', classes: ['ripe', 'unripe'], images})
const PHOTOS = [10, 20, 30, 40, 25].map((ripe, index) => photo(`0${index + 1}/a.jpg`, ripe))

function calibrated(text, {by = 'folder', images = PHOTOS} = {}) {
  const calibrate = join(scratchFolder(), 'hand.csv')
  writeFileSync(calibrate, text)
  return countFruit([farmOf(images)], {by, calibrate})
}
const faultOf = (...parameters) =>
  calibrated(...parameters).then(
    () => 'none',
    ({name, message}) => `${name} ${message}`,
  )

test('the ratio of the known rows scales the others, and the known rows stand as they are', async () => {
  const {groups, estimate, calibration} = await calibrated('folder,ripe\n01,22\n02,36\n03,62\n')
  assert.equal(
    groups.map(({estimate: {ripe}}) => [ripe.value, ripe.low < ripe.value && ripe.value < ripe.high]),
    [22, 36, 62, 80, 50].map((value, index) => [value, index > 2]),
  )
  assert.is(estimate.ripe.value, 250)
  // Left out, they are 10 × 98/50, 20 × 84/40 and 30 × 58/30.
  assertClose(calibration[0].error, (2.4 + 6 + 4) / 120, 1e-3)
})

test('figures on a line that misses the origin are estimated by regression', () => {
  const pairs = Array.from({length: 12}, (_, plot) => ({plot, x: 10 * plot, y: 50 + 15 * plot + (-1) ** plot}))
  const {kind, predict} = fitEstimator(pairs)
  assert.is(kind, 'regression')
  assertClose(predict([{x: 20}]).value / 80, 1, 0.01)
})

test('the intervals hold the truth 92 to 98% of the time, also when plots recur on several dates', () => {
  for (const [dates, known] of [
    [1, 5],
    [1, 10],
    [1, 30],
    [2, 10],
  ]) {
    const random = seededRandom('test', known)
    const farms = Array.from({length: 500}, () => simulateFarm(random, {plots: 40, dates, fruit: 50}))
    const {total, single} = coverageOf(farms, ({plot}) => plot < known)
    for (const share of [total, single]) assert.ok(share >= 0.92 && share <= 0.98, `${known} known: ${share}`)
  }
})

test('a weight follows the ripe fruit, by its volume where depth gave sizes', async () => {
  const images = [20, 20, 20, 40].map((diameterMm, index) => photo(`${index}.jpg`, 10 * index + 10, {diameterMm}))
  const counts = await calibrated('file,kg\n0.jpg,0.1\n1.jpg,0.2\n2.jpg,0.3\n', {by: '', images})
  assert.is(counts.images[3].estimate.kg.value, 0.4 * 8)
})

test('a row with an unread file gets no estimate, and is not fitted on', async () => {
  const unread = (path) => photo(path, 0, {boxes: undefined, error: 'damaged'})
  const images = [...PHOTOS, unread('04/b.jpg'), unread('05/b.jpg')]
  const {groups, calibration} = await calibrated('folder,ripe\n01,20\n02,40\n03,60\n04,500', {images})
  assert.equal([groups[3].estimate.ripe.value, groups[4].estimate, calibration[0].slope], [500, undefined, 2])
})

test('a table gives the same result however a spreadsheet saved it', async () => {
  const by = 'folder,date'
  const resultOf = async (text) => countRows(await calibrated(text, {by}))
  const clean = await resultOf('folder,date,kg\n01,2024-06-03,510.5\n02,2024-06-03,1020.25\n03,2024-06-03,1490\n')
  const [heading, ...rows] = countRows(await countFruit([farmOf(PHOTOS)], {by}))
  const forms = [
    'Week 23\r\n\r\nFolder ; Date;kg;note;\r\n1;03.06.2024;510,5;wet;\r\n2;3.6.24;1.020,25;;\r\n3;03.06.2024;1.490;;\r\nTotal;;3020,75',
    'kg,date,folder\n510.5 kg,6/3/2024,01\n"1,020.25",6/3/2024,02\n"1,490",6/3/2024 0:00,03\nn/a,6/3/2024,04\n,,\n',
    Buffer.from('\ufefffolder\tdate\tkg\n01\t3-Jun-24\t510.5\n02\t45446\t1 020.25\n03\t2024/6/3\t1490\n', 'utf16le'),
    csvOf([[...heading, 'kg'], ...rows.map((row, index) => [...row, [510.5, 1020.25, 1490][index]])]),
  ]
  for (const form of forms) assert.equal(await resultOf(form), clean, String(form))
})

test('what cannot be trusted is refused, with its line and the reason', async () => {
  const faults = {
    'folder,ripe\n01,20\n02,40': /figures for 2 rows, which is too few/,
    'folder,ripe\n01,80\n02,15\n03,60\n04,20': /does not follow the counts of ripe/,
    'folder,ripe\n01,20\n07,40\n03,60': /hand.csv:3: the counts have no folder "07"/,
    'folder,ripe\n01,20\n02,40\n01,60': /hand.csv:4: 01 is also at .*:2/,
    'folder,ripe\n01,20\n02,4O\n03,60': /:3: "4O" is not a number/,
    'folder;kg\n01;1.250\n02;2.500\n03;3.750': /:2: "1.250" could be 1.25 or 1250/,
    'folder,kg\n01,1,5\n02,3\n03,4': /:2: there are more cells than headers/,
    'folder,kg\n01,900 g\n02,2 kg\n03,3 kg': /another unit/,
    'plot,ripe\n01,20': /no line of headers with "folder"/,
    'folder,photos,ripe\n01,1,22\n02,1,36\n03,1,62\n04,1,40\n05,1,25': /in 2 of them it is the camera's own count/,
  }
  for (const [text, message] of Object.entries(faults)) assert.match(await faultOf(text), message)
  const images = ['2024-06-03', '2024-03-06'].map((taken) => photo(`${taken}.jpg`, 1, {taken}))
  assert.match(await faultOf('date,kg\n3/6/2024,1', {by: 'date', images}), /could be 2024-06-03 or 2024-03-06/)
})

test.run()
