// Training against Ultralytics by the clock. Both run at once, each pinned to its own half of the cores (Linux).
//   The race: from scratch on luke, ours for a quarter of YOLO11n's time, scored on test and on a farm that neither saw.
//   The new farm: 30 photos of open-field, ours from the race's weights for a fifth of YOLO11n's time from scratch.
import {writeFileSync} from 'node:fs'
import {availableParallelism} from 'node:os'
import {dirname, join} from 'node:path'
import {table} from '#cli/table.js'
import {seededRandom} from '#core/base/random.js'
import {loadRun} from '#core/steps/train/run.js'
import {here, ours, runAside, temporaryFolder, trainUltralytics, ultralytics} from '../support/programs.js'

const [install, data, minutes = 20, kept = temporaryFolder()] = process.argv.slice(2)
if (!data)
  throw new Error('Usage: node bench/training/race.js PEER_INSTALL DATA [PEER_MINUTES=20] [FOLDER_FOR_OUR_RUNS]')
const SEEDS = [0, 1, 2]
const NEW_PHOTOS = {train: 24, val: 6}

const half = Math.floor(availableParallelism() / 2)
const [theirCores, ourCores] = [0, half].map((first) => ['taskset', '-c', `${first}-${first + half - 1}`])

function saved({seconds, cpuSeconds, peakKb, ...manifest}) {
  const path = join(temporaryFolder(), 'manifest.json')
  writeFileSync(path, JSON.stringify(manifest))
  return path
}

function asYolo(source) {
  const folder = temporaryFolder()
  ours('dataset', source, '--to', 'yolo', '--out', folder)
  return folder
}

const luke = join(data, 'luke')
const field = ours('dataset', join(data, 'open-field'), '--rename', 'unripe=ripe', '--classes', 'ripe')
const images = seededRandom('new farm')
  .shuffled(field.images.filter(({split}) => split === 'train'))
  .slice(0, NEW_PHOTOS.train + NEW_PHOTOS.val)
  .map((image, index) => ({...image, split: index < NEW_PHOTOS.train ? 'train' : 'val'}))
const fewPhotos = saved({...field, images})
const [lukeYolo, fewYolo] = [luke, fewPhotos].map(asYolo)

const TESTS = {
  luke: {manifest: ours('dataset', luke), split: 'test', size: 320},
  field: {manifest: field, split: 'val', size: 640},
}

async function trainOurs(name, source, from, size, time, seed) {
  const out = join(kept, `${name}${seed}`)
  const flags = ['--from', from, '--size', size, '--minutes', time, '--seed', seed, '--out', out]
  await runAside([...ourCores, process.execPath, here('../../bin/run.js'), 'train', source, ...flags])
  return {name: `berry, seed ${seed}`, time, out, epochs: (await loadRun(out)).history.at(-1).epoch}
}

async function trainTheirs(yolo, imgsz, time) {
  const settings = {model: 'yolo11n.yaml', imgsz, time: time / 60, patience: 0}
  const {weights, epochs} = await trainUltralytics(install, yolo, settings, theirCores)
  return {name: 'YOLO11n', time, weights, epochs: epochs.length}
}

async function ourLane() {
  const [race, farm] = [[], []]
  for (const seed of SEEDS) {
    race.push(await trainOurs('race', luke, 'scratch', TESTS.luke.size, minutes / 4, seed))
    farm.push(await trainOurs('farm', fewPhotos, race[seed].out, TESTS.field.size, minutes / 10, seed))
  }
  return {race, farm}
}

async function theirLane() {
  const race = await trainTheirs(lukeYolo, TESTS.luke.size, Number(minutes))
  return {race, farm: await trainTheirs(fewYolo, TESTS.field.size, minutes / 2)}
}

/** Ours runs with its defaults. Theirs gets the better of its own suppression and ours. */
function score({out, weights}, {manifest, split, size}) {
  const labels = ['--data', saved(manifest), '--split', split]
  if (out) return ours('evaluate', out, ...labels, '--size', size)
  const root = dirname(join(manifest.root, manifest.images.find((image) => image.split === split).path))
  const scores = [false, true].map((byClass) => {
    const {images} = ultralytics(install, weights, root, {size, confidence: 0.001, byClass})
    const found = {format: 'strawberry.manifest', version: 1, root, classes: ['ripe', 'unripe'], images}
    return ours('evaluate', saved(found), ...labels)
  })
  return {map50: Math.max(...scores.map(({map50}) => map50)), map: Math.max(...scores.map(({map}) => map))}
}

function print(title, models, tests) {
  const header = [title, 'minutes', 'epochs', ...tests.flatMap((test) => [`${test} mAP50`, 'mAP50:95'])]
  const rows = models.map((model) => {
    const scores = tests.map((test) => score(model, TESTS[test])).flatMap(({map50, map}) => [map50, map])
    return [model.name, String(model.time), String(model.epochs), ...scores.map((value) => value.toFixed(3))]
  })
  console.log(`${table([header, ...rows])}\n`)
}

const [our, their] = await Promise.all([ourLane(), theirLane()])
print('the race', [their.race, ...our.race], ['luke', 'field'])
print('the new farm', [their.farm, ...our.farm], ['field'])
console.log(`Cores for each: ${half}.`)
