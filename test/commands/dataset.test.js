import {readdirSync} from 'node:fs'
import {join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {datasetSummary} from '#cli/dataset-summary.js'
import {drawDataset} from '../../fixtures/field.js'
import {assertRefused, documentFrom, strawberry} from '../support/cli.js'
import {boxesByPhoto, folderWith, JPEG} from '../support/labels.js'
import {scratchFolder} from '../support/scratch.js'

const folder = scratchFolder()
const truth = await drawDataset(folder, 3)

test('exports a piped manifest, and what it wrote stays out of the folder around it', () => {
  const copy = documentFrom(['dataset', '--to', 'cvat', '--draw', 'seen'], {input: truth, cwd: folder})
  assert.is(copy.root, join(folder, 'cvat'))
  const {stdout, stderr} = strawberry(['dataset'], {cwd: folder})
  assert.equal(boxesByPhoto(JSON.parse(stdout)), boxesByPhoto(truth))
  assert.not.match(stderr, 'Warning')
})

test('renames, grades, draws and saves', () => {
  const cwd = scratchFolder()
  const args = [
    'dataset',
    '--rename',
    'ripe=red',
    folder,
    '--classes',
    'red',
    '--stages',
    '--draw',
    'seen',
    '--out',
    'a.json',
  ]
  const {images} = documentFrom(args, {cwd})
  assert.equal([...new Set(images.flatMap(({boxes}) => boxes.map((box) => box.class)))], ['mature'])
  assert.is(readdirSync(join(cwd, 'seen')).filter((name) => name.endsWith('.jpg')).length, 3)
  assertRefused(strawberry(['dataset', 'a.json', '--out', 'a.json'], {cwd}), 1, /is an input of this command/)
  assertRefused(strawberry(['dataset', folder, '--rename', 'ripe']), 2, /old=new/)
})

test('names a fault by file and line, and --skip-invalid names what it left out', () => {
  const cwd = folderWith({
    'classes.txt': 'ripe',
    'a.jpg': JPEG,
    'a.txt': '',
    'b.jpg': JPEG,
    'b.txt': '\n0 .5 .5 412 .1',
  })
  assertRefused(strawberry(['dataset', '.'], {cwd}), 1, /^b\.txt:2: width 412 is in pixels[\s\S]*--skip-invalid/m)
  const {stdout, stderr} = strawberry(['dataset', '.', '--skip-invalid'], {cwd})
  assert.equal(boxesByPhoto(JSON.parse(stdout)), {'a.jpg': []})
  assert.match(stderr, 'left out b.jpg')
})

test('the summary has counts, sizes at 640 pixels and findings', () => {
  const boxes = [
    [0, 0, 20, 20],
    [0, 0, 100, 400],
    [0, 0, 600, 600],
  ].map((xyxy) => ({class: 'ripe', xyxy}))
  const manifest = {classes: ['ripe'], images: [{width: 1280, height: 720, split: 'val', boxes}]}
  const summary = datasetSummary({manifest, findings: ['Something.']})
  assert.match(summary, /val +1 +100% +3\n[\s\S]*ripe +1 +3 +0 +10 +100 +300 +1\n[\s\S]*- Something\./)
})

test.run()
