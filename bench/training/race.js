// Training against Ultralytics by the clock, with three seeds each. Two trainings run at once, each pinned to half of the cores (Linux).
//   The race: from scratch on luke, ours for a quarter and a tenth of YOLO11n's time, scored on test and on a farm that neither saw.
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
const LANES = [0, half].map((first) => ['taskset', '-c', `${first}-${first + half - 1}`])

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

const TESTS = {
  luke: {manifest: ours('dataset', luke), split: 'test', size: 320},
  field: {manifest: field, split: 'val', size: 640},
}

async function trainOurs(name, source, from, size, time, {seed, cores}) {
  const out = join(kept, `${name}${seed}`)
  const flags = ['--from', from, '--size', size, '--minutes', time, '--seed', seed, '--out', out]
  await runAside([...cores, process.execPath, here('../../bin/run.js'), 'train', source, ...flags])
  return {name: `berry, seed ${seed}`, time, out, epochs: (await loadRun(out)).history.at(-1).epoch}
}

async function trainTheirs(yolo, imgsz, time, {seed, cores}) {
  const settings = {model: 'yolo11n.yaml', imgsz, time: time / 60, patience: 0, seed}
  const {weights, epochs} = await trainUltralytics(install, yolo, settings, cores)
  return {name: `YOLO11n, seed ${seed}`, time, weights, epochs: epochs.length}
}

const [race, farm] = [[], []]
// The longest come first, so that both lanes are busy to the end. The peer writes caches into its dataset, so each run has a copy.
const jobs = [
  async (where) => race.push(await trainTheirs(asYolo(luke), TESTS.luke.size, Number(minutes), where)),
  async (where) => farm.push(await trainTheirs(asYolo(fewPhotos), TESTS.field.size, minutes / 2, where)),
  async (where) => {
    const first = await trainOurs('race', luke, 'scratch', TESTS.luke.size, minutes / 4, where)
    race.push(first)
    farm.push(await trainOurs('farm', fewPhotos, first.out, TESTS.field.size, minutes / 10, where))
  },
  async (where) => race.push(await trainOurs('short', luke, 'scratch', TESTS.luke.size, minutes / 10, where)),
].flatMap((job) => SEEDS.map((seed) => (cores) => job({seed, cores})))

async function lane(cores) {
  while (jobs.length > 0) await jobs.shift()(cores)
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
  const ordered = models.toSorted((a, b) => b.time - a.time || a.name.localeCompare(b.name))
  const rows = ordered.map((model) => {
    const scores = tests.map((test) => score(model, TESTS[test])).flatMap(({map50, map}) => [map50, map])
    return [model.name, String(model.time), String(model.epochs), ...scores.map((value) => value.toFixed(3))]
  })
  console.log(`${table([header, ...rows])}\n`)
}

await Promise.all(LANES.map(lane))
print('the race', race, ['luke', 'field'])
print('the new farm', farm, ['field'])
console.log(`Cores for each: ${half}.`)
