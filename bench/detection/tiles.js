// mAP50 on 4×4 sheets of photos at their full resolution, against that of the same photos taken singly.
import {mkdirSync} from 'node:fs'
import {join} from 'node:path'
import sharp from 'sharp'
import {table} from '#cli/table.js'
import {writeDocument} from '#core/base/documents/document.js'
import {manifestDocument, onlySplit, photoPath} from '#core/base/documents/manifest.js'
import {seededRandom} from '#core/base/random.js'
import {loadLabels} from '#core/steps/dataset/load.js'
import {ours, temporaryFolder} from '../support/programs.js'

const [model, source, split, folder = temporaryFolder()] = process.argv.slice(2)
if (!split) throw new Error('Usage: node bench/detection/tiles.js MODEL SOURCE SPLIT [FOLDER TO KEEP THE SHEETS IN]')
mkdirSync(folder, {recursive: true})
const labels = onlySplit(await loadLabels(source), split)
const photos = seededRandom('sheets')
  .shuffled(labels.images)
  .slice(0, labels.images.length - (labels.images.length % 16))

const sheets = []
for (let first = 0; first < photos.length; first += 16) {
  const members = photos.slice(first, first + 16)
  const [width, height] = ['width', 'height'].map((side) => Math.max(...members.map((photo) => photo[side])))
  const corners = members.map((_, at) => [(at % 4) * width, (at >> 2) * height])
  const sheet = {path: `sheet${sheets.length}.jpg`, width: 4 * width, height: 4 * height, split}
  await sharp({create: {width: sheet.width, height: sheet.height, channels: 3, background: '#727272'}})
    .composite(
      members.map((photo, at) => ({
        input: photoPath(labels, photo),
        autoOrient: true,
        left: corners[at][0],
        top: corners[at][1],
      })),
    )
    .jpeg({quality: 95})
    .toFile(join(folder, sheet.path))
  const shifted = ({boxes}, at) =>
    boxes.map((box) => ({...box, xyxy: box.xyxy.map((value, side) => value + corners[at][side % 2])}))
  sheets.push({...sheet, boxes: members.flatMap(shifted)})
}

const [singly, together] = ['singly.json', 'sheets.json'].map((name) => join(folder, name))
await writeDocument(manifestDocument, {...labels, images: photos}, singly)
await writeDocument(manifestDocument, {...labels, root: folder, images: sheets}, together)
const runs = {
  singly: [singly],
  'sheets --no-tile': [together, '--no-tile'],
  sheets: [together],
  'sheets --tile': [together, '--tile'],
}
const scores = Object.entries(runs).map(([name, args]) => ({
  name,
  ...ours('evaluate', model, '--split', split, '--data', ...args),
}))
console.log(`${photos.length} photos on ${sheets.length} sheets`)
console.log(
  table([
    ['', 'mAP50', 'mAP50:95', 'F1'],
    ...scores.map(({name, map50, map, f1}) => [name, ...[map50, map, f1].map((value) => value.toFixed(3))]),
  ]),
)
process.exitCode = scores[0].map50 - scores[3].map50 <= 0.05 ? 0 : 1
