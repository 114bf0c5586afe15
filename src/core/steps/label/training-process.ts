// A training in a process of its own, so that saving never waits for it and its memory is given back afterwards.
import {rm} from 'node:fs/promises'
import {asInput} from '../../base/documents/document.js'
import {messageOf} from '../../base/errors.js'
import type {Reporter} from '../../base/reporter.js'
import {nextRunFolder} from '../train/claim-run.js'
import {train} from '../train/train.js'
import type {TrainingJob, TrainingMessage} from './training.js'

const stop = new AbortController()
for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, () => stop.abort())

function send(message: TrainingMessage): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, undefined, undefined, resolve))
}

const reporter: Reporter = {
  note() {},
  warn: (warning) => send({warning}),
  progress: (task, done, total) => task === 'Training' && send({share: done / total}),
}

async function run({manifest, ...options}: TrainingJob): Promise<TrainingMessage> {
  const out = await nextRunFolder()
  try {
    return {model: await train(asInput(manifest), {...options, out, reporter, signal: stop.signal})}
  } catch (error) {
    // The newest run is the default model, so half a run must not be left behind.
    await rm(out, {recursive: true, force: true})
    throw error
  }
}

process.once('message', async (job: TrainingJob) => {
  await send(await run(job).catch((error) => ({failure: messageOf(error)})))
  process.exit()
})
void send({ready: true})
