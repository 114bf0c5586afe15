import {execFileSync, spawn} from 'node:child_process'
import {once} from 'node:events'
import {readdirSync, readFileSync, writeFileSync} from 'node:fs'
import {join, relative} from 'node:path'
import {text} from 'node:stream/consumers'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {assertRefused, documentFrom, PROGRAM, strawberry} from '../support/cli.js'
import {colourModel, colourPhoto, constantModel, RIPE, saveModel, UNRIPE} from '../support/graphs.js'
import {scratchFolder} from '../support/scratch.js'

const model = saveModel(colourModel())
const png = await colourPhoto().png().toBuffer()

function field(names = ['a.png', 'b.png', 'c.png']) {
  const folder = scratchFolder()
  for (const name of names) writeFileSync(join(folder, name), png)
  return folder
}

test('a folder gives a manifest of predictions, and a second run leaves out its own pictures', () => {
  const cwd = field(['a.png'])
  const args = ['detect', '.', '--model', model, '--draw', 'seen', '--out', 'found.json']
  const found = documentFrom(args, {cwd})
  assert.equal([found.root, found.classes], [cwd, ['ripe', 'unripe']])
  assert.equal(found.predicted, {model, confidence: 0.25, threshold: 0.25, size: 128, nmsIou: 0.5, nmsPerClass: false})
  assert.equal(
    found.images.map(({path, width, height, boxes}) => [path, width, height, boxes.map((box) => box.xyxy)]),
    [['a.png', 256, 144, [RIPE, UNRIPE]]],
  )
  assert.equal(readdirSync(join(cwd, 'seen')), ['.strawberry-derived', 'a.jpg'])
  const predicted = {...found.predicted, model: relative(cwd, model)}
  assert.equal(JSON.parse(readFileSync(join(cwd, 'found.json'))), {...found, root: '.', predicted})
  assert.equal(documentFrom(args, {cwd}), found)
})

test('a piped source gives one split, with stages in place of its labels', () => {
  const image = (path, split) => ({
    path,
    split,
    group: 'row',
    width: 256,
    height: 144,
    boxes: [{class: 'leaf', xyxy: [0, 0, 9, 9]}],
  })
  const input = {
    format: 'strawberry.manifest',
    version: 1,
    root: field(),
    classes: ['leaf'],
    images: [image('a.png', 'train'), image('b.png', 'test')],
  }
  const {images} = documentFrom(['detect', '--model', model, '--split', 'test', '--stages'], {input})
  assert.equal(
    images.map(({path, split, group, boxes}) => [path, split, group, boxes.map((box) => box.class)]),
    [['b.png', 'test', 'row', ['mature', 'immature']]],
  )
})

test('a corrupt photo costs that photo only, and the exit code is 1', () => {
  const folder = field()
  writeFileSync(join(folder, 'b.png'), png.subarray(0, png.length / 2))
  const {status, stdout, stderr} = strawberry(['detect', folder, '--model', model, '--draw', join(folder, 'seen')])
  assert.is(status, 1)
  assert.match(stderr, /1 of 3 photos could not be read:\n.*b\.png/)
  assert.equal(
    JSON.parse(stdout).images.map(({boxes, error}) => [boxes?.length, typeof error]),
    [
      [2, 'undefined'],
      [undefined, 'string'],
      [2, 'undefined'],
    ],
  )
  assert.equal(readdirSync(join(folder, 'seen')), ['.strawberry-derived', 'a.jpg', 'c.jpg'])
})

test('dataset merges shards to the unsharded output, and refuses any that are missing, repeated or of another model', () => {
  const folder = field()
  const args = ['detect', ...['c.png', 'a.png', 'b.png'].map((name) => join(folder, name)), '--model', model]
  const files = [1, 2, 3, 4].map((index) => join(folder, `shard-${index}.json`))
  const shards = files.map((file, at) => documentFrom([...args, '--shard', `${at + 1}/4`, '--out', file]))
  assert.equal(
    shards.map(({images}) => images.map(({path}) => path)),
    [['a.png'], ['b.png'], ['c.png'], []],
  )
  assert.equal(documentFrom(['dataset', ...files.toReversed()]), documentFrom(args))
  assertRefused(strawberry(['dataset', ...files.slice(0, 3)]), 1, /shard 4\/4 is missing/)
  assertRefused(strawberry(['dataset', files[0]]), 1, /shard 2\/4 is missing/)
  assertRefused(strawberry(['dataset', ...files, files[1]]), 1, /shard 2\/4 is repeated/)
  const other = saveModel({...colourModel(), docString: 'trained again'})
  documentFrom([...args.with(-1, other), '--shard', '4/4', '--out', files[3]])
  assertRefused(strawberry(['dataset', ...files]), 1, /not shards of one run/)
})

test('a closed pipe is quiet', async () => {
  for (const flags of [[], ['--jsonl']]) {
    const child = spawn(process.execPath, [PROGRAM, 'detect', field(), '--model', model, ...flags])
    child.stdout.destroy()
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')])
    assert.equal([status, stderr], [0, ''])
  }
})

test('one photo loads no package that it has no use for', () => {
  const env = {...process.env, NODE_V8_COVERAGE: scratchFolder(), XDG_CACHE_HOME: scratchFolder()}
  execFileSync(process.execPath, [PROGRAM, 'detect', field(['a.png']), '--model', model], {env})
  const [coverage] = readdirSync(env.NODE_V8_COVERAGE)
  const {result} = JSON.parse(readFileSync(join(env.NODE_V8_COVERAGE, coverage)))
  // The bundle names each module's function after its path.
  const run = result.flatMap(({url, functions}) => [
    url,
    ...functions.flatMap(({functionName, ranges}) => (ranges[0].count > 0 ? functionName : [])),
  ])
  const watched = ['sharp', 'tfjs', 'yaml', 'fast-glob', 'piscina', 'heic-decode', 'cli-progress', '@observablehq']
  assert.equal(
    watched.filter((name) => run.some((path) => path.includes(`/${name}`))),
    ['sharp'],
  )
})

test('each mistake gets one message and its exit code', () => {
  const cwd = field()
  writeFileSync(join(cwd, 'broken.onnx'), 'not a model')
  const classifier = saveModel(constantModel([[1, 2, 3]], {metadata: {names: "['a']"}}))
  const cases = [
    [['z.png', '--model', model], 1, /z\.png: no such file/],
    [['.', '--model', 'broken.onnx'], 1, /broken\.onnx is not an ONNX model/],
    [['.', '--model', classifier], 1, /^strawberry detect: \S+ is not a YOLO detector.*\n$/],
    [['.', '--model', model, '--out', 'a.png'], 1, /a\.png is a photo/],
    [['.', '--model', model, '--shard', '5/4'], 2, /such as 1\/4/],
    [['.', '--model', model, '--confidnce', '0.5'], 2, /--confidnce/],
  ]
  for (const [args, exitCode, message] of cases)
    assertRefused(strawberry(['detect', ...args], {cwd}), exitCode, message)
  assertRefused(strawberry(['detect', '--model', model], {input: ''}), 1, /no input/)
})

test.run()
