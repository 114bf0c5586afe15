// The `label` step: a page on this machine for correcting a model's boxes, and training on them.
import type {PathOrJson} from '../../base/documents/document.js'
import type {Manifest} from '../../base/documents/manifest.js'
import {UsageError} from '../../base/errors.js'
import {assertWritable} from '../../base/files/write.js'
import {type Reporter, silent} from '../../base/reporter.js'
import type {DeviceOptions} from '../../base/system/devices.js'
import {counted, someOf} from '../../base/wording.js'
import {BUNDLED_NAME} from '../../weights/runs/bundled.js'
import {loadGuesser} from './guesses.js'
import {type Served, serve} from './server.js'
import {startSession} from './session.js'
import {openSource} from './source.js'
import {openStore, readSaved} from './store.js'

export interface LabelOptions extends DeviceOptions {
  /** The manifest that every change is saved to. If it exists, the work in it goes on. */
  out: string
  /** The bundled model by default. */
  model?: PathOrJson
  /** 0 takes any free one. */
  port?: number
  threads?: number
  reporter?: Reporter
}

export interface Labelling extends Pick<Served, 'url' | 'launchUrl'> {
  /** Resolves when the person presses Finish. */
  finished: Promise<void>
  /** Stops the server and any training, and returns what is saved. */
  close(): Promise<Manifest>
}

/** Passes an error on, after tidying up. */
const after = (tidy: () => Promise<void>) => (error: unknown) => tidy().then(() => Promise.reject(error))

export async function startLabelling(input: PathOrJson, options: LabelOptions): Promise<Labelling> {
  const {out, model = BUNDLED_NAME, port, threads, device, reporter = silent} = options
  if (!/\.json$/i.test(out)) throw new UsageError(`--out names the file for the labels, so ${out} must end in .json`)
  await assertWritable(out)
  // For a refusal before the photos are read.
  await readSaved(out)
  const source = await openSource(input, options)
  const guesser = await loadGuesser(model, {threads, device, reporter})
  const classes = source.manifest.classes.length > 0 ? source.manifest.classes : guesser.classes
  const store = await openStore({...source.manifest, classes}, out).catch(after(guesser.release))
  const {manifest, photos} = store.labels()
  const others = manifest.images.slice(photos.size).map(({path}) => path)
  if (others.length > 0)
    reporter.note(`${out} also keeps ${counted(others.length, 'photo')} that the source lacks: ${someOf(others)}.`)

  const session = startSession(source, store, guesser, {out, threads, device, reporter})
  const served = await serve(session, port).catch(after(session.close))
  return {
    ...served,
    finished: session.finished,
    async close() {
      await served.close()
      await session.close()
      return store.labels().manifest
    },
  }
}
