import {cp, readdir, readFile, rm, writeFile} from 'node:fs/promises'
import {dirname, join} from 'node:path'
import {parse} from 'csv-parse/sync'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {fusionError} from '../../bench/training/fusion-error.js'
import {drawDataset} from '../../fixtures/field.js'
import {assertRefused, documentFrom, strawberry} from '../support/cli.js'
import {scratchFolder} from '../support/scratch.js'
import {TINY_PHOTOS, trainedRun} from '../support/trained.js'

test('train | reparam --int8 | evaluate finds drawn fruit that it has not seen', async () => {
  const {model, run} = await trainedRun()
  const int8 = documentFrom(['reparam', '--int8'], {input: model})
  assert.is(int8.path, join(run, 'model.int8.onnx'))
  assert.is(int8.precision, 'int8')
  const {map50} = documentFrom(['evaluate', '--split', 'test'], {input: int8})
  assert.ok(map50 > 0.9, `mAP50 is ${map50}`)
  const files = [
    'best.safetensors',
    'history.csv',
    'last.safetensors',
    'manifest.json',
    'model.int8.onnx',
    'model.onnx',
    'settings.json',
  ]
  assert.equal((await readdir(run)).sort(), files)
})

test('the history has every epoch, and the model is its best one', async () => {
  const {model, run} = await trainedRun()
  const rows = parse(await readFile(join(run, 'history.csv')), {columns: true, cast: true})
  assert.equal(
    rows.map(({epoch}) => epoch),
    Array.from({length: 40}, (_, index) => index + 1),
  )
  assert.ok(rows.at(-1).loss < rows[0].loss / 2)
  const fitness = ({map50, map}) => 0.1 * map50 + 0.9 * map
  const evaluation = documentFrom(['evaluate', run])
  // The last epoch wins within one box's worth, and val has 32 boxes.
  const [best, last] = [Math.max(...rows.map(fitness)), fitness(rows.at(-1))]
  assert.ok(Math.abs(fitness(evaluation) - (best - last < 1 / 32 ? last : best)) < 0.002)
  assert.ok(Math.abs(evaluation.map50 - model.valMap50) < 0.002)
})

test('evaluate names the photos that the model or its ancestor was trained on, whatever they are called now', async () => {
  const {run, manifest, photos} = await trainedRun()
  const cwd = scratchFolder()
  const others = await drawDataset(join(cwd, 'others'), {train: 8, val: 4}, {...TINY_PHOTOS, seed: 1})
  const child = documentFrom(['train', '--from', run, '--epochs', 1], {input: others, cwd})
  const renamed = {...manifest.images[3], path: 'renamed.jpg', split: 'val'}
  await cp(join(photos, manifest.images[3].path), join(others.root, renamed.path))
  const input = {...others, images: [...others.images, renamed]}
  const {stdout, stderr} = strawberry(['evaluate', child.path, '--data', '-'], {input})
  assert.equal(JSON.parse(stdout).seenInTraining, ['renamed.jpg'])
  assert.match(stderr, /was trained on 1 photo/)
  assert.not.match(stdout + JSON.stringify(child), 'trainedOn')
})

test('fusing a trained network leaves its raw outputs as they were', async () => {
  const {model, photos} = await trainedRun()
  assert.ok((await fusionError(model.path, join(photos, 'images/train/bed0000.jpg'))) < 1e-4)
})

test('a project folder can be moved', async () => {
  const {run} = await trainedRun()
  const moved = scratchFolder()
  await cp(dirname(run), moved, {recursive: true})
  const model = documentFrom(['reparam', 'run'], {cwd: moved})
  assert.is(model.data, join(moved, 'run/manifest.json'))
  assert.equal(documentFrom(['inspect', model.path]), model)
  await rm(join(moved, 'photos'), {recursive: true})
  assert.is(strawberry(['evaluate', 'run'], {cwd: moved}).status, 1)
})

test('--static fixes the input, and gives the same boxes', async () => {
  const {run, photos} = await trainedRun()
  const out = join(scratchFolder(), 'fixed.onnx')
  documentFrom(['reparam', run, '--static', '96x64', '--out', out])
  const boxesBy = (model) =>
    documentFrom(['detect', join(photos, 'images/val'), '--model', model]).images.map(({boxes}) =>
      boxes.map((box) => [box.class, box.xyxy.map(Math.round)]),
    )
  assert.equal(boxesBy(out), boxesBy(run))
  assertRefused(strawberry(['detect', photos, '--model', out, '--size', 128]), 2, /96×64 only/)
})

test('reparam refuses what it cannot fuse or may not replace', async () => {
  const {run, model} = await trainedRun()
  const cwd = scratchFolder()
  await writeFile(join(cwd, 'notes.onnx'), 'my notes')
  await writeFile(join(cwd, 'text.safetensors'), 'not a model at all')
  await writeFile(join(cwd, 'cut.safetensors'), (await readFile(model.path)).subarray(0, -400))
  for (const [args, exitCode, message] of [
    [[run, '--out', 'notes.onnx'], 1, /notes\.onnx already exists/],
    [['notes.onnx'], 1, /fused already/],
    [['text.safetensors'], 1, /text\.safetensors is not a model/],
    [['cut.safetensors'], 1, /cut\.safetensors is damaged/],
    [['gone.safetensors'], 1, /gone\.safetensors: no such file/],
    [[], 1, /no model given/],
    [[run, '--static', '100x100'], 2, /multiples of 32/],
    [[run, '--max-drop', 0.1], 2, /go with --int8/],
  ]) {
    assertRefused(strawberry(['reparam', ...args], {cwd}), exitCode, message)
  }
  assertRefused(strawberry(['reparam'], {input: ''}), 1, /^strawberry reparam: no input\n$/)
  assert.is(await readFile(join(cwd, 'notes.onnx'), 'utf8'), 'my notes')
})

test.run()
