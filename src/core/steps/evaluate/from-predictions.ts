// Lays predictions that were made earlier, by us or by another tool, beside the labels.
import {stat} from 'node:fs/promises'
import {formatOf, type Json, type PathOrJson} from '../../base/documents/document.js'
import type {Manifest} from '../../base/documents/manifest.js'
import {InputError, isSystemError, UsageError} from '../../base/errors.js'
import {silent} from '../../base/reporter.js'
import {counted} from '../../base/wording.js'
import {loadSource} from '../dataset/load.js'
import {readCocoResults} from './coco-results.js'
import {joinPhotos} from './join.js'
import {chooseSplit, openLabels} from './labels.js'
import {type Pair, type Scoring, type ScoringOptions, sharedClasses} from './scoring.js'

/** Predictions outlive their model, and are scored without it if it is gone. */
async function modelBehind(path: string): Promise<Scoring['model']> {
  try {
    const {size: bytes} = await stat(path)
    const {openModel} = await import('../../weights/export/open-model.js')
    const {facts} = await openModel(path)
    return {...facts, path, bytes}
  } catch (error) {
    if (error instanceof InputError || isSystemError(error)) return undefined
    throw error
  }
}

async function readPredictions(input: PathOrJson, json: Json, options: ScoringOptions): Promise<Manifest> {
  // Another tool's annotation file is read from its path, as its photos have to be found.
  const source = formatOf(json) === undefined && typeof input === 'string' ? input : json
  const predictions = await loadSource(source, {threads: options.threads, reporter: options.reporter})
  const unscored = predictions.images.find(({boxes}) => boxes?.some(({score}) => score === undefined))
  if (!unscored) return predictions
  throw new InputError(
    `${json.name} holds labels, not predictions: ${unscored.path} has a box without a score\n  Name a model or predictions, and give the labels as --data.`,
  )
}

/** `json` is what `input` holds. */
export async function scoringOfPredictions(input: PathOrJson, json: Json, options: ScoringOptions): Promise<Scoring> {
  const {reporter = silent, size, nmsIou, nmsPerClass, tile} = options
  if (size !== undefined || nmsIou !== undefined || nmsPerClass || tile !== undefined) {
    throw new UsageError(
      '--size, --tile, --nms-iou and --nms-per-class cannot change predictions\n  Give them to detect.',
    )
  }
  const listed = Array.isArray(json.value) ? undefined : await readPredictions(input, json, options)
  const model = listed?.predicted && (await modelBehind(listed.predicted.model))
  const {labels, labelsPath} = await openLabels(model, options)
  const predictions = listed ?? (await readCocoResults(json, labels, options))

  const joined = joinPhotos(labels, predictions, options.split)
  if (joined.size === 0) {
    throw new InputError(`no photo of ${json.name} is among the labels, by path or by file name\n  Check --data.`)
  }
  const unlabelled = predictions.images.length - joined.size
  if (unlabelled > 0) reporter.warn(`left out the predictions for ${counted(unlabelled, 'photo')} without labels.`)

  const split = chooseSplit([...joined.keys()], options.split, 'the predictions')
  const covered = [...joined].map(([label, predicted]) => ({label, predicted}))
  const uncovered = labels.images.filter((label) => !joined.has(label)).map((label) => ({label}))
  const pairs: Pair[] = [...covered, ...uncovered].filter(({label}) => label.split === split)
  const images = pairs.map(({label}) => label)
  const classes = sharedClasses(labels, images, predictions.classes, 'the detector')
  const valPairs = covered.filter(({label}) => label.split === 'val')
  return {model, predicted: predictions.predicted, labels, labelsPath, split, classes, pairs, valPairs}
}
