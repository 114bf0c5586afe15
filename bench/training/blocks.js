// Every block and attention, on drawn photos at a tiny size: the loss must fall, and the INT8 model must find fruit.
import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {parse} from 'csv-parse/sync'
import {table} from '#cli/table.js'
import {ATTENTION_NAMES, BLOCK_NAMES} from '#core/nn/model/blocks/registry.js'
import {drawDataset} from '../../fixtures/field.js'
import {ours, temporaryFolder} from '../support/programs.js'

const LEAST_MAP50 = 0.3
const TRAINING = '--arch yolov5s --from scratch --width 0.0625 --size 96 --batch 8 --epochs 25 --threads 1'.split(' ')

// Blocks and attentions are independent, so each training tries one of each.
const pairs = Array.from({length: Math.max(BLOCK_NAMES.length, ATTENTION_NAMES.length)}, (_, index) => {
  return `--block ${BLOCK_NAMES[index] ?? 'c3'} --attention ${ATTENTION_NAMES[index] ?? 'none'}`
})
const given = process.argv.slice(2)
const variants = given.length > 0 ? [given.join(' ')] : [...pairs, '--asff --box-loss giou --focal 0.25,1.5']

const folder = temporaryFolder()
const photos = join(folder, 'photos')
await drawDataset(photos, {train: 64, val: 16}, {width: 96, height: 96, berrySize: [0.2, 0.35]})

const rows = [['flags', 'first loss', 'last loss', 'val mAP50', 'in INT8', 'boxes', '']]
for (const [index, flags] of variants.entries()) {
  const run = join(folder, `run${index}`)
  console.error(flags)
  ours('train', photos, ...TRAINING, ...flags.split(' '), '--out', run)
  const losses = parse(readFileSync(join(run, 'history.csv')), {columns: true}).map(({loss}) => Number(loss))
  const {path, valMap50Fp32, valMap50} = ours('reparam', run, '--int8', '--max-drop', 0.05, '--threads', 1)
  const boxes = ours('detect', join(photos, 'images/val'), '--model', path).images.flatMap((image) => image.boxes)
  const passes = losses.at(-1) < losses[0] && valMap50 >= LEAST_MAP50 && boxes.length > 0
  const figures = [losses[0], losses.at(-1), valMap50Fp32, valMap50].map((value) => value.toFixed(3))
  rows.push([flags, ...figures, String(boxes.length), passes ? 'passes' : 'FAILS'])
  if (!passes) process.exitCode = 1
}
console.log(table(rows))
