// The model card's figures for the farms that it learnt from. It exits with 1 if its AP50 for ripe fruit is under a floor.
import {join} from 'node:path'
import sharp from 'sharp'
import {table} from '#cli/table.js'
import {area, clamp, iou} from '#core/base/geometry/box.js'
import {moveBox, scaling} from '#core/base/geometry/move.js'
import {asInput, buildDataset, evaluate, loadDetector, loadSource} from '#core/index.js'
import {readPixels, scaledToLongSide} from '#core/media/image/photo.js'

const [data, model = 'berry'] = process.argv.slice(2)
if (!data) throw new Error('Usage: node bench/detection/bundled.js DATA [MODEL]    DATA holds luke/ and open-field/')
const SIDE = 640

const luke = await loadSource(join(data, 'luke'))
const field = await buildDataset([join(data, 'open-field')], {rename: [['unripe', 'ripe']], classes: ['ripe']})
const scores = []
for (const [name, manifest, split] of [
  ['luke test', luke, 'test'],
  ['luke val', luke, 'val'],
  ['open-field valid', field.manifest, 'val'],
]) {
  scores.push({name, ...(await evaluate(model, {data: asInput(manifest), split}))})
}
const rows = scores.map(({name, map50, map, precision, recall, classes}) => [
  name,
  ...[map50, map, precision, recall, ...classes.map(({ap50}) => ap50)].map((value) => value.toFixed(3)),
])
console.log(table([['', 'mAP50', 'mAP50:95', 'precision', 'recall', 'AP50 ripe', 'AP50 unripe'], ...rows]))

/** Whether the photo's largest fruit is found, when it is shown this many pixels long in a picture of the model's size. */
async function isFound(detector, image, pixels) {
  const {xyxy} = image.boxes.reduce((largest, box) => (area(box.xyxy) > area(largest.xyxy) ? box : largest))
  const scale = pixels / Math.max(xyxy[2] - xyxy[0], xyxy[3] - xyxy[1])
  const [width, height] = [image.width, image.height].map((length) => Math.min(length, Math.floor(SIDE / scale)))
  const [left, top] = [
    [0, width, image.width],
    [1, height, image.height],
  ].map(([axis, part, whole]) => Math.round(clamp((xyxy[axis] + xyxy[axis + 2] - part) / 2, 0, whole - part)))
  const shown = [width, height].map((length) => Math.round(length * scale))
  const picture = sharp(join(luke.root, image.path))
    .extract({left, top, width, height})
    .resize(...shown, {fit: 'fill'})
    .extend({right: SIDE - shown[0], bottom: SIDE - shown[1], background: '#727272'})
  const {boxes} = await detector.detect({data: await picture.raw().toBuffer(), width: SIDE, height: SIDE})
  const truth = xyxy.map((value, side) => (value - (side % 2 ? top : left)) * scale)
  return boxes.some((box) => iou(box.xyxy, truth) >= 0.5)
}

/** How many of the photo's fruit are found, when the camera moves sideways by this many pixels of the model's size while it is taken. */
async function foundInBlur(detector, image, pixels) {
  const size = scaledToLongSide(image, SIDE)
  const {data} = await readPixels(join(luke.root, image.path), size)
  const width = Math.max(3, pixels)
  const line = Array.from({length: width}, (_, at) => Number(Math.abs(at - (width >> 1)) < pixels / 2))
  const kernel = [0, 1, 0].flatMap((weight) => line.map((value) => weight * value))
  const smeared = sharp(data, {raw: {...size, channels: 3}}).convolve({width, height: 3, kernel})
  const {boxes} = await detector.detect({...size, data: await smeared.raw().toBuffer()})
  return image.boxes.filter(({xyxy}) =>
    boxes.some((box) => iou(box.xyxy, moveBox({xyxy}, scaling(image, size)).xyxy) >= 0.5),
  ).length
}

const detector = await loadDetector(model)
const photos = luke.images.filter(({split, boxes}) => split === 'test' && boxes.length > 0)
for (const [title, lengths, foundIn, total] of [
  ['fruit, px', [10, 15, 20, 40, 100, 200, 350, 500], isFound, photos.length],
  ['blur, px', [1, 5, 9, 15], foundInBlur, photos.flatMap(({boxes}) => boxes).length],
]) {
  const shares = []
  for (const pixels of lengths) {
    let found = 0
    for (const image of photos) found += await foundIn(detector, image, pixels)
    shares.push(`${Math.round((100 * found) / total)}%`)
  }
  console.log(
    `\n${table([
      [title, ...lengths.map(String)],
      ['found', ...shares],
    ])}`,
  )
}
await detector.release()
const [onLuke, , onField] = scores.map(({classes}) => classes.find(({name}) => name === 'ripe').ap50)
process.exitCode = onLuke >= 0.9 && onField >= 0.86 ? 0 : 1
