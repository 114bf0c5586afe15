import {spawn, spawnSync} from 'node:child_process'
import {once} from 'node:events'
import {mkdirSync, readdirSync, readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {createInterface} from 'node:readline'
import sharp from 'sharp'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {probeVideo} from '#core/media/video/probe.js'
import {CELL} from '#core/steps/count/crops.js'
import {assertClose} from '../support/assert.js'
import {assertRefused, documentFrom, PROGRAM, strawberry} from '../support/cli.js'
import {colourModel, colourPhoto, RIPE, saveModel} from '../support/graphs.js'
import {scratchFolder} from '../support/scratch.js'
import {colourFrame, colourVideo, videoTest} from '../support/video.js'

const model = saveModel(colourModel())
const linesOf = (text) => text.trimEnd().split('\n')

videoTest("a phone's folder is counted and drawn, without the video of a Live Photo", async () => {
  const cwd = scratchFolder()
  await colourPhoto()
    .withExif({IFD2: {DateTimeOriginal: '2024:06:12 23:30:00'}})
    .toFile(join(cwd, 'IMG_1.JPG'))
  await colourVideo(join(cwd, 'IMG_1.MOV'))
  await colourVideo(join(cwd, 'IMG_2.MOV'), 6, ['-metadata', 'creation_time=2024-06-14T11:00:00Z'])
  const args = ['detect', '.', '--model', model, '--stages', '--draw', 'seen']
  const found = documentFrom(args, {cwd})
  const last = found.images.at(-1)
  assert.equal([found.images.length, last.path, last.frame, last.time, last.width], [7, 'IMG_2.MOV', 5, 0.167, 256])
  assert.equal(
    last.boxes.map((box) => [box.id, box.class]),
    [
      [1, 'mature'],
      [2, 'immature'],
    ],
  )
  assertClose(last.boxes[0].xyxy, RIPE, 2)

  const {total, groups} = documentFrom(['count', '--by', 'date'], {input: found})
  assert.equal(total, {immature: 2, 'nearly-mature': 0, mature: 2})
  assert.equal(
    groups.map(({key}) => key.date),
    ['2024-06-12', '2024-06-14'],
  )

  assert.equal(
    readdirSync(join(cwd, 'seen')).filter((name) => name.includes('IMG')),
    ['IMG_1.jpg', 'IMG_2.mp4'],
  )
  assert.is((await probeVideo(join(cwd, 'seen/IMG_2.mp4'))).seconds, 0.2)
  assert.equal(documentFrom(args, {cwd}), found)
})

videoTest('a rendered row has a known count, and a contact sheet shows each fruit that was counted', async () => {
  const cwd = scratchFolder()
  const truth = documentFrom(['synth', '--video', '--count', '3', '--size', '160', '--out', 'row'], {cwd})
  const shown = truth.images.flatMap(({boxes}) => boxes).filter(({visible, ignore}) => visible >= 0.5 && !ignore)
  const fruit = new Set(shown.map(({id}) => id)).size
  const {total} = documentFrom(['count', 'row/manifest.json', '--draw', 'check'], {cwd})
  assert.equal([fruit > 5, total.ripe + total.unripe], [true, fruit])
  const rows = Math.ceil(total.ripe / 10) + Math.ceil(total.unripe / 10)
  const {height} = await sharp(join(cwd, 'check/row.mp4.sheet-1.jpg')).metadata()
  assert.is(Math.floor(height / CELL), rows)
})

videoTest('--draw never replaces the video itself', async () => {
  const cwd = scratchFolder()
  await colourVideo(join(cwd, 'a.mp4'))
  assertRefused(
    strawberry(['detect', 'a.mp4', '--model', model, '--draw', '.', '--force'], {cwd}),
    1,
    /one of the videos/,
  )
})

videoTest('a picture or a video that cannot be drawn costs no prediction', async () => {
  const cwd = scratchFolder()
  for (const folder of ['in/a', 'in/b', 'seen']) mkdirSync(join(cwd, folder), {recursive: true})
  await colourPhoto().toFile(join(cwd, 'in/a/1.png'))
  await colourVideo(join(cwd, 'in/b/2.mp4'), 3)
  for (const name of ['a', 'b']) writeFileSync(join(cwd, 'seen', name), 'in the way of a folder')
  const {status, stdout, stderr} = strawberry(['detect', 'in', '--model', model, '--draw', 'seen'], {cwd})
  assert.equal([status, JSON.parse(stdout).images.map(({boxes}) => boxes.length)], [1, [2, 2, 2, 2]])
  assert.match(stderr, /1\.jpg cannot be drawn: .*nor can 1 more/)
})

videoTest('later steps read --jsonl, and notice when it was cut short', async () => {
  const video = await colourVideo(join(scratchFolder(), 'row.mp4'))
  const {stdout: input} = strawberry(['detect', video, '--model', model, '--jsonl'])
  assert.equal(
    linesOf(input).map((line) => JSON.parse(line).frame),
    [0, 1, 2, 3, 4, 5],
  )
  assert.equal(documentFrom(['count'], {input}).total, {ripe: 1, unripe: 1})
  assert.is(documentFrom(['dataset'], {input}).images.length, 6)
  for (const command of ['count', 'dataset']) {
    const {status, stderr} = strawberry([command], {input: `${linesOf(input).slice(0, 5).join('\n')}\n`})
    assert.is(status, 1)
    assert.match(stderr, /was cut short/)
  }
})

videoTest('a damaged video costs that video only, and is never counted as a whole one', async () => {
  const folder = scratchFolder()
  const whole = readFileSync(await colourVideo(join(folder, 'a.mp4'), 45, ['-g', '1', '-movflags', 'faststart']))
  writeFileSync(join(folder, 'b.mp4'), whole.subarray(0, whole.length / 2))
  writeFileSync(join(folder, 'c.mp4'), 'no video')
  const {status, stdout: input, stderr} = strawberry(['detect', folder, '--model', model])
  assert.is(status, 1)
  assert.match(stderr, /2 of 3 files.*b\.mp4 breaks off after.*c\.mp4 cannot be read as a video/s)
  const counted = strawberry(['count'], {input})
  const {total, missing} = JSON.parse(counted.stdout)
  assert.equal([counted.status, total, missing], [1, {ripe: 1, unripe: 1}, 2])
})

test('without ffmpeg, a video says how to install it', () => {
  const cwd = scratchFolder()
  writeFileSync(join(cwd, 'a.mp4'), '')
  const options = {cwd, env: {...process.env, PATH: cwd}, encoding: 'utf8'}
  assertRefused(
    spawnSync(process.execPath, [PROGRAM, 'detect', 'a.mp4', '--model', model], options),
    1,
    /apt install ffmpeg/,
  )
})

videoTest('the frames of a tiled video say into how many tiles they were cut', async () => {
  const video = await colourVideo(join(scratchFolder(), 'far.mp4'), 2, ['-vf', 'pad=1280:720'])
  const {images} = documentFrom(['detect', video, '--model', model, '--tile'])
  assert.equal(
    images.map(({tiles}) => tiles > 1),
    [true, true],
  )
})

test('--raw answers each frame before the next is sent, and a part of one with an error', async () => {
  const child = spawn(process.execPath, [PROGRAM, 'detect', '--raw', 'bgr24:256x144', '--jsonl', '--model', model])
  const closed = once(child, 'close')
  const lines = createInterface({input: child.stdout})[Symbol.asyncIterator]()
  const answer = async () => JSON.parse((await lines.next()).value)
  const bgr = colourFrame.data.map((_, at) => colourFrame.data[at + 2 - 2 * (at % 3)])
  for (const number of [0, 1, 2]) {
    child.stdin.write(bgr)
    const {frame, boxes} = await answer()
    assert.equal([frame, boxes[0].id, boxes[0].class, boxes[0].xyxy], [number, 1, 'ripe', RIPE])
  }
  child.stdin.end(bgr.subarray(0, 100))
  assert.match((await answer()).error, /frame 3 ends after 100 bytes/)
  assert.equal([(await lines.next()).done, (await closed)[0]], [true, 1])
})

/** Sends the signal once `detect` has printed its first lines, and gives the exit status and all lines. */
async function interrupted(args, cwd, signal, input) {
  const child = spawn(process.execPath, [PROGRAM, 'detect', ...args, '--jsonl', '--draw', 'seen', '--model', model], {
    cwd,
  })
  const closed = once(child, 'close')
  if (input) child.stdin.write(input)
  const lines = []
  for await (const line of createInterface({input: child.stdout})) if (lines.push(line) === 3) child.kill(signal)
  return {
    status: (await closed)[0],
    lines,
    videos: readdirSync(join(cwd, 'seen')).filter((name) => name.includes('.mp4')),
  }
}

videoTest('a signal ends --raw in good order, with its video and its lines whole', async () => {
  const [cwd, frames] = [scratchFolder(), Buffer.concat(Array(3).fill(colourFrame.data))]
  const {status, lines, videos} = await interrupted(['--raw', 'rgb24:256x144'], cwd, 'SIGTERM', frames)
  assert.equal([status, lines.length, videos.length], [0, 3, 1])
  assert.ok((await probeVideo(join(cwd, 'seen', videos[0]))).seconds > 0)
  assert.equal(documentFrom(['count'], {input: `${lines.join('\n')}\n`}).total, {ripe: 1, unripe: 1})
})

videoTest('Ctrl-C in a video file leaves no part of its drawing', async () => {
  const cwd = scratchFolder()
  await colourVideo(join(cwd, 'a.mp4'), 600)
  const {status, videos} = await interrupted(['a.mp4'], cwd, 'SIGINT')
  assert.equal([status, videos], [null, []])
})

test('--track joins the photos of a folder in the order of their numbers', async () => {
  const folder = scratchFolder()
  for (const number of [9, 10, 11]) await colourPhoto().toFile(join(folder, `${number}.png`))
  const found = documentFrom(['detect', folder, '--model', model, '--track'])
  assert.equal(
    found.images.map(({path}) => path),
    ['9.png', '10.png', '11.png'],
  )
  assert.equal(documentFrom(['count'], {input: found}).total, {ripe: 1, unripe: 1})
})

test.run()
