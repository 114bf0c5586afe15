// Times `strawberry dataset` on drawn photos with ten boxes each, in every format that it writes.
// Usage: node bench/speed/dataset.js [PHOTOS=50000] [FORMAT...]
import {execFileSync, spawnSync} from 'node:child_process'
import {mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {dirname, join} from 'node:path'
import {table} from '#cli/table.js'
import {rounded} from '#core/base/geometry/box.js'
import {seededRandom} from '#core/base/random.js'
import {WRITERS} from '#core/steps/dataset/export/export.js'
import {CLASSES, drawPhoto} from '../../fixtures/field.js'
import {PROGRAM} from '../../test/support/cli.js'

const count = Number(process.argv[2] ?? 50_000)
const formats = process.argv.length > 3 ? process.argv.slice(3) : Object.keys(WRITERS)
const size = {width: 640, height: 480}
const REPORT_USAGE = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`

const jpeg = await drawPhoto(0, size).photo.jpeg({quality: 20}).toBuffer()
const random = seededRandom('dataset bench')

/** A comment at the start makes every file different, in 5,000 sizes. */
function photoBytes(index) {
  const comment = Buffer.alloc(16 + (index % 5000), `${index} `)
  const marker = Buffer.from([0xff, 0xfe, (comment.length + 2) >> 8, (comment.length + 2) & 0xff])
  return Buffer.concat([jpeg.subarray(0, 2), marker, comment, jpeg.subarray(2)])
}

function randomBox() {
  const [left, top] = [random.uniform(0, size.width - 60), random.uniform(0, size.height - 60)]
  const xyxy = rounded([left, top, left + random.uniform(10, 60), top + random.uniform(10, 60)])
  return {class: CLASSES[random.index(2)], xyxy}
}

function writeDataset(folder, writer) {
  const write = (path, content) => {
    mkdirSync(dirname(join(folder, path)), {recursive: true})
    writeFileSync(join(folder, path), content)
  }
  const images = Array.from({length: count}, (_, index) => {
    const split = index % 7 === 0 ? 'val' : 'train'
    const path = `${writer.folderFor({split})}/photo${index}.jpg`
    write(path, photoBytes(index))
    return {path, ...size, split, boxes: Array.from({length: 10}, randomBox)}
  })
  for (const [path, text] of writer.files({classes: CLASSES, images})) write(path, text)
}

// Another process writes the files, as on Linux a child's peak memory starts from its parent's.
if (process.env.WRITE_DATASET_TO) {
  writeDataset(process.env.WRITE_DATASET_TO, WRITERS[formats[0]])
  process.exit()
}

const rows = [['format', 'photos', 'boxes', 'seconds', 'CPU seconds', 'peak MB']]
for (const format of formats) {
  const folder = mkdtempSync(join(tmpdir(), 'strawberry-bench-'))
  try {
    const env = {...process.env, WRITE_DATASET_TO: join(folder, 'data')}
    execFileSync(process.execPath, [process.argv[1], String(count), format], {env})
    const out = join(folder, 'manifest.json')
    const started = performance.now()
    const args = ['--import', REPORT_USAGE, PROGRAM, 'dataset', join(folder, 'data'), '--out', out]
    const {status, stderr} = spawnSync(process.execPath, args, {stdio: ['ignore', 'ignore', 'pipe'], encoding: 'utf8'})
    const seconds = (performance.now() - started) / 1000
    if (status !== 0) throw new Error(stderr)
    const {userCPUTime, systemCPUTime, maxRSS} = JSON.parse(stderr.trim().split('\n').at(-1))
    const {images} = JSON.parse(readFileSync(out, 'utf8'))
    const boxes = images.reduce((sum, image) => sum + image.boxes.length, 0)
    const cpuSeconds = (userCPUTime + systemCPUTime) / 1e6
    rows.push([format, images.length, boxes, seconds.toFixed(1), cpuSeconds.toFixed(1), Math.round(maxRSS / 1024)])
  } finally {
    rmSync(folder, {recursive: true})
  }
}
console.log(table(rows))
