// Everything that the page can ask for, apart from how it is asked.
import {dirname, resolve} from 'node:path'
import {folded} from '../../base/documents/classes.js'
import {readDocument} from '../../base/documents/document.js'
import {manifestDocument, photoPath} from '../../base/documents/manifest.js'
import {InputError, messageOf} from '../../base/errors.js'
import {shortHash} from '../../base/hash.js'
import type {Reporter} from '../../base/reporter.js'
import type {DeviceOptions} from '../../base/system/devices.js'
import {shown} from '../../base/wording.js'
import {BUNDLED} from '../../weights/runs/bundled.js'
import {RUN_FILES} from '../../weights/runs/run-files.js'
import {addClass, applyEdit, confirmLabels, entryOf, removeClass, stateOf} from './changes.js'
import {type Guesser, guessesOf, loadGuesser, sureBoxes} from './guesses.js'
import {createOrder} from './order.js'
import type {Action, Reply, Request, Status} from './protocol.js'
import type {LabelSource} from './source.js'
import type {Labels, Store} from './store.js'
import {startFor, trainAside, trainingManifest} from './training.js'
import {outcomesOnVal, verdictOf} from './verdict.js'

export interface SessionOptions extends DeviceOptions {
  out: string
  threads?: number
  reporter: Reporter
}

export interface Session {
  actions: {[Name in Action]: (request: Request<Name>) => Reply<Name> | Promise<Reply<Name>>}
  /** Refuses any path but those of the source's photos. */
  fileOf(path: string): string
  /** Resolves when the person presses Finish. */
  finished: Promise<void>
  close(): Promise<void>
}

/** A fifth of them is held back to judge the model, and that must be at least one. */
const FEWEST_TO_TRAIN = 5

export function startSession(source: LabelSource, store: Store, first: Guesser, options: SessionOptions): Session {
  const {out, threads, device, reporter} = options
  const inSource = new Map(source.manifest.images.map((image) => [image.path, image]))
  const told: Pick<Status, 'revision' | 'training' | 'verdict' | 'failure'> = {revision: 0}
  let guesser = first
  let finish = () => {}
  let round = {stop: new AbortController(), done: Promise.resolve()}

  const fileOf = (path: string) => photoPath(store.labels().manifest, entryOf(store.labels(), path))
  const guessesFor = async (path: string) =>
    guessesOf(source.predictions.get(path) ?? (await guesser.predict(fileOf(path))), store.labels().manifest.classes)
  const order = createOrder({labels: store.labels, fileOf, guessesFor, reporter})

  function fail(error: unknown): void {
    told.failure = messageOf(error)
    reporter.warn(told.failure)
  }

  function status(): Status {
    const {manifest, photos} = store.labels()
    const states = [...photos.values()].map(stateOf)
    return {
      ...told,
      job: shortHash(JSON.stringify([resolve(out), source.manifest.root])),
      out,
      model: guesser.path === BUNDLED.int8 ? 'the bundled model' : shown(guesser.path),
      classes: manifest.classes,
      photos: photos.size,
      reviewed: states.filter((state) => state === 'reviewed').length,
      unconfirmed: states.filter((state) => state === 'labelled').length,
      unsurveyed: order.unsurveyed(),
      needed: FEWEST_TO_TRAIN,
    }
  }

  async function saved(change: (labels: Labels) => void): Promise<Status> {
    await store.update(change)
    told.revision++
    return status()
  }

  /** Whether it gave a new model. */
  async function train(minutes: number, signal: AbortSignal): Promise<boolean> {
    const manifest = await trainingManifest(store.labels().manifest, guesser)
    const job = {manifest, from: startFor(guesser), minutes, threads, device}
    const result = await trainAside(job, signal, (share) => {
      told.training = {task: 'Learning', share}
    })
    if (!result) return false
    told.training = {task: 'Checking the new model', share: 1}
    const run = dirname(result.model.path)
    const split = await readDocument(manifestDocument, resolve(run, RUN_FILES.manifest))
    const [old, trained] = [guesser, await loadGuesser(result.model.path, {threads, device})]
    const outcomes = [await outcomesOnVal(split, old), await outcomesOnVal(split, trained)]
    const verdict = {
      ...verdictOf(split, outcomes, result.model.start?.kept),
      warnings: result.warnings,
      run: shown(run),
    }
    reporter.note([`Trained ${verdict.run}.`, ...verdict.sentences].join(' '))
    guesser = trained
    source.predictions.clear()
    Object.assign(told, {verdict, revision: told.revision + 1})
    await old.release()
    return true
  }

  /** The survey rests meanwhile, as training is fitted to the clock and needs every core. */
  async function trainRound(minutes: number, signal: AbortSignal): Promise<void> {
    await order.stopSurvey()
    const isNew = await train(minutes, signal).catch(fail)
    told.training = undefined
    order.startSurvey({afresh: isNew === true}).catch(fail)
  }

  const actions: Session['actions'] = {
    status,
    async photo({path}) {
      const {guesses, error} = await guessesFor(path).then(
        (guesses) => ({guesses, error: undefined}),
        (error) => (error instanceof InputError ? {guesses: [], error: error.message} : Promise.reject(error)),
      )
      const image = entryOf(store.labels(), path)
      const {width, height, boxes = sureBoxes(guesses)} = image
      return {path, width, height, state: stateOf(image), boxes, guesses, error}
    },
    next: async ({passed}) => ({path: await order.next(passed)}),
    list({reviewed, search, count}) {
      const matches = [...store.labels().photos].filter(
        ([path, image]) => image.reviewed === reviewed && folded(path).includes(folded(search)),
      )
      return {paths: matches.slice(0, count).map(([path]) => path), total: matches.length}
    },
    edit: (edit) => saved((labels) => applyEdit(labels, edit, inSource.get(edit.path))),
    addClass: ({name}) => saved((labels) => addClass(labels, name)),
    removeClass: ({name}) => saved((labels) => removeClass(labels, name)),
    confirmLabels: () => saved(confirmLabels),
    train({minutes}) {
      if (told.training) return status()
      if (status().reviewed < FEWEST_TO_TRAIN) throw new InputError(`Check at least ${FEWEST_TO_TRAIN} photos first.`)
      Object.assign(told, {training: {task: 'Getting ready', share: 0}, failure: undefined})
      const stop = new AbortController()
      round = {stop, done: trainRound(minutes, stop.signal)}
      return status()
    },
    stopTraining() {
      round.stop.abort()
      return status()
    },
    finish() {
      finish()
      return status()
    },
  }

  order.startSurvey({afresh: true}).catch(fail)
  return {
    actions,
    fileOf,
    finished: new Promise((resolve) => {
      finish = resolve
    }),
    async close() {
      round.stop.abort()
      await round.done
      await order.stopSurvey()
      await guesser.release()
    },
  }
}
