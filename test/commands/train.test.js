import {spawn} from 'node:child_process'
import {once} from 'node:events'
import {existsSync, utimesSync} from 'node:fs'
import {mkdir, readdir, readFile, writeFile} from 'node:fs/promises'
import {join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {readCheckpoint} from '#core/weights/checkpoint/checkpoint.js'
import {drawDataset} from '../../fixtures/field.js'
import {assertRefused, documentFrom, PROGRAM, strawberry} from '../support/cli.js'
import {scratchFolder} from '../support/scratch.js'
import {TINY_PHOTOS, trainedRun} from '../support/trained.js'

const SMALL = ['--arch', 'yolov5n', '--width', 0.0625, '--size', 64, '--batch', 8, '--threads', 2]

// A limit on a file's size cuts a write short and fails the next, as a disk that fills up does.
const FULL_DISK = `process.on('SIGXFSZ', () => {})
if (require('worker_threads').isMainThread) require('child_process').execSync('prlimit --fsize=20000 --pid ' + process.pid)`
const DYING_LOADER = `if (!require('worker_threads').isMainThread) Uint8ClampedArray = function () { process.exit(1) }`

async function project(counts = {train: 20, val: 4}) {
  const cwd = scratchFolder()
  return {cwd, manifest: await drawDataset(join(cwd, 'photos'), counts, TINY_PHOTOS)}
}

/** Starts a training and sends it a signal as soon as it reports its second epoch. */
async function interrupt(args, cwd, signal) {
  const child = spawn(process.execPath, [PROGRAM, 'train', ...args.map(String)], {
    cwd,
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  let stderr = ''
  child.stderr.on('data', (text) => {
    stderr += text
    if (stderr.includes('Epoch 2,') && !child.killed) child.kill(signal)
  })
  const [status] = await once(child, 'close')
  return {status, stderr}
}

test('a run that was stopped or killed ends with the weights of an unbroken one', async () => {
  const {cwd} = await project()
  const args = ['photos', ...SMALL, '--epochs', 12]
  const weightsOf = async (run) => (await readCheckpoint(join(cwd, run, 'last.safetensors'))).weights
  documentFrom(['train', ...args, '--out', 'whole'], {cwd})

  const stopped = await interrupt([...args, '--out', 'stopped'], cwd, 'SIGINT')
  assert.is(stopped.status, 1)
  assert.match(stopped.stderr, /stopped, and saved\n.*--resume/)
  await interrupt([...args, '--out', 'killed'], cwd, 'SIGKILL')
  // As if the killed run's lock had been left for a while.
  utimesSync(join(cwd, 'killed/.lock'), 0, 0)
  for (const run of ['stopped', 'killed']) {
    assert.not.equal(await weightsOf(run), await weightsOf('whole'))
    documentFrom(['train', '--resume', run, '--threads', 2], {cwd})
    assert.equal(await weightsOf(run), await weightsOf('whole'))
  }
  assert.match(strawberry(['train', '--resume', 'whole'], {cwd}).stderr, /finished already/)
})

test('with no split and no --out it makes both, says so, and warns that it learnt nothing', async () => {
  const {cwd} = await project(20)
  const {status, stdout, stderr} = strawberry(['train', 'photos', ...SMALL, '--epochs', 1], {cwd})
  assert.is(status, 0, stderr)
  assert.is(JSON.parse(stdout).path, join(cwd, 'runs/1/best.safetensors'))
  assert.match(stderr, /no val split/)
  assert.match(stderr, /learnt next to nothing.*updates/)
})

test('--from keeps what a model knew, also when the classes come in another order', async () => {
  const {run, manifest} = await trainedRun()
  const input = {...manifest, classes: ['flower', 'unripe', 'ripe']}
  const {status, stdout, stderr} = strawberry(['train', '--from', run, '--epochs', 1, '--lr', 1e-6], {
    input,
    cwd: scratchFolder(),
  })
  assert.is(status, 0, stderr)
  assert.match(stderr, /gives 99\.\d% of the weights/)
  assert.match(stderr, /no training photo has a box of flower/)
  assert.ok(JSON.parse(stdout).valMap50 > 0.7, stdout)
})

test('--patience stops a run that no longer gains', async () => {
  const {run, photos} = await trainedRun()
  const cwd = scratchFolder()
  const {stderr} = strawberry(['train', photos, '--from', run, '--epochs', 100, '--patience', 1, '--lr', 0.05], {cwd})
  assert.match(stderr, /Stopped early/)
  assert.ok((await readFile(join(cwd, 'runs/1/history.csv'), 'utf8')).split('\n').length < 20)
})

test('a loss that is not finite ends the run, and leaves its folder free for the next try', async () => {
  const {cwd} = await project()
  const result = strawberry(['train', 'photos', ...SMALL, '--epochs', 3, '--lr', 1e30, '--out', 'run'], {cwd})
  assertRefused(result, 1, /stopped being finite.*\n.*--lr/)
  assert.equal(await readdir(join(cwd, 'run')), [])
})

test('berry starts from the bundled model, also for other classes, and other widths from scratch', async () => {
  const {cwd, manifest} = await project({train: 8, val: 2})
  const images = manifest.images.map((image) => ({
    ...image,
    boxes: image.boxes.map((box) => ({...box, class: 'plum'})),
  }))
  const notesOf = (...args) =>
    strawberry(['train', '--size', 64, '--batch', 4, '--epochs', 1, ...args], {
      cwd,
      input: {...manifest, classes: ['plum'], images},
    }).stderr
  assert.match(notesOf(), /Starting from .*berry\.safetensors, which gives (99\.\d|100)%.*Epoch 1/s)
  for (const args of [
    ['--from', 'scratch'],
    ['--width', 0.25],
  ])
    assert.match(notesOf(...args), /^Training berry.*Epoch 1/s)
})

test('too little memory, a worker that dies and a disk that is full each get a message, and lose nothing', async () => {
  const {cwd} = await project()
  const huge = ['--arch', 'yolov5s', '--recipe', 'paper', '--size', 4096, '--batch', 1024, '--norm-group', 1024]
  assertRefused(strawberry(['train', 'photos', ...huge], {cwd}), 1, /GB of memory.*\n.*--norm-group/)

  await interrupt(['photos', ...SMALL, '--epochs', 500, '--out', 'run'], cwd, 'SIGINT')
  const last = join(cwd, 'run/last.safetensors')
  const before = await readFile(last)
  for (const [fault, message] of [
    ...(process.platform === 'linux' ? [[FULL_DISK, /run\/(last|best)\.safetensors: file too large/]] : []),
    [DYING_LOADER, /worker thread died.*\n.*--resume/],
  ]) {
    await writeFile(join(cwd, 'fault.cjs'), fault)
    assertRefused(
      strawberry(['train', '--resume', 'run'], {cwd, env: {NODE_OPTIONS: '--require ./fault.cjs'}}),
      1,
      message,
    )
    assert.ok(before.equals(await readFile(last)))
  }
})

test('refuses bad input, and leaves a folder that is in use alone', async () => {
  const {cwd, manifest} = await project()
  await mkdir(join(cwd, 'mine'))
  await writeFile(join(cwd, 'mine/notes.txt'), 'keep')
  for (const [args, exitCode, message] of [
    [['photos', '--out', 'mine'], 1, /mine is not empty/],
    [['gone'], 1, /gone/],
    [['--resume', 'mine'], 1, /mine is not a run/],
    [['--resume', 'mine', '--epochs', 5], 2, /does not take --epochs/],
    [['photos', '--size', 100], 2, /multiple of 32/],
    [['photos', '--arch', 'yolo'], 2, /rtf-yolo/],
    [['photos', '--norm-group', 5], 2, /does not divide/],
  ]) {
    assertRefused(strawberry(['train', ...args], {cwd}), exitCode, message)
  }
  const input = {...manifest, images: manifest.images.map((image) => ({...image, boxes: []}))}
  assertRefused(strawberry(['train'], {cwd, input}), 1, /no boxes/)
  assertRefused(strawberry(['train'], {cwd, input: ''}), 1, /^strawberry train: no input\n$/)
  assert.not.ok(existsSync(join(cwd, 'runs')))
})

test.run()
