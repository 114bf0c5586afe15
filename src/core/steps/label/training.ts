// What the Train button does: a run on the reviewed photos, from the model in use.
import {fork} from 'node:child_process'
import {once} from 'node:events'
import {existsSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {readDocument} from '../../base/documents/document.js'
import {type Manifest, manifestDocument, photoPath} from '../../base/documents/manifest.js'
import type {ModelDocument} from '../../base/documents/model.js'
import {InputError} from '../../base/errors.js'
import type {DeviceOptions} from '../../base/system/devices.js'
import {isOnnxPath} from '../../weights/runs/locate-model.js'
import {RUN_FILES} from '../../weights/runs/run-files.js'
import type {Guesser} from './guesses.js'

export interface TrainingJob extends DeviceOptions {
  manifest: Manifest
  from?: string
  minutes: number
  threads?: number
}

export interface TrainingMessage {
  ready?: true
  share?: number
  warning?: string
  failure?: string
  model?: ModelDocument
}

/**
 * The reviewed photos that still exist. Those that the model in use was trained or validated on keep their splits,
 * or this round's val would hold photos that it has learnt.
 */
export async function trainingManifest(labels: Manifest, {data}: Guesser): Promise<Manifest> {
  const earlier = data && existsSync(data) ? await readDocument(manifestDocument, data) : undefined
  const splits = new Map(earlier?.images.map((image) => [photoPath(earlier, image), image.split]))
  const images = labels.images
    .filter((image) => image.reviewed && existsSync(photoPath(labels, image)))
    .map((image) => ({...image, split: image.split ?? splits.get(photoPath(labels, image))}))
  return {...labels, images}
}

/** An ONNX file cannot be trained further, but the run that it came from can. Undefined is the bundled model. */
export function startFor({path, data}: Guesser): string | undefined {
  if (!isOnnxPath(path)) return path
  const checkpoint = join(dirname(path), RUN_FILES.best)
  return data && existsSync(checkpoint) ? checkpoint : undefined
}

/** Resolves to undefined if the signal stopped it. */
export async function trainAside(job: TrainingJob, signal: AbortSignal, onProgress: (share: number) => void) {
  const child = fork(new URL('./training-process.js', import.meta.url), {stdio: ['ignore', 'ignore', 'inherit', 'ipc']})
  const warnings: string[] = []
  let last: TrainingMessage = {}
  child.on('message', (message: TrainingMessage) => {
    last = message
    if (message.ready && child.connected) child.send(job)
    if (message.share !== undefined) onProgress(message.share)
    if (message.warning) warnings.push(message.warning)
  })
  // Windows has no signal that lets a process tidy up.
  const stop = () => child.connected && child.disconnect()
  if (signal.aborted) stop()
  signal.addEventListener('abort', stop)
  await Promise.all([once(child, 'exit'), once(child, 'disconnect')])
  if (last.model?.path) return {model: {...last.model, path: last.model.path}, warnings}
  if (signal.aborted) return undefined
  throw new InputError(last.failure ?? 'the training ended by itself, perhaps for lack of memory')
}
