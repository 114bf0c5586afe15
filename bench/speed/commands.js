// The other commands, each timed once from the shell on the same photos.
import {join} from 'node:path'
import {table} from '#cli/table.js'
import {ours, temporaryFolder} from '../support/programs.js'

const [photos] = process.argv.slice(2)
if (!photos) throw new Error('Usage: node bench/speed/commands.js PHOTOS_WITH_A_TEST_SPLIT')
const out = (name) => join(temporaryFolder(), name)
const fused = out('berry.onnx')
const test = ['--split', 'test']

const COMMANDS = {
  dataset: [photos],
  split: [photos, '--ratios', '70,20,10'],
  augment: [photos, '--out', out('copies')],
  train: [photos, '--minutes', 0.001, '--out', out('run')],
  reparam: ['berry', '--out', fused],
  quantize: [fused, '--data', photos],
  evaluate: ['berry', '--data', photos, ...test, '--report', out('report')],
  detect: [photos, '--model', 'berry', ...test, '--draw', out('seen')],
}
const rows = Object.entries(COMMANDS).map(([name, args]) => [name, ours(name, ...args).seconds.toFixed(1)])
console.log(table([['', 'seconds'], ...rows]))
