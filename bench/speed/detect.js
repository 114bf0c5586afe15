// `detect` against Ultralytics at 640 px, side by side, in about three minutes on two cores. Each row sets ours against the
// export and the settings that do best in it. EXPORTS is a folder that support/export.py has filled.
import {execFileSync, spawnSync} from 'node:child_process'
import {copyFileSync, existsSync, readdirSync} from 'node:fs'
import {availableParallelism} from 'node:os'
import {basename, join} from 'node:path'
import {findPhotos} from '#core/media/image/find.js'
import {here, ours, predictLine, run, runAside, temporaryFolder, ultralytics} from '../support/programs.js'

const [install, exports, model, smallPhotos, largePhotos, anyVideo, count = 1000] = process.argv.slice(2)
if (!anyVideo)
  throw new Error('Usage: node bench/speed/detect.js PEER_INSTALL EXPORTS MODEL PHOTOS 12MP_PHOTOS VIDEO [COUNT]')
const SETTINGS = {size: 640, confidence: 0.25}
/** A smaller COUNT shortens everything, to try the script. */
const SHARE = Math.min(1, count / 1000)
const cores = availableParallelism()

async function copiesOf(source, length) {
  const [photos, folder] = [await findPhotos(source), temporaryFolder()]
  for (let index = 0; index < length; index++) {
    const photo = photos[index % photos.length]
    copyFileSync(join(source, photo), join(folder, `${index}-${basename(photo)}`))
  }
  return folder
}

/** Fifteen seconds of it at 1080p, with the profile and the bit rate of a phone. It is kept among the exports. */
function fullHd(source) {
  const frames = Math.ceil(450 * SHARE)
  const path = join(exports, `${basename(source)}.${frames}.mp4`)
  const encoding = ['-vf', 'scale=1920:1080', '-pix_fmt', 'yuv420p', '-preset', 'veryfast', '-b:v', '16M', '-an']
  if (!existsSync(path))
    execFileSync('ffmpeg', ['-v', 'error', '-i', source, '-frames:v', `${frames}`, ...encoding, path])
  return path
}

const lowest = (items, value) => items.toSorted((a, b) => value(a) - value(b))[0]
const fastest = (runs) => lowest(runs, ({rate}) => -rate)
function medianRun(times, once) {
  const runs = Array.from({length: Math.ceil(times * SHARE)}, once)
  return runs.sort((a, b) => a.seconds - b.seconds)[runs.length >> 1]
}

const detect = (source) =>
  ours('detect', source, '--model', model, '--size', SETTINGS.size, '--confidence', SETTINGS.confidence)
const nameOf = (path) => basename(path).replace(/_(fixed|free)_openvino_model/, ', OpenVINO INT8, $1 size')
function predict({model, batch = 1}, source, more) {
  const name = nameOf(model) + (batch > 1 ? `, batch ${batch}` : '')
  return {model, name, ...ultralytics(install, model, source, {...SETTINGS, batch, ...more})}
}

const [small, large, video] = [
  await copiesOf(smallPhotos, count),
  await copiesOf(largePhotos, Math.max(24, count / 8)),
  fullHd(anyVideo),
]
const {networks, trials} = run(join(install, 'bin/python'), [here('fastest.py'), exports, SHARE, small, large, video])
const {hardware, results} = ours('benchmark', model, '--size', SETTINGS.size, '--seconds', 2 * SHARE)
const theirNetwork = lowest(networks, ({ms}) => ms)

// The first run of each fills its caches of compiled code.
const single = await copiesOf(smallPhotos, 1)
detect(single)
const bin = here('../../bin/run.js')
const plainly = (...args) => {
  const start = performance.now()
  if (spawnSync(process.execPath, args, {stdio: 'ignore'}).status !== 0) throw new Error(`${args.join(' ')} failed`)
  return {seconds: (performance.now() - start) / 1000}
}
const ourStart = medianRun(11, () => plainly(bin, 'detect', single, '--model', model))
const emptyNode = medianRun(11, () => plainly('-e', '0'))
const starters = readdirSync(exports).filter((name) => /(\.onnx|_fixed_openvino_model)$/.test(name))
const starts = starters.map((name) => predict({model: join(exports, name)}, single))
const quickest = lowest(starts, ({seconds}) => seconds)
const theirStart = lowest([quickest, medianRun(3, () => predict(quickest, single))], ({seconds}) => seconds)

/** Like the peer's, it leaves out start-up. */
function ourRate(source) {
  const found = medianRun(3, () => detect(source))
  return {...found, rate: (found.images.length - 1) / (found.seconds - ourStart.seconds)}
}

/** The peer's own loop reads, infers and suppresses in turn, so a process for each core can be faster. */
async function theirRate(source, photos) {
  const best = fastest(trials[source])
  const share = await copiesOf(photos, Math.ceil(readdirSync(source).length / cores))
  const line = predictLine(install, best.model, share, {...SETTINGS, batch: best.batch, threads: 1})
  const pinned = await Promise.all(Array.from({length: cores}, (_, core) => runAside(['taskset', '-c', core, ...line])))
  const alone = predict(best, source)
  const rate = pinned.reduce((sum, {stdout}) => sum + JSON.parse(stdout).rate, 0)
  return {...fastest([alone, {rate, name: `${alone.name}, a process for each core`}]), alone}
}

const [ourSmall, theirSmall] = [ourRate(small), await theirRate(small, smallPhotos)]
const [ourLarge, theirLarge] = [ourRate(large), await theirRate(large, largePhotos)]
const [ourVideo, theirVideo] = [ourRate(video), predict(fastest(trials[video]), video, {track: true})]
// A tenth of the photos can only flatter the peer's memory.
const leanest = predict(
  lowest(starts, ({peakKb}) => peakKb),
  await copiesOf(smallPhotos, count / 10),
)
const theirMemory = lowest([leanest, theirSmall.alone], ({peakKb}) => peakKb)

const shown = (value) => Number(value.toPrecision(3))
function row(what, unit, our, their, name) {
  const ratio = unit === 'a second' ? our / their : their / our
  return `| ${what} | ${shown(our)} ${unit} | ${shown(their)} ${unit} | ${ratio.toFixed(1)}× | ${name} |`
}
console.log(
  [
    '| | ours | theirs | ratio | their best |',
    '| --- | --- | --- | --- | --- |',
    row('the network alone', 'ms', results[0].latencyMs.p50, theirNetwork.ms, nameOf(theirNetwork.model)),
    row(`${count} JPEGs of up to 1 megapixel`, 'a second', ourSmall.rate, theirSmall.rate, theirSmall.name),
    row('12-megapixel JPEGs', 'a second', ourLarge.rate, theirLarge.rate, theirLarge.name),
    row('one photo from the shell', 's', ourStart.seconds, theirStart.seconds, theirStart.name),
    row('1080p video with tracking, in frames', 'a second', ourVideo.rate, theirVideo.rate, theirVideo.name),
    row('peak memory', 'MB', ourSmall.peakKb / 1024, theirMemory.peakKb / 1024, theirMemory.name),
    '',
    `One photo takes ${(ourStart.seconds / emptyNode.seconds).toFixed(1)} times an empty Node's ${shown(emptyNode.seconds)} s.`,
    `In one process the peer does ${shown(theirSmall.alone.rate)} small and ${shown(theirLarge.alone.rate)} large JPEGs a second.`,
    JSON.stringify(hardware),
  ].join('\n'),
)
