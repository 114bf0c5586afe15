// Whether one of our ONNX files loads in Ultralytics and gives our boxes there.
// On photos that are already square and of the model's size, the two must agree within 1 px and 0.01 in score.
// On photos as they are, each scales and pads in its own way, so that row is for information.
import {copyFileSync} from 'node:fs'
import {extname, join} from 'node:path'
import {table} from '#cli/table.js'
import {iou} from '#core/base/geometry/box.js'
import {findPhotos} from '#core/media/image/find.js'
import {letterbox} from '#core/media/image/letterbox.js'
import {pixelsToSharp} from '#core/media/image/photo.js'
import {openModel} from '#core/weights/export/open-model.js'
import {ours, temporaryFolder, ultralytics} from '../support/programs.js'

const [install, model, photos, count = 30] = process.argv.slice(2)
if (!photos) throw new Error('Usage: node bench/detection/in-ultralytics.js PEER_INSTALL MODEL.onnx PHOTOS [COUNT]')
const {size, threshold: confidence} = (await openModel(model)).facts

const [squares, originals] = [temporaryFolder(), temporaryFolder()]
for (const [index, name] of (await findPhotos(photos)).slice(0, count).entries()) {
  const {pixels} = await letterbox(join(photos, name), {width: size, height: size})
  await pixelsToSharp(pixels).toFile(join(squares, `${index}.png`))
  copyFileSync(join(photos, name), join(originals, `${index}${extname(name)}`))
}

function compareOn(folder) {
  const {images} = ultralytics(install, model, folder, {size, confidence})
  const theirs = new Map(images.map(({path, boxes}) => [path, boxes]))
  const figures = {ours: 0, theirs: [...theirs.values()].flat().length, matched: 0, pixels: 0, score: 0}
  for (const {path, boxes} of ours('detect', folder, '--model', model, '--nms-iou', 0.5).images) {
    for (const box of boxes) {
      figures.ours++
      const twin = theirs.get(path).find((other) => other.class === box.class && iou(box.xyxy, other.xyxy) > 0.7)
      if (!twin) continue
      figures.matched++
      figures.pixels = Math.max(figures.pixels, ...box.xyxy.map((value, side) => Math.abs(value - twin.xyxy[side])))
      figures.score = Math.max(figures.score, Math.abs(box.score - twin.score))
    }
  }
  return figures
}

const [same, asTheyAre] = [squares, originals].map(compareOn)
const header = ['photos', 'our boxes', 'their boxes', 'matched', 'worst px', 'worst score']
console.log(table([header, ['square', ...Object.values(same)], ['as they are', ...Object.values(asTheyAre)]]))
const allMatch = same.matched > 0 && same.matched === Math.max(same.ours, same.theirs)
process.exitCode = allMatch && same.pixels <= 1 && same.score <= 0.01 ? 0 : 1
