// Whether we decode Ultralytics' segmentation and pose exports as it does. Exits with 1 if not.
// Usage: node bench/detection/peer-shapes.js PEER_INSTALL
import {execFileSync} from 'node:child_process'
import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {table} from '#cli/table.js'
import {distanceBetween, iou} from '#core/base/geometry/box.js'
import {pixelCount, rasterise, sharedPixels} from '#core/base/geometry/raster.js'
import {quantile} from '#core/base/statistics.js'
import {loadDetector} from '#core/index.js'
import {drawPhoto} from '../../fixtures/field.js'
import {here, temporaryFolder} from '../support/programs.js'

const [peer] = process.argv.slice(2)
if (!peer) throw new Error('Usage: node bench/detection/peer-shapes.js PEER_INSTALL')

const SIZE = {width: 256, height: 256}
const folder = temporaryFolder()
const photo = join(folder, 'photo.png')
await drawPhoto('shapes', SIZE).photo.png().toFile(photo)
execFileSync(join(peer, 'bin/python'), [here('../detection/peer-shapes.py'), photo, folder], {stdio: 'pipe'})

function maskIou(outline, pixels) {
  const [own, theirs] = [rasterise(outline, SIZE), pixels.map((at) => [at, at + 1])]
  const shared = sharedPixels(own, theirs)
  return shared / (pixelCount(own) + pixels.length - shared)
}

const rows = [['export', 'boxes', 'median IoU of masks', 'largest error of a keypoint, px']]
for (const {name, path, boxes: expected} of JSON.parse(readFileSync(join(folder, 'found.json')))) {
  const outlines = name.includes('seg')
  const detector = await loadDetector(path, {outlines, points: !outlines, confidence: 0.001, nmsIou: 1})
  const {boxes} = await detector.detect(photo)
  await detector.release()
  const pairs = expected.map((theirs) => ({...theirs, own: boxes.find(({xyxy}) => iou(xyxy, theirs.xyxy) > 0.99)}))
  const overlaps = pairs.flatMap(({own, pixels}) => (pixels ? maskIou(own.outline, pixels) : []))
  // Ultralytics moves a keypoint that lies outside the photo to its edge.
  const isShown = ([x, y, confidence]) => confidence > 0.5 && Math.min(x, y) > 0 && Math.max(x, y) < SIZE.width
  const errors = pairs.flatMap(({own, points = []}) =>
    points.flatMap((point, at) => (isShown(point) ? distanceBetween(point, own.points[`point${at}`]) : [])),
  )
  const figure = outlines ? quantile(overlaps, 0.5) : quantile(errors, 1)
  if (!(outlines ? figure > 0.9 : figure < 0.1)) process.exitCode = 1
  rows.push([name, pairs.length, ...(outlines ? [figure?.toFixed(3), '-'] : ['-', figure?.toFixed(3)])])
}
console.log(table(rows))
