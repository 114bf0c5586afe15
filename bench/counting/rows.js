// Counts from rendered rows against the truth, beside ByteTrack and BoT-SORT fed the same boxes (trackers.py).
// Rows are filmed into FOLDER, seed after seed, until each kind of camera has seen 1,000 fruit. Later runs reuse them.
import {execFileSync} from 'node:child_process'
import {existsSync, readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {sum} from '#core/base/statistics.js'
import {asInput, countFruit, createTracker, loadDetector} from '#core/index.js'
import {openVideo} from '#core/media/video/open.js'
import {filmRow} from '#core/steps/synth/film.js'
import {CAMERAS} from '#core/vision/render/camera-path.js'
import {here, temporaryFolder} from '../support/programs.js'

const [model, folder, install, least = 1000] = process.argv.slice(2)
if (!install) throw new Error('Usage: node bench/counting/rows.js MODEL FOLDER PEER_INSTALL [FRUIT FOR EACH CAMERA]')
/** Long enough for a camera to turn back and come again. */
const FRAMES = 270
const detector = await loadDetector(model, {tile: false})
const scratch = temporaryFolder()

const totalOf = async (manifest) => sum(Object.values((await countFruit([asInput(manifest)])).total))

async function run(camera, seed) {
  const out = join(folder, `${camera}-${seed}`)
  const [labels, video] = [join(out, 'manifest.json'), join(out, 'row.mp4')]
  if (!existsSync(labels)) await filmRow({camera, seed, out, count: FRAMES, force: true})
  const truth = {...JSON.parse(readFileSync(labels)), root: out}
  const [tracker, images, weak] = [createTracker(), [], []]
  for await (const {frame, time, size, photo} of (await openVideo({file: video}, {longSide: 640})).frames) {
    const found = await detector.detect(photo, {weak: true})
    images.push({path: 'row.mp4', frame, time, ...size, ...tracker.track(photo, found)})
    weak.push(found.weak)
  }
  const file = join(scratch, `${camera}-${seed}.json`)
  writeFileSync(file, JSON.stringify({video, labels, images, weak}))
  return {camera, file, truth, images, fruit: await totalOf(truth), count: await totalOf({...truth, images})}
}

const rows = []
for (const camera of CAMERAS) {
  for (let seed = 1, fruit = 0; fruit < least; seed++) {
    rows.push(await run(camera, seed))
    fruit += rows.at(-1).fruit
  }
}
await detector.release()

const files = rows.map(({file}) => file)
execFileSync(join(install, 'bin/python'), [here('../counting/trackers.py'), ...files], {
  stdio: ['ignore', 'inherit', 'inherit'],
})
for (const row of rows) {
  row.scores = JSON.parse(readFileSync(row.file))
  // The peers' tracks are counted both ways: each id, as their users do, and without flickers, as `count` does.
  for (const score of Object.values(row.scores)) {
    const images = row.images.map((image, at) => ({...image, boxes: score.boxes[at]}))
    score.count = await totalOf({...row.truth, images})
  }
}

console.log('| camera | fruit | tracker | error of `count` | error of all ids | IDF1 | id switches |')
console.log('| --- | --- | --- | --- | --- | --- | --- |')
for (const camera of CAMERAS) {
  const own = rows.filter((row) => row.camera === camera)
  const fruit = sum(own.map((row) => row.fruit))
  for (const tracker of Object.keys(own[0].scores)) {
    const total = (key) => sum(own.map(({scores}) => scores[tracker][key]))
    const errors = ['count', 'ids'].map((key) => (100 * total(key)) / fruit - 100)
    const idf1 = (2 * total('agreeing')) / total('boxCount')
    const cells = [...errors.map((error) => `${error > 0 ? '+' : ''}${error.toFixed(1)}%`), idf1.toFixed(3)]
    console.log(`| ${[camera, fruit, tracker, ...cells, total('switches')].join(' | ')} |`)
    if (tracker === 'ours' && Math.abs(errors[0]) > (camera === 'along' ? 10 : 5)) process.exitCode = 1
  }
}
