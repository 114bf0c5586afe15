// The fast path's mAP against that of a plain one: every pixel decoded, then scaled, and the file's own graph fed floats.
import {join} from 'node:path'
import {table} from '#cli/table.js'
import {writeDocument} from '#core/base/documents/document.js'
import {manifestDocument} from '#core/base/documents/manifest.js'
import {readPixels} from '#core/media/image/photo.js'
import {gatherPhotos} from '#core/steps/detect/gather.js'
import {createDetector, loadDetector} from '#core/vision/detector/detector.js'
import {detectManifest} from '#core/vision/detector/stream.js'
import {ours, temporaryFolder} from '../support/programs.js'

const [model, source, split] = process.argv.slice(2)
if (!source) throw new Error('Usage: node bench/detection/reference.js MODEL SOURCE [SPLIT]')
const options = {confidence: 0.001}

const fast = await loadDetector(model, options)
const floats = createDetector({...fast.network, runPixels: undefined}, options)
const plain = {...floats, detect: async (file) => floats.detect(await readPixels(file))}

const photos = await gatherPhotos([source], {split})
const file = join(temporaryFolder(), 'predictions.json')
const scores = []
for (const [name, detector] of Object.entries({fast, plain})) {
  await writeDocument(manifestDocument, await detectManifest(detector, photos), file)
  scores.push({name, ...ours('evaluate', file, '--data', source)})
}
console.log(
  table([['', 'mAP50', 'mAP50:95'], ...scores.map(({name, map50, map}) => [name, map50.toFixed(4), map.toFixed(4)])]),
)
process.exitCode = Math.abs(scores[0].map50 - scores[1].map50) <= 0.005 ? 0 : 1
