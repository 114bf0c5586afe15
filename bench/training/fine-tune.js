// What a minute of fine-tuning gains on one farm and loses on others, and what it reaches on another crop.
// It exits with 1 if a floor is missed.
import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {photoPath} from '#core/base/documents/manifest.js'
import {seededRandom} from '#core/base/random.js'
import {sum} from '#core/base/statistics.js'
import {loadDetector, loadLabels} from '#core/index.js'
import {ap50, countFigures, detectAll, loadFarm, RED} from '../support/farms.js'
import {ours, temporaryFolder} from '../support/programs.js'

const [data, part, start = 'berry', ...given] = process.argv.slice(2)
if (!['farm', 'apples'].includes(part))
  throw new Error(
    'Usage: node bench/training/fine-tune.js DATA farm|apples [MODEL] [TRAIN_FLAGS]    DATA holds measure-only/',
  )
const flags = given.length > 0 ? given : ['--minutes', 1]
const trainOn = (source) => ours('train', source, '--from', start, '--out', temporaryFolder(), ...flags)

const PHOTOS = 20
/** What the peer's COCO-pretrained nano model scores on the apples' test photos after three minutes. */
const PEER_ON_APPLES = 0.803

async function scoreOn(model, farms) {
  const detector = await loadDetector(model.path, {confidence: 0.001})
  const isKept = ({class: name, score}) => score >= (model.thresholds?.[name] ?? model.threshold)
  const figures = []
  for (const photos of farms) {
    const all = await detectAll(detector, photos)
    const kept = all.map((photo) => ({...photo, found: photo.found.filter(isKept)}))
    figures.push({ap50: ap50(all), count: countFigures(kept).count})
  }
  await detector.release()
  const tracks = join(temporaryFolder(), 'tracks.json')
  const video = join(data, 'measure-only/hanging-pots.mp4')
  const {seconds, peakKb, cpuSeconds, ...detected} = ours('detect', video, '--model', model.path)
  writeFileSync(tracks, JSON.stringify(detected))
  return {own: figures[0], other: figures[1], video: sum(Object.values(ours('count', tracks).total))}
}

async function farm() {
  const labels = await loadLabels(join(data, 'measure-only/table-top'))
  const renamed = (box) => ({class: RED.includes(box.class) ? 'ripe' : 'unripe', xyxy: box.xyxy})
  const images = seededRandom('fine-tune')
    .shuffled(labels.images)
    .slice(0, PHOTOS)
    .map((image) => ({...image, boxes: image.boxes.map(renamed)}))
  const source = join(temporaryFolder(), 'labels.json')
  writeFileSync(source, JSON.stringify({...labels, classes: ['ripe', 'unripe'], images}))
  const tuned = trainOn(source)

  const used = new Set(images.map((image) => photoPath(labels, image)))
  const rest = (await loadFarm(data, 'table-top')).filter(({file}) => !used.has(file))
  const farms = [rest, await loadFarm(data, 'many-gardens')]
  const [before, after] = [await scoreOn(ours('inspect', start), farms), await scoreOn(tuned, farms)]
  const cells = ({ap50, count}) => `${ap50.toFixed(3)} | ${count > 0 ? '+' : ''}${Math.round(100 * count)}%`
  console.log('| | table-top AP50 | count | many-gardens AP50 | count | video |\n| --- | --- | --- | --- | --- | --- |')
  for (const [name, {own, other, video}] of Object.entries({before, after}))
    console.log(`| ${name} | ${cells(own)} | ${cells(other)} | ${video} |`)
  return [
    after.own.ap50 >= Math.max(0.88, before.own.ap50),
    Math.abs(after.own.count) <= 0.1,
    after.other.ap50 >= before.other.ap50 - 0.03,
    after.video >= 0.9 * before.video,
  ]
}

function apples() {
  const {map50} = ours('evaluate', trainOn(join(data, 'measure-only/apples')).path, '--split', 'test')
  console.log(`| apples | test mAP50 |\n| --- | --- |\n| ${flags.join(' ')} | ${map50.toFixed(3)} |`)
  return [map50 > PEER_ON_APPLES]
}

process.exitCode = (await {farm, apples}[part]()).every(Boolean) ? 0 : 1
