// What a picker gets from a model: the figures of docs/robots.md and docs/stages.md. Exits with 1 if one misses its limit.
// Usage: node bench/detection/picking.js DATA [MODEL] [outlines,cut,ripeness,depth,speed]
// DATA holds luke/, luke-peduncles/ and measure-only/table-top/.
import {join} from 'node:path'
import {photoPath} from '#core/base/documents/manifest.js'
import {centreOf, intersectionArea} from '#core/base/geometry/box.js'
import {outlineFrom} from '#core/base/geometry/relative.js'
import {mean, quantile} from '#core/base/statistics.js'
import {gradeManifest, loadDetector, loadLabels} from '#core/index.js'
import {writeOnnx} from '#core/runtime/onnx/metadata.js'
import {withOnlyOutputs} from '#core/runtime/onnx/prune.js'
import {outcomesOf} from '#core/vision/metrics/outcomes.js'
import {scoredPhoto} from '#core/vision/metrics/photo.js'
import {outlineIou} from '#core/vision/metrics/shapes.js'
import {STAGES, stageOf} from '#core/vision/ripeness/classes.js'
import {gradePhoto} from '#core/vision/ripeness/stages.js'
import {openModel} from '#core/weights/export/open-model.js'
import {renderWithDepth} from '../../fixtures/depth-camera.js'
import {ours, temporaryFolder} from '../support/programs.js'

const [data, model = 'berry', parts = 'outlines,cut,ripeness,depth,speed'] = process.argv.slice(2)
if (!data) throw new Error('Usage: node bench/detection/picking.js DATA [MODEL] [outlines,cut,ripeness,depth,speed]')

const TABLE_TOP = join(data, 'measure-only/table-top')
const SHARES = {green: 0, 'red-20': 0.2, 'red-40': 0.4, 'red-70': 0.7, 'red-100': 1}
const CAMERA = {width: 1280, height: 720, focal: 910}
const DEPTH_SCENES = 30

const percent = (share) => `${(100 * share).toFixed(1)}%`
const shareOf = (items, test) => items.filter(test).length / items.length

function report(figure, value, count = '', limit = '', isMet = true) {
  console.log(`| ${figure} | ${value} | ${count} | ${limit}${isMet ? '' : ', missed'} |`)
  if (!isMet) process.exitCode = 1
}

/** Each labelled fruit that a box of any class finds, at IoU 0.5. */
function foundIn(image, boxes) {
  const asFruit = (box) => ({...box, class: 'fruit', name: box.class})
  const photo = scoredPhoto({...image, labelled: undefined, boxes: image.boxes.map(asFruit)}, boxes.map(asFruit), [
    'fruit',
  ])
  return outcomesOf(photo, 0).flatMap(({target, prediction}) =>
    target && prediction ? {target, prediction, image} : [],
  )
}

async function findAll(labels, isFruit = () => true) {
  const detector = await loadDetector(model, {outlines: true, points: true, ripeness: true})
  const found = []
  for (const image of labels.images) {
    const path = photoPath(labels, image)
    const {boxes} = await detector.detect(path)
    const fruit = {...image, boxes: image.boxes.filter(isFruit)}
    found.push(...foundIn(fruit, boxes).map((pair) => ({...pair, path, all: image.boxes})))
  }
  await detector.release()
  return found
}

const tableTop = await loadLabels(TABLE_TOP)
const onTableTop = /outlines|ripeness/.test(parts) ? await findAll(tableTop) : []

function outlines() {
  const iouWith = (shape) => mean(onTableTop.map((pair) => outlineIou(shape(pair), pair.target, pair.image)))
  const overlap = iouWith(({prediction}) => prediction)
  report("outline IoU with people's", overlap.toFixed(3), onTableTop.length, '0.78', overlap >= 0.78)
  const ellipse = ({target: {xyxy}}) => ({xyxy, outline: outlineFrom(Array(64).fill(1), xyxy)})
  report('the same for an ellipse in the true box', iouWith(ellipse).toFixed(3), onTableTop.length)
}

async function cut() {
  const labels = await loadLabels(join(data, 'luke-peduncles', `instances_${process.env.SPLIT ?? 'test'}.json`))
  const touching = ({target, all}) =>
    all.filter((box) => box.class === 'peduncle' && intersectionArea(box.xyxy, target.xyxy) > 0)
  const found = (await findAll(labels, (box) => box.class === 'ripe')).filter((pair) => touching(pair).length > 0)
  const holds =
    ([x, y]) =>
    ({xyxy}) =>
      x >= xyxy[0] && y >= xyxy[1] && x <= xyxy[2] && y <= xyxy[3]
  const hitsOf = (pointOf) => shareOf(found, (pair) => touching(pair).some(holds(pointOf(pair.prediction))))
  const hits = hitsOf(({points}) => points.cut)
  report("`cut` lies in the stalk's box", percent(hits), found.length, '70%', hits >= 0.7)
  const above = ({xyxy}) => [centreOf(xyxy)[0], xyxy[1] - 0.3 * (xyxy[3] - xyxy[1])]
  report('the same for a fixed point above the fruit', percent(hitsOf(above)), found.length)
}

/** `pairs` are the class's share and the ripeness. */
function reportRipeness(name, pairs, limit) {
  const error = mean(pairs.map(([truth, found]) => Math.abs(truth - found)))
  report(`${name}: mean error of \`ripeness\``, error.toFixed(3), pairs.length, limit, !(error > limit))
  const agreement = (some) => percent(shareOf(some, ([truth, found]) => stageOf(truth) === stageOf(found)))
  const byStage = STAGES.map((stage) => agreement(pairs.filter(([truth]) => stageOf(truth) === stage)))
  report(`${name}: stages agree (${STAGES.join(', ')})`, `${agreement(pairs)} (${byStage.join(', ')})`, pairs.length)
}

async function ripeness() {
  reportRipeness(
    '`detect`',
    onTableTop.map(({target, prediction}) => [SHARES[target.name], prediction.ripeness]),
    0.09,
  )
  const {images} = await gradeManifest(tableTop, {model})
  const truths = tableTop.images.flatMap(({boxes}) => boxes.map((box) => SHARES[box.class]))
  const beside = (graded) => graded.flat().map((box, at) => [truths[at], box.ripeness])
  reportRipeness('`dataset --stages`', beside(images.map(({boxes}) => boxes)), 0.09)
  const counted = []
  for (const image of tableTop.images) {
    counted.push(await gradePhoto(photoPath(tableTop, image), image.boxes, tableTop.classes, image))
  }
  reportRipeness('red pixels alone', beside(counted))
}

async function depth() {
  const found = []
  let detector
  for (let seed = 0; seed < DEPTH_SCENES; seed++) {
    const distance = 0.3 + (0.5 * seed) / (DEPTH_SCENES - 1)
    const {pixels, depth, boxes, intrinsics} = renderWithDepth(seed, {...CAMERA, distance})
    detector ??= await loadDetector(model, {intrinsics, points: true})
    found.push(...foundIn({...CAMERA, boxes}, (await detector.detect(pixels, {depth})).boxes))
  }
  await detector.release()
  const placed = found.filter(({prediction}) => prediction.xyz)
  report('found fruit that gets a place', percent(placed.length / found.length), found.length)
  const apart =
    (field) =>
    ({target, prediction}) =>
      1000 * Math.hypot(...target[field].map((metres, axis) => metres - prediction[field][axis]))
  const errors = [
    ['`xyz`, mm', apart('xyz'), 3],
    ['`cutXyz`, mm', apart('cutXyz')],
    ['`diameterMm`, %', ({target, prediction}) => 100 * Math.abs(prediction.diameterMm / target.diameterMm - 1), 8],
  ]
  for (const [name, errorOf, limit] of errors) {
    const [median, most] = [0.5, 0.9].map((share) => quantile(placed.map(errorOf), share))
    report(
      `error of ${name}: median (90% are within)`,
      `${median.toFixed(1)} (${most.toFixed(1)})`,
      placed.length,
      limit,
      !(median >= limit),
    )
  }
}

/** CPU time from the shell: the least of five runs, taken in turn. */
async function speed() {
  const opened = await openModel(model)
  const boxesOnly = join(temporaryFolder(), 'boxes.onnx')
  await writeOnnx(withOnlyOutputs(opened.model, ['output0']), {...opened.facts, outputs: undefined}, boxesOnly)
  const runs = [[boxesOnly], [opened.path], [opened.path, '--outlines', '--points', '--stages']]
  const rounds = [0, 1, 2, 3, 4].map(() =>
    runs.map((args) => ours('detect', TABLE_TOP, '--threads', 1, '--model', ...args).cpuSeconds),
  )
  const [without, plain, all] = runs.map((_, at) => Math.min(...rounds.map((round) => round[at])))
  const {length} = tableTop.images
  report('extra time of plain `detect`', percent(plain / without - 1), length, '5%', plain <= 1.05 * without)
  report('with `--outlines --points --stages`', percent(all / without - 1), length, '30%', all <= 1.3 * without)
}

console.log('| figure | value | of | limit |\n| --- | --- | --- | --- |')
for (const part of parts.split(',')) await {outlines, cut, ripeness, depth, speed}[part]()
