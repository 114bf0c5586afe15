// Training, from a source to a run's folder.
import {existsSync} from 'node:fs'
import {join, resolve} from 'node:path'
import {type PathOrJson, writeDocument} from '../../base/documents/document.js'
import {manifestDocument} from '../../base/documents/manifest.js'
import {describeModel, type ModelDocument} from '../../base/documents/model.js'
import {InputError} from '../../base/errors.js'
import {makeFolder} from '../../base/files/write.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {quantile} from '../../base/statistics.js'
import type {DeviceOptions} from '../../base/system/devices.js'
import {exhaustion} from '../../base/system/memory.js'
import {defaultThreads} from '../../base/system/threads.js'
import {untrainedFacts} from '../../nn/model/facts.js'
import {layoutOf} from '../../nn/model/network.js'
import {assertWorks} from '../../runtime/device/choose.js'
import {RUN_FILES} from '../../weights/runs/run-files.js'
import {loadLabels} from '../dataset/load.js'
import {ensureValidationSplit} from '../split/split.js'
import {boxSides} from './anchors.js'
import {assertFreeFolder, assertNotReplaced, clearRun, type Lock, lockFolder, nextRunFolder} from './claim-run.js'
import {startEngine} from './engine.js'
import {bestEpoch} from './history.js'
import {loaderSetup} from './loader/compose.js'
import {startLoader} from './loader/loader.js'
import {trainingPhotos} from './loader/photos.js'
import {trainRun} from './loop.js'
import {type PlanOptions, planRun} from './plan.js'
import {factsAt, loadRun, type Run, saveLast} from './run.js'
import {settingsDocument} from './settings.js'
import {renderScenes} from './start/scenes.js'
import {startValidator} from './validator.js'
import {trainingOf} from './variant.js'
import {warningsAbout} from './verdict.js'

export interface ResumeOptions extends DeviceOptions {
  threads?: number
  reporter?: Reporter
  /** Ends training after the step that is running, saves, and rejects. */
  signal?: AbortSignal
}

export interface TrainOptions extends PlanOptions, ResumeOptions {
  /** The run's folder, by default `runs/<n>`. */
  out?: string
  force?: boolean
}

/** Returns the best checkpoint. */
export async function train(source: PathOrJson, options: TrainOptions = {}): Promise<ModelDocument> {
  const began = performance.now()
  const {out, force, seed, threads, reporter = silent} = options
  if (out) await assertFreeFolder(out, force)
  await assertWorks(options.device)
  const labels = await ensureValidationSplit(await loadLabels(source, {threads, reporter}), {seed, threads, reporter})
  const {manifest, guesses, settings, variant, weights, trainedOn} = await planRun(labels, options, reporter)

  if (out) assertNotReplaced(out, [source, settings.from])
  const folder = resolve(out ?? (await nextRunFolder()))
  await makeFolder(folder)
  const lock = await lockFolder(folder)
  try {
    if (options.signal?.aborted) throw new InputError('stopped before training began')
    // Another training may have filled it while this one read its source or waited for the lock.
    await assertFreeFolder(folder, force)
    await clearRun(folder)
    const data = join(folder, RUN_FILES.manifest)
    await writeDocument(manifestDocument, manifest, data)
    if (guesses) await writeDocument(manifestDocument, guesses, join(folder, RUN_FILES.guesses))
    await writeDocument(settingsDocument, settings, join(folder, RUN_FILES.settings))
    const moment = () => new Float32Array(layoutOf(settings.network).learntSize)
    const run: Run = {
      ...{folder, manifest, guesses, settings, history: [], finished: false},
      facts: {
        ...untrainedFacts(settings.network, settings.size),
        variant,
        training: trainingOf(settings, manifest),
        seed: settings.seed,
        // A network that has seen only crops does not know a fruit that fills the photo.
        secondPass: settings.canvas < settings.size,
        renderedAs: settings.rendered?.classes,
        data,
        trainedOn,
      },
      vectors: {weights, ema: weights, m: moment(), v: moment()},
      position: {images: 0, updates: 0, seconds: 0},
    }
    await saveLast(run)
    return await finishRun(run, lock, began, options).catch(async (error) => {
      lock.assertHeld()
      // A run that failed in its first epoch holds nothing, and must not stand in the way of the next try.
      if (!options.signal?.aborted && !existsSync(join(folder, RUN_FILES.history))) await clearRun(folder)
      throw error
    })
  } finally {
    await lock.release()
  }
}

/** Goes on with a run that was stopped, with its own settings. A finished run only gives its result again. */
export async function resumeTraining(folder: string, options: ResumeOptions = {}): Promise<ModelDocument> {
  const lock = await lockFolder(folder)
  try {
    const began = performance.now()
    const run = await loadRun(folder)
    if (!run.finished) return await finishRun(run, lock, began, options)
    options.reporter?.note(`${folder} is finished already. To train it further, start a new run with --from ${folder}.`)
    return bestModel(run)
  } finally {
    await lock.release()
  }
}

function bestModel(run: Run): ModelDocument {
  return describeModel(join(run.folder, RUN_FILES.best), factsAt(run, bestEpoch(run)))
}

async function finishRun(start: Run, lock: Lock, began: number, options: ResumeOptions): Promise<ModelDocument> {
  const {device = 'auto', threads = defaultThreads(), reporter = silent, signal} = options
  const {settings, manifest, facts, folder} = start
  const guessed = new Map(start.guesses?.images.map((image) => [image.path, image]))
  const photos = trainingPhotos({...manifest, images: manifest.images.map((image) => guessed.get(image.path) ?? image)})
  const scenesNote = settings.rendered ? ` and ${settings.rendered.scenes} rendered scenes` : ''
  reporter.note(`Training ${facts.arch} at ${settings.size} px on ${photos.length} photos${scenesNote}, in ${folder}.`)
  const clock = () => start.position.seconds + (performance.now() - began) / 1000

  const opened: {release(): Promise<void>}[] = []
  const keep = <T extends (typeof opened)[number]>(part: T): T => {
    opened.push(part)
    return part
  }
  try {
    const setup = loaderSetup(settings, photos, keep(await renderScenes(settings, threads, reporter)).photos)
    const engine = keep(await startEngine(start, setup.shape, {device, threads, reporter}))
    const loader = keep(startLoader(setup, start.position.images, {device: engine.device, threads, reporter}))
    const validator = keep(
      await startValidator(
        {spec: settings.network, facts, manifest, inherited: settings.start},
        engine.device,
        threads,
        reporter,
      ),
    )
    const run = await trainRun(start, {engine, loader, validator, lock, photos: photos.length, clock, reporter, signal})
    if (!run.finished) throw new InputError(`stopped, and saved\n  Go on with: strawberry train --resume ${folder}`)

    const sides = boxSides(photos, settings.size).map((sides) => Math.min(...sides))
    for (const warning of warningsAbout(run, quantile(sides, 0.5))) reporter.warn(warning)
    return bestModel(run)
  } catch (error) {
    const cause = exhaustion(error)
    if (!cause) throw error
    const next = existsSync(join(folder, RUN_FILES.history))
      ? `Close other programs, and go on with: strawberry train --resume ${folder} --threads 1`
      : 'Close other programs, or train with fewer --threads or a smaller --size.'
    throw new InputError(`${cause}\n  ${next}`)
  } finally {
    // The last first, as the loader reads the scenes until it has stopped.
    for (const part of opened.reverse()) await part.release()
  }
}
