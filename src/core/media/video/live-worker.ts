// Takes a camera's frames as they come, and keeps only the newest. The network blocks the main thread, so this has its own.
import {parentPort, workerData} from 'node:worker_threads'
import {InputError} from '../../base/errors.js'
import {type Decoding, decodeFrames} from './decode.js'
import type {Frame} from './frame.js'

export type Request = 'next' | 'stop'
/** Neither at the end. */
export type Reply = {frame?: Frame; error?: string}

const stopping = new AbortController()
let newest: Reply | undefined
let isWanted = false
let onTaken = () => {}

function offer(reply = newest): void {
  newest = reply
  if (!isWanted || !newest) return
  parentPort?.postMessage(newest)
  newest = undefined
  isWanted = false
  onTaken()
}

function taken(): Promise<void> {
  return new Promise((resolve) => {
    onTaken = resolve
    if (!newest) resolve()
  })
}

parentPort?.on('message', (request: Request) => {
  if (request === 'stop') return stopping.abort()
  isWanted = true
  offer()
})

let error: string | undefined
try {
  for await (const {isLive, ...frame} of decodeFrames(workerData as Decoding, stopping.signal)) {
    offer({frame})
    if (!isLive) await taken()
  }
} catch (fault) {
  if (!(fault instanceof InputError)) throw fault
  error = fault.message
}
await taken()
offer({error})
