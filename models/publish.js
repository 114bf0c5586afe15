// Copies a run's model into this folder, with thresholds for other farms, and without the facts that only its run can explain.
// Usage: node models/publish.js RUN DATA
import {join} from 'node:path'
import {loadLabels} from '#core/index.js'
import {writeOnnx} from '#core/runtime/onnx/metadata.js'
import {readCheckpoint, writeCheckpoint} from '#core/weights/checkpoint/checkpoint.js'
import {openModel} from '#core/weights/export/open-model.js'
import {BUNDLED} from '#core/weights/runs/bundled.js'
import {RUN_FILES} from '#core/weights/runs/run-files.js'
import {trainedOnAfter} from '#core/weights/runs/trained-on.js'
import {fitThresholds} from './thresholds.js'

const [run, data] = process.argv.slice(2)
const manifest = await loadLabels(join(run, RUN_FILES.manifest))
const real = manifest.images.filter(({path}) => !/(scene-\d+|plain)-\d+\.jpg$/.test(path))
const photos = [...new Map(real.map((image) => [image.path, image])).values()]
const stated = {
  ...(await fitThresholds(join(run, RUN_FILES.int8), data)),
  training: `rendered scenes and ${photos.length} photos`,
  // Nobody else has the scenes, so their hashes would only add to the file.
  trainedOn: await trainedOnAfter({...manifest, images: photos}),
  ...{data: undefined, start: undefined, valAp50: undefined},
}
const checkpoint = await readCheckpoint(join(run, RUN_FILES.best))
await writeCheckpoint(BUNDLED.checkpoint, {...checkpoint, facts: {...checkpoint.facts, ...stated}})
const {model, facts} = await openModel(join(run, RUN_FILES.int8))
await writeOnnx(model, {...facts, ...stated}, BUNDLED.int8)
