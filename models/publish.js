// Copies a run's model into this folder, without the path of its photos, which users do not have.
import {join} from 'node:path'
import {writeOnnx} from '#core/runtime/onnx/metadata.js'
import {readCheckpoint, writeCheckpoint} from '#core/weights/checkpoint/checkpoint.js'
import {openModel} from '#core/weights/export/open-model.js'
import {BUNDLED} from '#core/weights/runs/bundled.js'
import {RUN_FILES} from '#core/weights/runs/run-files.js'

const [run] = process.argv.slice(2)
const checkpoint = await readCheckpoint(join(run, RUN_FILES.best))
await writeCheckpoint(BUNDLED.checkpoint, {...checkpoint, facts: {...checkpoint.facts, data: undefined}})
const {model, facts} = await openModel(join(run, RUN_FILES.int8))
await writeOnnx(model, {...facts, data: undefined}, BUNDLED.int8)
