// What users stored with a release must open in every later one. The folders here are never made anew.
import {cpSync} from 'node:fs'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {loadRun} from '#core/steps/train/run.js'
import {assertClose} from '../support/assert.js'
import {documentFrom} from '../support/cli.js'
import {scratchFolder} from '../support/scratch.js'

test('version 1: a run, its models, predictions and an evaluation open whole, in another place', async () => {
  const cwd = scratchFolder()
  cpSync(new URL('version-1', import.meta.url), cwd, {recursive: true})
  const read = (...args) => documentFrom(args, {cwd})
  const {history, position, finished} = await loadRun(`${cwd}/run`)
  assert.equal([history.length, position.updates, finished], [60, 120, true])
  for (const stored of ['run', 'run/model.onnx', 'run/model.int8.onnx', 'predictions.json']) {
    assertClose(read('evaluate', stored).map50, 0.5, 0.02, stored)
  }
  assert.is(read('compare', 'evaluation.json').rows.length, 1)
})

test.run()
