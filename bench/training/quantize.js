// What INT8 costs in accuracy and gains in speed, and how many convolutions ONNX Runtime runs on integers.
import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {table} from '#cli/table.js'
import {decodeModel} from '#core/nn/compile/proto.js'
import {createSession} from '#core/runtime/onnx/session.js'
import {ours, temporaryFolder} from '../support/programs.js'

const [photos, ...models] = process.argv.slice(2)
if (models.length === 0) throw new Error('Usage: node bench/training/quantize.js LABELLED_PHOTOS FP32_MODEL...')
const folder = temporaryFolder()
const out = join(folder, 'model.int8.onnx')

async function convolutionsRun(path) {
  const optimizedModelFilePath = join(folder, 'optimized.onnx')
  await (await createSession(readFileSync(path), 1, {optimizedModelFilePath})).release()
  const convolutions = decodeModel(readFileSync(optimizedModelFilePath)).graph.node.filter(({opType}) =>
    opType.endsWith('Conv'),
  )
  return `${convolutions.filter(({opType}) => opType === 'QLinearConv').length} of ${convolutions.length}`
}

const change = (values, digits) => values.map((value) => value.toFixed(digits)).join(' → ')
const rows = [
  ['model', 'val mAP50', 'test mAP50', 'test mAP50:95', 'ms at 640', 'speed-up', 'integer convolutions', 'seconds'],
]
for (const model of models) {
  const {valMap50Fp32, valMap50, seconds} = ours('quantize', model, '--data', photos, '--out', out)
  const tests = [model, out].map((each) => ours('evaluate', each, '--data', photos, '--split', 'test'))
  const times = ours('benchmark', model, out, '--size', 640).results.map(({latencyMs}) => latencyMs.p50)
  const onTest = ['map50', 'map'].map((metric) => tests.map((evaluation) => evaluation[metric]))
  const accuracy = [[valMap50Fp32, valMap50], ...onTest].map((values) => change(values, 3))
  const speedUp = (times[0] / times[1]).toFixed(2)
  rows.push([model, ...accuracy, change(times, 1), speedUp, await convolutionsRun(out), seconds.toFixed(0)])
}
console.log(table(rows))
