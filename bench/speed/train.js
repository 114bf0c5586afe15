// Images a second in training, against Ultralytics on the same networks: mosaics of 320 px, batches of 16, every core.
// Whole epochs are timed, without the first and without validation.
import {join} from 'node:path'
import {table} from '#cli/table.js'
import {silent} from '#core/base/reporter.js'
import {mean} from '#core/base/statistics.js'
import {train} from '#core/steps/train/train.js'
import {ours, temporaryFolder, trainUltralytics} from '../support/programs.js'

const [install, source, epochs = 3] = process.argv.slice(2)
if (!source) throw new Error('Usage: node bench/speed/train.js PEER_INSTALL LABELLED_PHOTOS [EPOCHS=3]')

const yolo = temporaryFolder()
const photos = ours('dataset', source, '--to', 'yolo', '--out', yolo).images.filter(
  ({split}) => split === 'train',
).length

async function ourRate(width) {
  // An epoch lasts from the note that ends one validation to the last step before the next.
  const seconds = []
  let [began, stepped] = []
  const reporter = {
    ...silent,
    progress(label) {
      if (label === 'Training') stepped = performance.now()
    },
    note(message) {
      if (!message.startsWith('Epoch')) return
      if (began) seconds.push((stepped - began) / 1000)
      began = performance.now()
    },
  }
  const settings = {arch: 'yolov8s', width, size: 320, batch: 16, epochs: Number(epochs), recipe: {name: 'paper'}}
  await train(source, {...settings, out: join(temporaryFolder(), 'run'), reporter})
  return photos / mean(seconds)
}

const rows = [['images/s', 'ours', 'theirs', 'ratio']]
for (const [model, width] of [
  ['yolov8n', 0.25],
  ['yolov8s', 0.5],
]) {
  const settings = {model: `${model}.yaml`, imgsz: 320, epochs: Number(epochs), close_mosaic: 0, val: false}
  const their = photos / mean((await trainUltralytics(install, yolo, settings)).epochs.slice(1))
  const our = await ourRate(width)
  rows.push([model, our.toFixed(1), their.toFixed(1), `${(our / their).toFixed(2)}×`])
}
console.log(table(rows))
