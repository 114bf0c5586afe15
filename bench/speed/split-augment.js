// Times `split` and `augment` on growing numbers of photos. The time for each photo should not grow.
// Usage: node bench/speed/split-augment.js [SPLIT_COUNTS] [AUGMENT_COUNTS], such as 5000,50000 100,1000
import {execFileSync} from 'node:child_process'
import {mkdtempSync, rmSync} from 'node:fs'
import {availableParallelism, tmpdir} from 'node:os'
import {join} from 'node:path'
import {fileURLToPath} from 'node:url'
import pMap from 'p-map'
import {createManifest} from '#core/base/documents/manifest.js'
import {seededRandom} from '#core/base/random.js'
import {pixelsToSharp} from '#core/media/image/photo.js'

const PROGRAM = fileURLToPath(new URL('../../bin/run.js', import.meta.url))
const CLASSES = ['ripe', 'unripe']
const SIZE = {width: 640, height: 480}

/** Random blotches with ten boxes. Every tenth photo mirrors one about half as far along, so there are pairs to find. */
async function drawPhoto(root, index) {
  const isCopy = index % 10 === 9
  const random = seededRandom('scale', isCopy ? 10 * Math.floor(index / 20) + (Math.floor(index / 10) % 2) : index)
  const data = Uint8Array.from({length: 32 * 24 * 3}, () => random.index(256))
  const path = `${index}.jpg`
  await pixelsToSharp({data, width: 32, height: 24}).resize(SIZE).flop(isCopy).toFile(join(root, path))
  const boxes = Array.from({length: 10}, () => {
    const [left, top] = [random.index(600), random.index(440)]
    return {class: CLASSES[random.index(2)], xyxy: [left, top, left + 40, top + 40]}
  })
  return {path, ...SIZE, boxes}
}

const [splitCounts, augmentCounts] = [process.argv[2] ?? '5000,50000', process.argv[3] ?? '100,1000'].map((list) =>
  list.split(',').map(Number),
)
const root = mkdtempSync(join(tmpdir(), 'strawberry-'))
try {
  const indices = Array(Math.max(...splitCounts, ...augmentCounts)).keys()
  const images = await pMap(indices, (index) => drawPhoto(root, index), {concurrency: availableParallelism()})
  const time = (args, count, remark) => {
    const input = JSON.stringify(createManifest({root, classes: CLASSES, images: images.slice(0, count)}))
    const start = performance.now()
    const output = execFileSync(process.execPath, [PROGRAM, ...args], {
      input,
      cwd: root,
      stdio: 'pipe',
      maxBuffer: 2 ** 30,
    })
    const ms = performance.now() - start
    const cells = [args.join(' '), count, (ms / 1000).toFixed(1), (ms / count).toFixed(2), remark(JSON.parse(output))]
    console.log(`| ${cells.join(' | ')} |`)
  }
  console.log(`${availableParallelism()} cores, photos of ${SIZE.width}×${SIZE.height}\n`)
  console.log('| command | photos | seconds | ms a photo | result |\n| --- | --- | --- | --- | --- |')
  for (const count of splitCounts) {
    const pairs = ({images}) => new Set(images.flatMap(({group}) => group ?? [])).size
    time(['split'], count, (result) => `${pairs(result)} pairs found, of ${Math.floor(count / 10)}`)
  }
  for (const recipe of ['rtf', 'straw']) {
    for (const count of augmentCounts)
      time(['augment', '--recipe', recipe], count, ({images}) => `${images.length} photos`)
  }
} finally {
  rmSync(root, {recursive: true})
}
