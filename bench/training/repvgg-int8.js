// What INT8 costs QARepVGG and plain RepVGG, trained alike: the same photos, seeds and flags, and no layer spared.
import {join} from 'node:path'
import {table} from '#cli/table.js'
import {ours, temporaryFolder} from '../support/programs.js'

const [photos, seeds, ...flags] = process.argv.slice(2)
if (!(seeds >= 1))
  throw new Error('Usage: node bench/training/repvgg-int8.js PHOTOS_WITH_A_TEST_SPLIT SEEDS [flags for train]')
const folder = temporaryFolder()

const rows = [['block', 'seed', 'test mAP50', 'in INT8', 'points lost', 'test mAP50:95', 'in INT8', 'points lost']]
for (let seed = 0; seed < seeds; seed++) {
  for (const block of ['qarepnext', 'repvgg']) {
    const run = join(folder, `${block}${seed}`)
    ours(
      'train',
      photos,
      '--arch',
      'r-yolo',
      '--block',
      block,
      '--from',
      'scratch',
      '--seed',
      seed,
      ...flags,
      '--out',
      run,
    )
    ours('reparam', run, '--int8', '--max-drop', 1)
    const [fp32, int8] = ['model.onnx', 'model.int8.onnx'].map((name) =>
      ours('evaluate', join(run, name), '--split', 'test'),
    )
    const points = ['map50', 'map'].flatMap((metric) => [fp32[metric], int8[metric], fp32[metric] - int8[metric]])
    rows.push([block, String(seed), ...points.map((value) => (100 * value).toFixed(1))])
  }
}
console.log(table(rows))
