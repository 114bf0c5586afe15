// `evaluate` against pycocotools on the same simulated boxes: their figures, and their time from the shell.
// Usage: node bench/scoring/evaluate.js PEER_INSTALL [BOXES]
import {execFileSync} from 'node:child_process'
import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {table} from '#cli/table.js'
import {asCoco, simulateLabels, simulatePredictions, withOutlines} from '../../fixtures/simulate.js'
import {here, temporaryFolder} from '../support/programs.js'

const [peer, boxes = 100_000] = process.argv.slice(2)
if (!peer) throw new Error('Usage: node bench/scoring/evaluate.js PEER_INSTALL [BOXES]')

const SHAPES = {
  sparse: {fruit: 4, alarms: 16},
  crowded: {fruit: 150, alarms: 50},
  outlines: {fruit: 8, alarms: 12, masks: true},
}

function timed(program, args) {
  const start = performance.now()
  const output = execFileSync(program, args, {stdio: ['ignore', 'pipe', 'pipe']})
  return {seconds: (performance.now() - start) / 1000, figures: JSON.parse(output)}
}

const folder = temporaryFolder()
const save = (name, value) => {
  writeFileSync(join(folder, name), JSON.stringify(value))
  return join(folder, name)
}
const rows = [['', 'photos', 'predictions', 'ours, s', 'pycocotools, s', 'ratio', 'largest difference']]
for (const [name, {fruit, alarms, masks}] of Object.entries(SHAPES)) {
  const plain = simulateLabels(0, {photos: Math.ceil(boxes / (fruit + alarms)), fruit, ignored: 0.03})
  const pair = [plain, simulatePredictions(plain, 0, {alarms})]
  const [labels, predictions] = masks ? pair.map(withOutlines) : pair
  const {annotations, results} = asCoco(labels, predictions)
  const [resultsFile, annotationFile] = [save('results.json', results), save('instances.json', annotations)]
  const inputs = [save('predictions.json', predictions), '--data', save('labels.json', labels)]
  const ours = timed(process.execPath, [here('../../bin/run.js'), 'evaluate', ...inputs])
  const theirs = timed(join(peer, 'bin/python'), [
    here('../scoring/evaluate.py'),
    annotationFile,
    resultsFile,
    masks ? 'segm' : 'bbox',
  ])

  const {map50, map75, map, sizes = []} = ours.figures.outlines ?? ours.figures
  const figures = [map50, map75, map, ...sizes.map((size) => size.map)]
  const difference = Math.max(...figures.map((value, index) => Math.abs(value - theirs.figures[index])))
  const times = [ours.seconds, theirs.seconds, theirs.seconds / ours.seconds].map((value) => value.toFixed(2))
  rows.push([name, labels.images.length, results.length, ...times, difference.toExponential(1)])
  if (!(difference <= 1e-6)) process.exitCode = 1
}
console.log(table(rows))
