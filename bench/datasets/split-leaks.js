// Hides copies of real photos under unrelated names, and checks that `split` keeps each photo with its copies.
// Usage: node bench/datasets/split-leaks.js PHOTOS [COUNT]
import {execFileSync} from 'node:child_process'
import {createHash} from 'node:crypto'
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {fileURLToPath} from 'node:url'
import pMap from 'p-map'
import {SPLITS} from '#core/base/documents/manifest.js'
import {seededRandom} from '#core/base/random.js'
import {findPhotos} from '#core/media/image/find.js'
import {pixelsToSharp, readPixels} from '#core/media/image/photo.js'

const PROGRAM = fileURLToPath(new URL('../../bin/run.js', import.meta.url))
const RATIOS = [70, 20, 10]

const cropped = (photo, {width, height}, share) =>
  photo.extract({
    left: Math.round(share * width),
    top: Math.round(share * height),
    width: Math.round((1 - 2 * share) * width),
    height: Math.round((1 - 2 * share) * height),
  })

const REQUIRED = {
  original: (photo) => photo,
  resized: (photo, {width}) => photo.resize(Math.round(0.4 * width)),
  brightened: (photo) => photo.linear(1.4, 10),
  mirrored: (photo) => photo.flop(),
}
/** Reported, but no reason to fail. */
const HARDER = {
  original: (photo) => photo,
  'turned by 90°': (photo) => photo.rotate(90),
  'turned by 12°': (photo) => photo.rotate(12),
  'cropped by 5% a side': (photo, size) => cropped(photo, size, 0.05),
  'padded to a square': (photo) => photo.resize(640, 640, {fit: 'contain'}),
}

/** Returns the number of photos whose copies cross splits, and the worst miss of a ratio in points. */
async function trial(files, changes) {
  const folder = mkdtempSync(join(tmpdir(), 'strawberry-'))
  const nameOf = (file, change) =>
    createHash('sha1')
      .update(`${files.indexOf(file)} ${change}`)
      .digest('hex')
  try {
    writeFileSync(join(folder, 'classes.txt'), 'fruit\n')
    const writeCopies = async (file) => {
      const pixels = await readPixels(file)
      for (const [change, apply] of Object.entries(changes)) {
        const stem = join(folder, nameOf(file, change))
        await apply(pixelsToSharp(pixels), pixels).toFile(`${stem}.jpg`)
        writeFileSync(`${stem}.txt`, '0 0.5 0.5 0.2 0.2\n')
      }
    }
    await pMap(files, writeCopies, {concurrency: 4})
    const {images} = JSON.parse(execFileSync(process.execPath, [PROGRAM, 'split', folder], {maxBuffer: 2 ** 28}))
    const byPath = new Map(images.map((image) => [image.path, image]))
    const copiesOf = (file) => Object.keys(changes).map((change) => byPath.get(`${nameOf(file, change)}.jpg`))
    for (const [index, change] of [...Object.keys(changes).entries()].slice(1)) {
      const found = files.map(copiesOf).filter((copies) => copies[0].group && copies[0].group === copies[index].group)
      console.log(`${change}: ${found.length} of ${files.length} recognised`)
    }
    const crossing = files.filter((file) => new Set(copiesOf(file).map(({split}) => split)).size > 1).length
    const shares = SPLITS.map((split) => (100 * images.filter((image) => image.split === split).length) / images.length)
    console.log(`${crossing} photos cross splits; shares ${shares.map((share) => share.toFixed(1)).join(', ')}\n`)
    return {crossing, miss: Math.max(...shares.map((share, split) => Math.abs(share - RATIOS[split])))}
  } finally {
    rmSync(folder, {recursive: true})
  }
}

const [photos, count = 100] = process.argv.slice(2)
if (!photos) throw new Error('Usage: node bench/datasets/split-leaks.js PHOTOS [COUNT]')
const names = seededRandom('leaks').shuffled(await findPhotos(photos))
const files = names.slice(0, Number(count)).map((name) => join(photos, name))
const {crossing, miss} = await trial(files, REQUIRED)
await trial(files, HARDER)
process.exitCode = crossing === 0 && miss <= 5 ? 0 : 1
