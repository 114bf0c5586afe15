import {readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {assertRefused, strawberry} from '../support/cli.js'
import {found, fruit, manifestOf, photo, saveJson} from '../support/scoring.js'
import {scratchFolder} from '../support/scratch.js'

const cwd = scratchFolder()
const labelled = (path) => photo(path, [fruit('ripe', 0)], {split: 'test'})
saveJson(cwd, 'labels.json', manifestOf([labelled('a.jpg'), labelled('b.jpg')]))
const [a, b] = ['a.jpg', 'b.jpg'].map((path) => photo(path, [found('ripe', 0, 0.9)]))
const evaluate = (input, ...args) => strawberry(['evaluate', '--data', 'labels.json', ...args], {input, cwd})

test('scores what is piped in, names the split, and saves paths relative to the file', () => {
  const {status, stdout, stderr} = evaluate(manifestOf([a, b]), '--out', 'results/one.json')
  assert.equal([status, JSON.parse(stdout).map], [0, 1])
  assert.match(stderr, 'test split')
  assert.is(JSON.parse(readFileSync(join(cwd, 'results/one.json'))).labels.path, '../labels.json')
})

test('a missing photo still gives figures, but exits 1, here and in compare', () => {
  const {status, stdout, stderr} = evaluate(manifestOf([a, photo('b.jpg', undefined, {error: 'truncated'})]))
  assert.equal([status, JSON.parse(stdout).recall], [1, 1])
  assert.match(stderr, 'b.jpg: truncated')
  assert.is(strawberry(['compare'], {input: stdout}).status, 1)
})

test('refuses an empty pipe, a flag that cannot apply, and to replace the labels or a page that is not its own', () => {
  assertRefused(evaluate(''), 1, 'no input')
  assertRefused(evaluate(manifestOf([a, b]), '--size', 320), 2, 'cannot change predictions')
  assertRefused(evaluate(manifestOf([a, b]), '--out', 'labels.json'), 1, 'never replaced')
  writeFileSync(join(cwd, 'index.html'), '<h1>Our farm</h1>')
  assertRefused(evaluate(manifestOf([a, b]), '--report', '.'), 1, 'index.html already exists')
})

test.run()
