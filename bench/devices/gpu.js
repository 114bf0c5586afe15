// For a machine with a GPU: parity with the CPU, training images/s and detection rates of rtf-yolo, on each device that works.
//   node bench/devices/gpu.js [SIZE=640] [PHOTOS=320]
import {spawnSync} from 'node:child_process'
import {fileURLToPath} from 'node:url'
import {loadRun} from '#core/steps/train/run.js'
import {drawDataset} from '../../fixtures/field.js'
import {ours, temporaryFolder} from '../support/programs.js'

const [size = 640, count = 320] = process.argv.slice(2).map(Number)
const {hardware, devices} = ours('doctor')
const working = devices.filter(({works}) => works)
console.log(hardware)
console.table(devices, ['name', 'works', 'gpu', 'fault'])

const others = working.map(({name}) => name).filter((name) => name !== 'cpu')
const parity = fileURLToPath(new URL('parity.js', import.meta.url))
if (others.length > 0)
  process.exitCode = spawnSync(process.execPath, [parity, ...others], {stdio: 'inherit'}).status ?? 1

const photos = temporaryFolder()
await drawDataset(photos, {train: count, val: 2}, {width: size, height: size})
const rows = []
for (const {name: device, gpu} of working) {
  const run = temporaryFolder()
  const paper = ['--arch', 'rtf-yolo', '--recipe', 'paper', '--size', size, '--batch', 16, '--from', 'scratch']
  ours('train', photos, ...paper, '--epochs', 2, '--device', device, '--out', run)
  // The first epoch compiles shaders and fills the cache of photos.
  const [first, second] = (await loadRun(run)).history
  const imagesPerSecond = Number(((second.images - first.images) / (second.seconds - first.seconds)).toFixed(1))
  const [{networkFps, fps}] = ours('benchmark', run, '--fps', '--device', device).results
  rows.push({device, gpu, imagesPerSecond, networkFps, fps})
}
console.table(rows)
