// The count from videos made by moving a camera along rows of real photos, against the fruit found on those photos.
import {existsSync, mkdirSync} from 'node:fs'
import {join} from 'node:path'
import sharp from 'sharp'
import {table} from '#cli/table.js'
import {photoPath} from '#core/base/documents/manifest.js'
import {seededRandom} from '#core/base/random.js'
import {scaledToLongSide} from '#core/media/image/photo.js'
import {panAlong, passLeaf, viewOf, writeVideo} from '../../fixtures/film.js'
import {ours, temporaryFolder} from '../support/programs.js'

const [model, source, split, most = Infinity, folder = temporaryFolder()] = process.argv.slice(2)
if (!split)
  throw new Error(
    'Usage: node bench/detection/video-count.js MODEL SOURCE SPLIT [PHOTOS OF EACH SHAPE] [FOLDER TO KEEP THE VIDEOS IN]',
  )

const PHOTOS_IN_ROW = 6
const LONG_SIDE = 1024
const FRAMES = [
  {width: 768, height: 576},
  {width: 576, height: 768},
]
const CAMERAS = {
  slow: {step: 0.01, shake: 0.002, zoom: 0.1, leafEvery: 120},
  steady: {step: 0.03, shake: 0.01, zoom: 0.1, leafEvery: 40},
  jerky: {step: 0.1, shake: 0.05, zoom: 0.1, leafEvery: 16},
  ahead: {step: 0.03, shake: 0.01, ahead: 1.4, leafEvery: 40},
}

/** Side by side, each at the scale at which the model sees it alone, with soil between them. */
async function rowOf(paths, view) {
  const cell = {...view, fit: 'contain', background: '#463c32'}
  const photos = await Promise.all(
    paths.map((path) => sharp(path).autoOrient().resize(cell).png({compressionLevel: 0}).toBuffer()),
  )
  const {data, info} = await (photos.length > 1
    ? sharp(photos, {join: {across: paths.length, shim: 48, background: cell.background}})
    : sharp(photos[0])
  )
    .removeAlpha()
    .raw()
    .toBuffer({resolveWithObject: true})
  return {data, width: info.width, height: info.height}
}

const stills = ours('detect', source, '--split', split, '--model', model)
// Upright photos are filmed upright. Squarer ones would not fit a frame at their scale.
const beds = FRAMES.flatMap((size) => {
  const fitting = stills.images.filter(
    ({width, height}) => (size.width > size.height ? width / height : height / width) >= 1.3,
  )
  const photos = seededRandom('rows').shuffled(fitting).slice(0, Number(most))
  const starts = [...photos.keys()].filter((at) => at % PHOTOS_IN_ROW === 0)
  return starts.map((at) => ({size, photos: photos.slice(at, at + PHOTOS_IN_ROW)}))
})
const photos = beds.flatMap((bed) => bed.photos)
const found = photos
  .flatMap(({boxes, width, height}) =>
    boxes.map(({xyxy}) => (LONG_SIDE * (xyxy[2] - xyxy[0])) / Math.max(width, height)),
  )
  .sort((a, b) => a - b)
const berry = found[found.length >> 1]

const rows = []
for (const [name, {leafEvery, ...camera}] of Object.entries(CAMERAS)) {
  const videos = join(folder, name)
  mkdirSync(videos, {recursive: true})
  const moves = []
  for (const [row, {size, photos}] of beds.entries()) {
    const view = scaledToLongSide(size, LONG_SIDE)
    const scene = await rowOf(
      photos.map((photo) => photoPath(stills, photo)),
      view,
    )
    const poses = panAlong(scene, view.width, {...camera, seed: row})
    moves.push(...poses.slice(1).map(({x, y}, at) => Math.hypot(x - poses[at].x, y - poses[at].y)))
    const frames = function* () {
      for (const [at, pose] of poses.entries()) {
        const frame = viewOf(scene, pose, size)
        passLeaf(frame, at, leafEvery)
        yield frame
      }
    }
    const path = join(videos, `row${row}.mp4`)
    if (!existsSync(path))
      await writeVideo(path, frames(), size, ['-pix_fmt', 'yuv420p', '-preset', 'ultrafast', '-crf', '18'])
  }
  const {images} = ours('detect', videos, '--model', model, '--out', `${videos}.json`)
  const counted = Object.values(ours('count', `${videos}.json`).total).reduce((sum, count) => sum + count)
  const leaps = moves.filter((move) => move > berry).length / moves.length
  rows.push({name, frames: images.length, leaps, counted, error: counted / found.length - 1})
}

const percent = (share) => `${(100 * share).toFixed(1)}%`
console.log(`${found.length} fruit found on ${photos.length} stills`)
console.log(
  table([
    ['camera', 'frames', "moves over a berry's width", 'counted', 'error'],
    ...rows.map(({name, frames, leaps, counted, error}) => [name, frames, percent(leaps), counted, percent(error)]),
  ]),
)
// Seen from the side, the fruit of a flat photo is squashed, so the stills are only a rough answer for that camera.
process.exitCode = rows.every(({name, error}) => CAMERAS[name].ahead || Math.abs(error) <= 0.05) ? 0 : 1
