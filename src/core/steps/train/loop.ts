// The training loop: steps until an epoch ends, then validation and saving.

import {InputError} from '../../base/errors.js'
import type {Reporter} from '../../base/reporter.js'
import type {Lock} from './claim-run.js'
import type {Engine} from './engine.js'
import {bestEpoch, type Epoch, isOutOfPatience, trainedEpochs} from './history.js'
import type {Loader} from './loader/loader.js'
import {describeEpoch, describeProgress, meanLosses} from './progress.js'
import {type Run, saveBest, saveLast} from './run.js'
import {progressOf, stepAt} from './schedule.js'
import type {Losses} from './steps.js'
import type {Validator} from './validator.js'

/** Under a time limit, epochs go unvalidated rather than let validation take more than this share. */
const VALIDATION_SHARE = 0.04
/** On a few photos an epoch is one step, which takes less time than saving it. */
const SAVE_SECONDS = 5

export interface Training {
  engine: Engine
  loader: Loader
  validator: Validator
  lock: Lock
  /** Training photos, which is the length of an epoch. */
  photos: number
  /** Seconds since the run began, without any time that it lay stopped. */
  clock(): number
  reporter: Reporter
  signal?: AbortSignal
}

/** Trains until the run is finished or the signal is given, and leaves it saved either way. */
export async function trainRun(start: Run, training: Training): Promise<Run> {
  const {validator, lock, photos, clock, reporter, signal} = training
  const {settings} = start
  let run = start
  let validated = {at: clock(), took: 0}
  let savedAt = -Infinity

  if (settings.start && run.position.images === 0 && run.history.length === 0) {
    const validation = await validator.validate(run.vectors.ema)
    const epoch = {epoch: 0, seconds: clock(), images: 0, learningRate: 0, losses: {}, validation}
    validated = {at: clock(), took: clock() - validated.at}
    run = {...run, history: [epoch]}
    lock.assertHeld()
    if (bestEpoch(run) === epoch) await saveBest(run)
    reporter.note(describeEpoch(epoch, false))
  }
  if (run.position.images === 0) run = {...run, position: {...run.position, setup: clock()}}

  while (!run.finished && !signal?.aborted) {
    const trained = await trainEpoch(run, training, validated.took)
    run = trained.run
    if (trained.epoch) {
      const {epoch} = trained
      const began = clock()
      const isDue = !settings.minutes || run.finished || validated.took <= VALIDATION_SHARE * (began - validated.at)
      if (isDue) epoch.validation = await validator.validate(run.vectors.ema)
      const history = [...run.history, epoch]
      run = {...run, history, finished: run.finished || isOutOfPatience(history, settings.patience)}
      lock.assertHeld()
      if (bestEpoch(run) === epoch) await saveBest(run)
      if (isDue) validated = {at: clock(), took: clock() - began}
      if (isDue) reporter.note(describeEpoch(epoch, bestEpoch(run) === epoch))
      else if (!signal?.aborted && clock() - savedAt < SAVE_SECONDS) continue
    }
    lock.assertHeld()
    await saveLast({...run, position: {...run.position, seconds: clock()}})
    savedAt = clock()
  }
  if (run.finished && progressOf(settings, photos, run.position, 2 * validated.took) < 1 && settings.patience) {
    reporter.note(`Stopped early: ${settings.patience} epochs brought no gain on val.`)
  }
  return run
}

/** Without `epoch`, the signal came before its end. `reserve` is the time to leave for the last validation. */
async function trainEpoch(run: Run, training: Training, reserve: number): Promise<{run: Run; epoch?: Epoch}> {
  const {engine, loader, photos, clock, reporter, signal} = training
  const {settings} = run
  const number = Math.floor(run.position.images / photos) + 1
  const losses: Losses[] = []
  let {position} = run
  let progress = progressOf(settings, photos, {...position, seconds: clock()}, reserve)

  while (!signal?.aborted) {
    const {batches, ...rates} = stepAt(settings, photos, position, progress)
    const step = await engine.step(await loader.next(batches), rates, position.updates + 1)
    if (!Number.isFinite(step.gradientNorm)) {
      const kept =
        trainedEpochs(run.history).length > 0 ? ` The checkpoints in ${run.folder} are from before this.` : ''
      throw new InputError(
        `the loss stopped being finite in epoch ${number}\n  Train again with an --lr below ${settings.recipe.learningRate}.${kept}`,
      )
    }
    losses.push(...step.losses)
    position = {
      ...position,
      images: position.images + batches * settings.batch,
      updates: position.updates + 1,
      seconds: clock(),
    }
    progress = progressOf(settings, photos, position, reserve)
    reporter.progress('Training', progress, 1, describeProgress(run, number, losses, position, progress))

    if (progress === 1 || position.images >= number * photos) {
      const {seconds, images} = position
      const epoch = {
        // With fewer photos than a batch holds, one step makes several passes.
        epoch: Math.min(Math.max(number, Math.floor(images / photos)), settings.epochs ?? Infinity),
        seconds,
        images,
        learningRate: rates.rate,
        losses: meanLosses(losses),
      }
      return {run: {...run, vectors: await engine.vectors(), position, finished: progress === 1}, epoch}
    }
  }
  return {run: {...run, vectors: await engine.vectors(), position}}
}
