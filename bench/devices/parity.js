// Whether each device trains and detects as the CPU does, on drawn photos. It exits with 1 if one does not.
//   node bench/devices/parity.js DEVICE...
import {spawnSync} from 'node:child_process'
import {mkdtempSync} from 'node:fs'
import {join} from 'node:path'
import {fileURLToPath} from 'node:url'
import {silent} from '#core/base/reporter.js'
import {layoutOf} from '#core/nn/model/network.js'
import {detectPhotos} from '#core/steps/detect/detect.js'
import {loadRun} from '#core/steps/train/run.js'
import {resumeTraining, train} from '#core/steps/train/train.js'
import {drawDataset} from '../../fixtures/field.js'
import {temporaryFolder} from '../support/programs.js'

// NVIDIA's libraries otherwise round products to 10 bits.
process.env.NVIDIA_TF32_OVERRIDE = '0'

const LIMITS = {losses: 1e-3, resumed: 1e-3, moves: 0.1, pixels: 0.02, scores: 1e-4}
const NETWORKS = [
  {arch: 'berry', width: 0.5},
  {arch: 'rtf-yolo', width: 0.0625},
]
const SMALL = {size: 96, batch: 8, from: 'scratch'}
const PHOTOS = {width: 96, height: 64, berries: 2, berrySize: [0.2, 0.32]}

const devices = process.argv.slice(2)
const parent = temporaryFolder()
const newFolder = () => mkdtempSync(join(parent, 'part-'))
const [oneBatch, photos] = [newFolder(), newFolder()]
await drawDataset(oneBatch, {train: SMALL.batch, val: 2}, PHOTOS)
await drawDataset(photos, {train: 64, val: 16}, PHOTOS)

/** Stops a run of one step an epoch after that step. */
async function until(step, run) {
  const stop = new AbortController()
  const note = (message) => message.startsWith(`Epoch ${step},`) && stop.abort()
  await run({signal: stop.signal, reporter: {...silent, note}}).catch((error) => {
    if (!stop.signal.aborted) throw error
  })
}

/** The losses of a long run's first five steps, and how they moved the kernels. The last three run on `next`, if given. */
async function fiveSteps(network, device, next) {
  const out = newFolder()
  await until(next ? 2 : 5, (options) => train(oneBatch, {...network, ...SMALL, epochs: 500, out, device, ...options}))
  if (next) await until(5, (options) => resumeTraining(out, {device: next, ...options}))
  const {history, settings, vectors} = await loadRun(out)
  const layout = layoutOf(settings.network)
  const first = layout.initial(settings.seed).subarray(0, layout.sizeOf('kernel'))
  return {
    losses: history.flatMap(({losses}) => Object.values(losses)),
    moves: first.map((weight, at) => vectors.weights[at] - weight),
  }
}

async function boxesOn(model, device) {
  const {images} = await detectPhotos([photos], model.path, {split: 'val', device})
  return images.flatMap(({boxes}) => boxes)
}

function largestGap(found, expected, gap = (a, b) => Math.abs(a - b)) {
  if (expected.length === 0 || found.length !== expected.length) return Infinity
  return Math.max(...found.map((value, at) => gap(value, expected[at])))
}
const relativeGap = (a, b) => (a === b ? 0 : Math.abs(a / b - 1))
const lengthOf = (vector) => Math.sqrt(vector.reduce((sum, value) => sum + value ** 2, 0))

const rows = []
for (const network of NETWORKS) {
  const {losses, moves} = await fiveSteps(network, 'cpu')
  const model = await train(photos, {...network, ...SMALL, epochs: 25, out: newFolder(), device: 'cpu'})
  const boxes = await boxesOn(model, 'cpu')
  for (const device of devices) {
    const found = await boxesOn(model, device)
    const runs = []
    for (const route of [[device], ['cpu', device], [device, 'cpu']]) runs.push(await fiveSteps(network, ...route))
    const [own, ...resumed] = runs.map((run) => largestGap(run.losses, losses, relativeGap))
    const gaps = {
      losses: own,
      resumed: Math.max(...resumed),
      moves: Math.max(...runs.map((run) => lengthOf(run.moves.map((move, at) => move - moves[at])) / lengthOf(moves))),
      pixels: largestGap(found, boxes, (a, b) => (a.class === b.class ? largestGap(a.xyxy, b.xyxy) : Infinity)),
      scores: largestGap(found, boxes, (a, b) => Math.abs(a.score - b.score)),
    }
    const agrees = Object.entries(gaps).every(([name, gap]) => gap <= LIMITS[name])
    const shown = Object.entries(gaps).map(([name, gap]) => [name, gap.toExponential(1)])
    rows.push({arch: network.arch, device, ...Object.fromEntries(shown), boxes: boxes.length, agrees})
  }
}
console.table(rows)
if (!rows.every(({agrees}) => agrees)) process.exitCode = 1

for (const device of devices.filter((name) => name !== 'tensorflow')) {
  console.log(`Every kernel and gradient on ${device}:`)
  const tests = fileURLToPath(new URL('../../test/core/nn/compile/kernels.test.js', import.meta.url))
  const {status} = spawnSync(process.execPath, [tests], {stdio: 'inherit', env: {...process.env, TEST_GPU: device}})
  if (status !== 0) process.exitCode = 1
}
