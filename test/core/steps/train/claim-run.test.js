import {existsSync, utimesSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {setTimeout} from 'node:timers/promises'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {lockFolder} from '#core/steps/train/claim-run.js'
import {train} from '#core/steps/train/train.js'
import {drawDataset} from '../../../../fixtures/field.js'
import {scratchFolder} from '../../../support/scratch.js'

const faultOf = (promise) =>
  promise.then(
    () => 'no fault',
    ({message}) => message,
  )

test('a folder has one training, and one that lost its lock stops', async () => {
  const folder = scratchFolder()
  const lock = await lockFolder(folder)
  assert.match(await faultOf(lockFolder(folder, 0)), /another training is using/)
  lock.assertHeld()
  const takeOver = async () => {
    for (let tries = 0; tries < 300; tries++) {
      utimesSync(join(folder, '.lock'), 0, 0)
      await setTimeout(100)
      lock.assertHeld()
    }
  }
  assert.match(await faultOf(takeOver()), /taken over/)
})

test('--force spares the old run if the new one is stopped first, or starts from it', async () => {
  const [photos, out] = [scratchFolder(), scratchFolder()]
  const manifest = await drawDataset(photos, {train: 2, val: 1})
  const labels = join(out, 'manifest.json')
  writeFileSync(labels, JSON.stringify(manifest))
  const options = {out, force: true, width: 0.125, size: 64}
  assert.match(await faultOf(train(photos, {...options, signal: AbortSignal.abort()})), /stopped before/)
  assert.match(await faultOf(train(labels, options)), /would replace/)
  assert.ok(existsSync(labels))
})

test.run()
