// A run between two steps, and how it is kept in its folder. `last.safetensors` alone holds all that resuming needs.
import {existsSync} from 'node:fs'
import {join, resolve} from 'node:path'
import {z} from 'zod'
import {parseJson, readDocument, validated} from '../../base/documents/document.js'
import {type Manifest, manifestDocument} from '../../base/documents/manifest.js'
import type {ModelFacts} from '../../base/documents/model.js'
import {InputError} from '../../base/errors.js'
import {HeldFileError, writeAtomically} from '../../base/files/write.js'
import {layoutOf} from '../../nn/model/network.js'
import {readCheckpoint, vectorFrom, writeCheckpoint} from '../../weights/checkpoint/checkpoint.js'
import {RUN_FILES} from '../../weights/runs/run-files.js'
import {ap50ByClass} from '../evaluate/network.js'
import {bestEpoch, type Epoch, epochSchema, historyCsv, trainedEpochs} from './history.js'
import type {Position} from './schedule.js'
import {type Settings, settingsSchema} from './settings.js'
import type {Vectors} from './steps.js'

export interface Run {
  folder: string
  manifest: Manifest
  /** Training photos again, with the starting model's guesses for outputs that the labels lack. */
  guesses?: Manifest
  settings: Settings
  facts: ModelFacts
  vectors: Vectors
  position: Position
  history: Epoch[]
  finished: boolean
}

const stateSchema = z.object({
  settings: settingsSchema,
  position: z.object({images: z.int(), updates: z.int(), seconds: z.number(), setup: z.number().optional()}),
  history: z.array(epochSchema),
  finished: z.boolean(),
})

/** The run's facts, with the thresholds and the scores of that epoch, and those of the starting model. */
export function factsAt({facts, history}: Run, epoch?: Epoch): ModelFacts {
  if (!epoch?.validation) return facts
  const {threshold, thresholds, map50, classes} = epoch.validation
  const before = history.find((each) => each.epoch === 0)?.validation
  const start = before && {valMap50: before.map50, valAp50: ap50ByClass(before.classes ?? {}), kept: epoch.epoch === 0}
  return {...facts, threshold, thresholds, valMap50: map50, valAp50: classes && ap50ByClass(classes), start}
}

/** Call when the latest epoch is the best. A kill between this and `saveLast` only makes that epoch run again. */
export async function saveBest(run: Run): Promise<void> {
  const checkpoint = {
    spec: run.settings.network,
    facts: factsAt(run, bestEpoch(run)),
    weights: run.vectors.ema,
  }
  await writeCheckpoint(join(run.folder, RUN_FILES.best), checkpoint)
}

/** In the file, `m` and `v` are called `first` and `second`. */
export async function saveLast(run: Run): Promise<void> {
  const {folder, settings, position, history, finished} = run
  const {ema, weights, m, v} = run.vectors
  const vectors = {weights, first: m, second: v}
  const facts = factsAt(
    run,
    history.findLast(({validation}) => validation),
  )
  const state = JSON.stringify({settings: {...settings, from: undefined}, position, history, finished})
  await writeCheckpoint(join(folder, RUN_FILES.last), {spec: settings.network, facts, weights: ema}, {state, vectors})
  if (trainedEpochs(history).length === 0) return
  await writeAtomically(join(folder, RUN_FILES.history), historyCsv(history)).catch((error) => {
    // Someone who watches the table in Excel must not end the training. The checkpoint holds the history too.
    if (!(error instanceof HeldFileError)) throw error
  })
}

export async function loadRun(folder: string): Promise<Run> {
  const path = join(folder, RUN_FILES.last)
  if (!existsSync(path)) throw new InputError(`${folder} is not a run: it holds no ${RUN_FILES.last}`)
  const {spec, facts, weights: ema, file} = await readCheckpoint(path)
  if (!file.metadata.training) throw new InputError(`${path} holds no optimiser state\n  Start from it with --from.`)
  const state = validated(stateSchema, parseJson(file.metadata.training, path, folder).value, path)
  const layout = layoutOf(spec)
  const vector = (name: string, size: number) => vectorFrom(file, layout, `${name}/`, size)
  const guesses = join(folder, RUN_FILES.guesses)
  return {
    ...state,
    guesses: existsSync(guesses) ? await readDocument(manifestDocument, guesses) : undefined,
    folder: resolve(folder),
    manifest: await readDocument(manifestDocument, join(folder, RUN_FILES.manifest)),
    facts,
    vectors: {
      ema,
      weights: vector('weights', layout.size),
      m: vector('first', layout.learntSize),
      v: vector('second', layout.learntSize),
    },
  }
}
