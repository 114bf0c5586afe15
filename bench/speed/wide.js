// Each way of using detection, on one photo and on many, from the shell and from a program. It takes about a minute.
// The small photos are rendered scenes of 640 px with their depth; the large ones are the same at 12 megapixels.
import {copyFileSync, mkdirSync, readdirSync, writeFileSync} from 'node:fs'
import {basename, join} from 'node:path'
import sharp from 'sharp'
import {loadDetector} from '#core/index.js'
import {startLabelling} from '#core/steps/label/label.js'
import {ours, temporaryFolder} from '../support/programs.js'

const [model = 'berry', many = 100] = process.argv.slice(2)
const [SMALL, LARGE] = [Number(many), Math.ceil(many / 10) + 1]
const SCALE = 6.25
const out = (name) => join(temporaryFolder(), name)

const synths = [1, Math.ceil(SMALL / 5) + 1].map((count) =>
  ours('synth', '--count', count, '--depth', '--out', out('scenes')),
)
const {root, images} = synths[1]
const depths = readdirSync(join(root, 'depth')).filter((name) => name.endsWith('.png'))

/** A folder of `count` photos and one of their depth pictures. */
async function inputOf(count, scale = 1) {
  const input = {count, photos: out('photos'), depth: out('depth')}
  for (const folder of [input.photos, input.depth]) mkdirSync(folder)
  const [width, height] = [images[0].width * scale, images[0].height * scale].map(Math.round)
  for (let index = 0; index < count; index++) {
    const {path} = images[index % images.length]
    const depth = depths.find((name) => name === basename(path).replace(/\.\w+$/, '.png'))
    const [photoCopy, depthCopy] = [join(input.photos, `${index}.jpg`), join(input.depth, `${index}.png`)]
    if (scale === 1) {
      copyFileSync(join(root, path), photoCopy)
      copyFileSync(join(root, 'depth', depth), depthCopy)
      continue
    }
    await sharp(join(root, path)).resize(width, height).jpeg({optimiseCoding: false}).toFile(photoCopy)
    await sharp(join(root, 'depth', depth))
      .resize(width, height, {kernel: 'nearest'})
      .toColourspace('grey16')
      .png({compressionLevel: 1})
      .toFile(depthCopy)
  }
  return {...input, intrinsics: [0.71 * width, 0.71 * width, width / 2, height / 2]}
}

const detect = ({photos}, ...flags) => ours('detect', photos, '--model', model, '--no-tile', ...flags)

function countWithReport(input) {
  const found = out('found.json')
  writeFileSync(found, JSON.stringify(detect(input)))
  return ours('count', found, '--by', 'folder', '--report', out('week'))
}

async function timed(work) {
  const [start, used] = [performance.now(), process.cpuUsage()]
  await work()
  const {user, system} = process.cpuUsage(used)
  return {seconds: (performance.now() - start) / 1000, cpuSeconds: (user + system) / 1e6}
}

async function inLibrary({photos}, options) {
  const detector = await loadDetector(model, {tile: false, ...options})
  for (const name of readdirSync(photos)) await detector.detect(join(photos, name))
  await detector.release()
}

async function label({photos}) {
  let labelling
  const cost = await timed(async () => {
    labelling = await startLabelling(photos, {model, out: out('farm.json'), port: 0})
  })
  await labelling.close()
  return cost
}

const JOBS = {
  '`detect`': (input) => detect(input),
  '`detect --outlines --points`': (input) => detect(input, '--outlines', '--points'),
  '`detect --depth`': (input) => detect(input, '--depth', input.depth, '--intrinsics', input.intrinsics),
  '`detect --stages`': (input) => detect(input, '--stages'),
  '`detect --draw`': (input) => detect(input, '--draw', out('seen')),
  '`count --report`': countWithReport,
  '`label`, until its page is served': label,
  "the library's `detect`, photo by photo": (input) => timed(() => inLibrary(input)),
  'the same with outlines and points': (input) => timed(() => inLibrary(input, {outlines: true, points: true})),
}

/** What each further photo adds, on the clock and on the CPU. */
function perPhoto(one, all, count) {
  const [clock, cpu] = ['seconds', 'cpuSeconds'].map((key) => ((1000 * (all[key] - one[key])) / (count - 1)).toFixed(1))
  return `${clock} (${cpu})`
}

const inputs = [await inputOf(1), await inputOf(SMALL), await inputOf(LARGE, SCALE)]
// This fills the cache of compiled code.
detect(inputs[0])
console.log(
  '| | one photo, s | each further photo, ms (CPU ms) | the same at 12 megapixels |\n| --- | --- | --- | --- |',
)
console.log(`| \`synth --depth\` | ${synths[0].seconds.toFixed(2)} | ${perPhoto(...synths, images.length)} | |`)
for (const [name, job] of Object.entries(JOBS)) {
  const [one, small, large] = [await job(inputs[0]), await job(inputs[1]), await job(inputs[2])]
  console.log(
    `| ${name} | ${one.seconds.toFixed(2)} | ${perPhoto(one, small, SMALL)} | ${perPhoto(one, large, LARGE)} |`,
  )
}
