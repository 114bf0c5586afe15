// What a command may replace, and what it must not pass over.
import {execFileSync, spawn} from 'node:child_process'
import {once} from 'node:events'
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import {join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {drawDataset} from '../../fixtures/field.js'
import {assertRefused, documentFrom, strawberry} from '../support/cli.js'
import {scratchFolder} from '../support/scratch.js'

const SMALL = {width: 96, height: 64}

async function project() {
  const cwd = scratchFolder()
  await drawDataset(join(cwd, 'photos'), 3, SMALL)
  const run = (line, options) => strawberry(line.split(' '), {cwd, ...options})
  return {at: (path) => join(cwd, path), run, read: (line) => documentFrom(line.split(' '), {cwd})}
}

test('each step replaces its own manifest only while nobody has edited it', async () => {
  const {at, run, read} = await project()
  for (const [line, file] of [
    ['dataset photos --out a.json', 'a.json'],
    ['split photos --out b.json', 'b.json'],
    ['detect photos --size 96 --out c.json', 'c.json'],
    ['augment photos --mirror --out d', 'd/manifest.json'],
  ]) {
    read(line)
    read(line)
    const saved = JSON.parse(readFileSync(at(file)))
    saved.images[0].boxes.push({class: 'ripe', xyxy: [1, 1, 9, 9]})
    writeFileSync(at(file), JSON.stringify(saved))
    assertRefused(run(line), 1, /may hold edits[\s\S]*--force/)
    assert.equal(JSON.parse(readFileSync(at(file))), saved)
  }
  read('split photos --out b.json --force')
  assertRefused(run('dataset photos --out b.json'), 1, /already exists/)
})

test("split keeps another dataset's split, though its photos have the same names, and follows one that has moved", async () => {
  const {at, run, read} = await project()
  await drawDataset(at('others'), 3, {...SMALL, seed: 1})
  read('split photos --out split.json')
  assertRefused(run('split others --out split.json'), 1, /split of other photos, in photos/)
  renameSync(at('photos'), at('moved'))
  assert.match(run('split moved --out split.json').stderr, /Keeping the earlier splits/)
})

test("--force spares the command's own photos and labels, by whatever name", async () => {
  const {at, run, read} = await project()
  read('dataset photos --out farm.json')
  symlinkSync(at('farm.json'), at('link.json'))
  for (const [line, out, cwd = at('.')] of [
    ['detect photos', 'photos/images/bed0000.jpg'],
    ['split photos', 'photos/labels/bed0000.txt'],
    ['dataset', 'classes.txt', at('photos')],
    ['dataset farm.json --classes ripe', 'link.json'],
    ['evaluate --data=farm.json', 'farm.json'],
  ]) {
    const before = readFileSync(join(cwd, out))
    assertRefused(run(`${line} --out ${out} --force`, {cwd}), 1, /never replaced/)
    assert.equal(readFileSync(join(cwd, out)), before)
  }
})

test('an export does not go where its own labels are', async () => {
  const {run, read} = await project()
  read('dataset photos --out labels/farm.json')
  assertRefused(run('dataset labels/farm.json --to coco --out labels --force'), 1, /holds labels.farm.json/)
})

test('a pipe and a read-only file are refused, and a private file stays private', async () => {
  if (process.platform === 'win32') return
  const {at, run, read} = await project()
  execFileSync('mkfifo', [at('pipe')])
  assertRefused(run('dataset photos --out pipe'), 1, /pipe or a device/)
  writeFileSync(at('kept.json'), 'mine', {mode: 0o444})
  assertRefused(run('dataset photos --out kept.json --force'), 1, /read-only/)
  chmodSync(at('kept.json'), 0o600)
  read('dataset photos --out kept.json --force')
  assert.is(statSync(at('kept.json')).mode & 0o777, 0o600)
})

test('a photo that is put among our pictures or copies is still a photo, and augment leaves those pictures alone', async () => {
  const {at, run, read} = await project()
  read('dataset photos --draw photos/seen')
  read('augment photos --mirror --out photos/copies')
  assertRefused(run('augment photos --out photos/seen'), 1, /already holds other files/)
  for (const folder of ['seen', 'copies']) copyFileSync(at('photos/images/bed0000.jpg'), at(`photos/${folder}/new.jpg`))
  for (const input of ['photos', 'photos/*', 'photos/**/*.jpg']) {
    const paths = read(`detect ${input} --size 96`).images.map(({path}) => path)
    assert.equal(paths.filter((path) => !path.startsWith('images/')).sort(), ['copies/new.jpg', 'seen/new.jpg'], input)
  }
})

test('a picture that cannot be read is reported, unless it is the raw form of a photo', async () => {
  const {at, run} = await project()
  copyFileSync(at('photos/images/bed0000.jpg'), at('photos/images/old.jpe'))
  for (const name of ['bed0000.DNG', 'alone.dng', 'map.jp2']) writeFileSync(at(`photos/images/${name}`), 'pixels')
  for (const input of ['photos', 'photos/images/*']) {
    const {status, stdout} = run(`detect ${input} --size 96`)
    const {images} = JSON.parse(stdout)
    assert.equal([status, images.length], [1, 6])
    assert.equal(
      images.filter(({error}) => error).map(({path}) => path.split('/').at(-1)),
      ['alone.dng', 'map.jp2'],
    )
  }
  assert.match(run('dataset photos').stderr, /2 pictures: .*alone\.dng/)
})

test('an export that is interrupted or killed leaves nothing behind for long', async () => {
  const {at, read} = await project()
  const staging = new URL('../../dist/core/steps/dataset/export/staging.js', import.meta.url)
  const program = `await (await import('${staging}')).fillFolder(process.argv[1], () => new Promise(() => {
    setInterval(() => {}, 1000)
    console.log()
  }))`
  const child = spawn(process.execPath, ['--input-type=module', '-e', program, at('out')])
  await once(child.stdout, 'data')
  assert.is(readdirSync(at('out')).length, 1)
  child.kill('SIGINT')
  await once(child, 'close')
  assert.equal(readdirSync(at('out')), [])
  mkdirSync(at('out/.partial-abc123'))
  read('dataset photos --to coco --out out')
  assert.not.ok(existsSync(at('out/.partial-abc123')))
})

test.run()
