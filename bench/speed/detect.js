// `detect` against Ultralytics at 640 px, side by side. Each row sets ours against whichever of theirs does best in it.
// PEER_MODELS is a folder of their ONNX exports. Those named *.int8.onnx count for the network alone only.
import {copyFileSync, readdirSync} from 'node:fs'
import {basename, join} from 'node:path'
import {table} from '#cli/table.js'
import {findPhotos} from '#core/media/image/find.js'
import {ours, temporaryFolder, ultralytics} from '../support/programs.js'

const [install, peerFolder, model, smallPhotos, largePhotos, count = 1000] = process.argv.slice(2)
if (!largePhotos)
  throw new Error('Usage: node bench/speed/detect.js PEER_INSTALL PEER_MODELS MODEL PHOTOS 12MP_PHOTOS [COUNT]')
const SETTINGS = {size: 640, confidence: 0.25}
const [TRIAL, REPEATS] = [Math.ceil(count / 25) + 1, Math.min(5, Math.ceil(count / 100))]

async function copiesOf(source, length) {
  const [photos, folder] = [await findPhotos(source), temporaryFolder()]
  for (let index = 0; index < length; index++) {
    const photo = photos[index % photos.length]
    copyFileSync(join(source, photo), join(folder, `${index}-${basename(photo)}`))
  }
  return folder
}

const lowest = (items, value) => items.toSorted((a, b) => value(a) - value(b))[0]
const medianRun = (run) => Array.from({length: REPEATS}, run).sort((a, b) => a.seconds - b.seconds)[REPEATS >> 1]
const detect = (folder) =>
  ours('detect', folder, '--model', model, '--size', SETTINGS.size, '--confidence', SETTINGS.confidence)
const predict = (peer, folder) => ({name: basename(peer), peer, ...ultralytics(install, peer, folder, SETTINGS)})

const exported = readdirSync(peerFolder)
  .filter((name) => name.endsWith('.onnx'))
  .map((name) => join(peerFolder, name))
// A .yaml runs in PyTorch with random weights: as fast as trained ones, and with no boxes to suppress.
const usable = [...exported.filter((path) => !path.endsWith('.int8.onnx')), 'yolo26n.yaml', 'yolo11n.yaml']

const {hardware, results} = ours('benchmark', model, ...exported, '--size', SETTINGS.size, '--seconds', REPEATS)
const fastestNetwork = lowest(results.slice(1), ({latencyMs}) => latencyMs.p50)

const single = await copiesOf(smallPhotos, 1)
const ourStart = medianRun(() => detect(single))
const theirStart = lowest(
  usable.map((peer) => medianRun(() => predict(peer, single))),
  ({seconds}) => seconds,
)

/** Both rates leave out start-up and the first photo. */
async function race(source, length) {
  const [trial, folder] = [await copiesOf(source, TRIAL), await copiesOf(source, length)]
  const {peer} = lowest(
    usable.map((candidate) => predict(candidate, trial)),
    ({rate}) => -rate,
  )
  const run = medianRun(() => detect(folder))
  return [{...run, rate: (length - 1) / (run.seconds - ourStart.seconds)}, predict(peer, folder)]
}
const [ourSmall, theirSmall] = await race(smallPhotos, Number(count))
const [ourLarge, theirLarge] = await race(largePhotos, Math.ceil(count / 5))

function row(what, our, their, name, better) {
  const ratio = better === 'more' ? our / their : their / our
  return [what, our.toFixed(1), their.toFixed(1), `${ratio.toFixed(1)}×`, name.replace('.yaml', ' in PyTorch')]
}
console.log(
  table([
    ['', 'ours', 'theirs', 'ratio', 'their model'],
    row(
      'network alone, ms',
      results[0].latencyMs.p50,
      fastestNetwork.latencyMs.p50,
      basename(fastestNetwork.model),
      'less',
    ),
    row(`${count} photos, images/s`, ourSmall.rate, theirSmall.rate, theirSmall.name, 'more'),
    row('12-megapixel photos, images/s', ourLarge.rate, theirLarge.rate, theirLarge.name, 'more'),
    row('one photo from the shell, ms', 1000 * ourStart.seconds, 1000 * theirStart.seconds, theirStart.name, 'less'),
    row('peak memory, MB', ourSmall.peakKb / 1024, theirSmall.peakKb / 1024, theirSmall.name, 'less'),
  ]),
)
console.log(JSON.stringify(hardware))
