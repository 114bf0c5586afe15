// Training and detection at the usual size and at ten times that. The time for each photo should not grow.
// The photos are small, so that what grows with their number is not hidden by the network's time.
import {linkSync, mkdirSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {table} from '#cli/table.js'
import {drawDataset} from '../../fixtures/field.js'
import {ours, temporaryFolder} from '../support/programs.js'

const drawn = await drawDataset(temporaryFolder(), 50, {width: 160, height: 120})

function photos(count) {
  const root = temporaryFolder()
  mkdirSync(join(root, 'images'))
  const images = Array.from({length: count}, (_, index) => {
    const [image, path] = [drawn.images[index % drawn.images.length], `images/${index}.jpg`]
    linkSync(join(drawn.root, image.path), join(root, path))
    return {...image, path, split: index % 10 ? 'train' : 'val'}
  })
  writeFileSync(join(root, 'labels.json'), JSON.stringify({...drawn, root, images}))
  return root
}

const JOBS = [
  [
    'train, one epoch',
    500,
    (root) => ours('train', join(root, 'labels.json'), '--size', 128, '--epochs', 1, '--out', join(root, 'run')),
  ],
  ['detect', 10_000, (root) => ours('detect', join(root, 'images'), '--model', 'berry', '--size', 128)],
]
const rows = JOBS.flatMap(([name, usual, job]) =>
  [usual, 10 * usual].map((count) => {
    const {cpuSeconds, peakKb} = job(photos(count))
    return [name, String(count), ((1000 * cpuSeconds) / count).toFixed(2), (peakKb / 1024).toFixed(0)]
  }),
)
console.log(table([['', 'photos', 'CPU ms a photo', 'peak MB'], ...rows]))
