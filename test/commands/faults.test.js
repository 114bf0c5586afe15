// What goes wrong on a real machine with real files, across the commands.
import {spawnSync} from 'node:child_process'
import {copyFileSync, mkdirSync, readFileSync, truncateSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {crc32} from 'node:zlib'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {drawDataset} from '../../fixtures/field.js'
import {assertRefused, documentFrom, PROGRAM, strawberry} from '../support/cli.js'
import {scratchFolder} from '../support/scratch.js'

async function project(counts = {train: 2, val: 3}) {
  const cwd = scratchFolder()
  const manifest = await drawDataset(join(cwd, 'photos'), counts, {width: 96, height: 64})
  const run = (line, options) => strawberry(line.split(' '), {cwd, ...options})
  return {cwd, manifest, run, read: (line, options) => documentFrom(line.split(' '), {cwd, ...options})}
}

test('a corrupt photo in a dataset costs that photo only, and every later step says so', async () => {
  const {cwd, run} = await project()
  writeFileSync(join(cwd, 'photos/images/val/bed0003.jpg'), 'not a photo')
  const found = run('detect photos --split val --size 96')
  assert.is(found.status, 1)
  assert.equal(
    JSON.parse(found.stdout).images.map(({error}) => Boolean(error)),
    [false, true, false],
  )
  const scored = run('evaluate --data photos --size 96')
  assert.is(scored.status, 1)
  const {labels, missing, model} = JSON.parse(scored.stdout)
  assert.equal([labels.photos, missing.map(({path}) => path), model.arch], [2, ['images/val/bed0003.jpg'], 'berry'])
  const merged = run('dataset', {input: found.stdout})
  assert.is(merged.status, 1)
  assert.match(merged.stderr, /1 of 3 photos could not be read/)
})

test('a result that cannot be written is an error, and comes before the work if it can', async () => {
  const {cwd, run} = await project()
  assertRefused(run('detect photos --out photos/classes.txt/found.json'), 1, /classes\.txt is a file/)
  if (process.platform !== 'linux') return
  for (const [line, message] of [
    ['ulimit -f 1; "$@" > cut.json', /file too large/],
    ['"$@" > /dev/full', /no space left/],
  ]) {
    const args = ['-c', line, 'sh', process.execPath, PROGRAM, 'dataset', 'photos']
    assertRefused(spawnSync('sh', args, {cwd, encoding: 'utf8'}), 1, message)
  }
})

test('what we drew or exported is not taken for photos, and a corrected export is not passed over in silence', async () => {
  const {cwd, run, read} = await project(3)
  mkdirSync(join(cwd, 'photos/seen'))
  read('dataset photos --draw photos/seen --to cvat --out photos/labelled')
  for (const input of ['photos', 'photos/*', 'photos/**/*.jpg'])
    assert.is(read(`detect ${input} --size 96`).images.length, 3, input)
  writeFileSync(join(cwd, 'photos/labelled/corrected.xml'), '')
  assert.match(run('dataset photos').stderr, /changed since, 1 folder: photos.labelled/)
})

test('where two sources give one fruit two classes, the first decides', async () => {
  const {manifest, run} = await project(2)
  const other = {ripe: 'unripe', unripe: 'ripe'}
  const images = manifest.images.map((image) => ({
    ...image,
    boxes: image.boxes.map((box) => ({...box, class: other[box.class]})),
  }))
  const {stdout, stderr} = run('dataset photos -', {input: {...manifest, images}})
  const classesIn = ({images}) => images.flatMap(({boxes}) => boxes.map((box) => box.class))
  assert.equal(classesIn(JSON.parse(stdout)), classesIn(manifest))
  assert.match(stderr, /disagree on a fruit's class in 2 photos/)
})

test("split keeps its own earlier splits over the source's, and warns of twins in the source's", async () => {
  const {cwd, run, read} = await project({train: 6, val: 2, test: 2})
  const splitsOf = ({images}) => images.map(({split}) => split)
  assert.equal(
    splitsOf(read('split photos --ratios 20,40,40 --out split.json')),
    splitsOf(read('split photos --out split.json')),
  )
  copyFileSync(join(cwd, 'photos/images/train/bed0000.jpg'), join(cwd, 'photos/images/test/bed0009.jpg'))
  assert.match(run('split photos').stderr, /divide 1 of the groups/)
})

test("augment never gives one dataset's copy the name of another's", async () => {
  const {cwd, read} = await project(1)
  await drawDataset(join(cwd, 'others'), 1, {seed: 1})
  const [first, second] = ['photos', 'others'].map((name) => read(`augment ${name}`).images.at(-1).path)
  assert.is.not(first, second)
})

test('input past a limit is refused in little memory', async () => {
  const {cwd, manifest, run} = await project()
  for (const name of ['huge.json', 'huge.onnx', 'huge.safetensors']) {
    writeFileSync(join(cwd, name), '')
    truncateSync(join(cwd, name), 1100 * 2 ** 20)
  }
  const png = await (await import('sharp'))
    .default(join(cwd, 'photos', manifest.images[0].path))
    .png()
    .toBuffer()
  for (const at of [16, 20]) png.writeUInt32BE(20_000, at)
  png.writeUInt32BE(crc32(png.subarray(12, 29)), 29)
  writeFileSync(join(cwd, 'huge.png'), png)
  const [image] = manifest.images
  writeFileSync(
    join(cwd, 'crowded.json'),
    JSON.stringify({...manifest, images: [{...image, boxes: Array(10_001).fill(image.boxes[0])}]}),
  )
  writeFileSync(join(cwd, 'deep.xml'), `<annotations>${'<a>'.repeat(1e6)}`)
  writeFileSync(
    join(cwd, 'peak.cjs'),
    "process.on('exit', () => require('fs').writeFileSync('peak', String(process.resourceUsage().maxRSS)))",
  )

  for (const [line, message] of [
    ['evaluate huge.json --data photos', /limit of 500 MB/],
    ['dataset huge.json', /limit of 500 MB/],
    ['inspect huge.onnx', /limit of 1024 MB/],
    ['inspect huge.safetensors', /limit of 1024 MB/],
    ['detect huge.png --size 96', /300 megapixels/],
    ['split crowded.json', /limit of 10000 boxes/],
    ['dataset deep.xml', /64 deep/],
  ]) {
    const {status, stderr} = run(line, {env: {NODE_OPTIONS: '--max-old-space-size=128 --require ./peak.cjs'}})
    assertRefused({status, stdout: '', stderr}, 1, message)
    assert.ok(Number(readFileSync(join(cwd, 'peak'))) < 600_000, line)
  }
})

test.run()
