// The count step: from predictions to numbers of fruit.

import {access} from 'node:fs/promises'
import {basename, dirname, join} from 'node:path'
import type {CountedFruit, CountedGroup, Counts} from '../../base/documents/counts.js'
import type {Manifest} from '../../base/documents/manifest.js'
import {assertWhole} from '../../base/documents/shard.js'
import {showThresholds, type Thresholds} from '../../base/documents/thresholds.js'
import {InputError} from '../../base/errors.js'
import {commonFolder} from '../../base/files/paths.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {sum} from '../../base/statistics.js'
import {counted} from '../../base/wording.js'
import {checkReportFolder} from '../report/destination.js'
import {calibrate, estimatesOf, factsOf} from './calibration/calibrate.js'
import {below, type Row, readable, rowsBy, totalOf} from './groups.js'
import {keysFor, splitKeys} from './keys.js'
import {type CountInput, readPieces} from './read.js'
import {createTally} from './tally.js'

export interface CountOptions {
  /** What makes a row: `folder`, `date` or a pattern for the name, with commas between. */
  by?: string
  /** The lowest score that counts. */
  confidence?: number
  /** A CSV file with true figures for some of the rows, from which the others are estimated. */
  calibrate?: string
  /** Lists every fruit. */
  each?: boolean
  /** A folder for the page. */
  report?: string
  /** A folder for contact sheets, with a crop of each fruit. */
  draw?: string
  /** Replaces a page that is not an earlier report, and files that are not earlier sheets. */
  force?: boolean
  reporter?: Reporter
}

/** A cut-off this low is for scoring a model, and nobody's idea of a fruit. */
const SCORING_CUT_OFF = 0.01

function confidenceFor(
  {predicted, classes}: Manifest,
  {confidence, reporter = silent}: CountOptions,
): Thresholds | number {
  if (confidence !== undefined && predicted && confidence < predicted.confidence) {
    reporter.warn(`boxes below ${predicted.confidence} were left out by detect, so they cannot be counted.`)
  }
  if (confidence !== undefined || !predicted?.threshold || predicted.confidence > SCORING_CUT_OFF)
    return confidence ?? 0
  const own = {threshold: predicted.threshold, thresholds: predicted.thresholds}
  reporter.note(`Counting boxes from the model's threshold of ${showThresholds(own, classes)} up.`)
  return own
}

async function readItems(inputs: CountInput[], options: CountOptions) {
  const runs: {manifest: Manifest; tally: ReturnType<typeof createTally>}[] = []
  const classes = new Set<string>()
  for (const input of inputs) {
    for await (const piece of readPieces(input, options.reporter ?? silent)) {
      if ('images' in piece) {
        if (!piece.predicted && piece.classes.length === 0) {
          throw new InputError(
            'there are no boxes to count\n  Find them first: strawberry detect photos | strawberry count',
          )
        }
        runs.push({manifest: {...piece, images: []}, tally: createTally(piece, confidenceFor(piece, options))})
        for (const name of piece.classes) classes.add(name)
      }
      for (const image of 'images' in piece ? piece.images : [piece]) runs[runs.length - 1].tally.add(image)
    }
  }
  const shards = runs.flatMap(({manifest}) => (manifest.shard ? manifest : []))
  if (shards.length > 0) assertWhole(shards)
  const items = runs.flatMap(({tally}) => tally.finish())
  const seen = new Set<string>()
  const repeated = items.find(({path}) => seen.size === seen.add(path).size)
  if (repeated) options.reporter?.warn(`${repeated.path} is in more than one input, and is counted each time.`)
  for (const {fruit} of items) for (const {box} of fruit) classes.add(box.class)
  return {items, classes: [...classes], root: commonFolder(runs.map(({manifest}) => manifest.root))}
}

function eachFruit(rows: Row[], root: string, isGrouped: boolean): CountedFruit[] {
  return rows.flatMap(({key, items}) =>
    readable(items).flatMap(({fruit, path, taken, gps}) =>
      fruit.map(({image, box: {id, class: name, score, ripeness, xyxy, diameterMm, xyz}}) => ({
        // A fruit that is tracked through photos counts in the first, and may have scored highest in another of its folder.
        path: below(root, {path: image.frame === undefined ? join(dirname(path), basename(image.path)) : path}),
        ...(isGrouped && {key}),
        ...{taken: image.taken ?? taken, gps: image.gps ?? gps, frame: image.frame, time: image.time},
        ...{id, class: name, score, ripeness, xyxy, diameterMm, xyz},
      })),
    ),
  )
}

/** A tracked fruit counts once. What could not be read is `missing`, and never counts as no fruit. */
export async function countFruit(inputs: CountInput[], options: CountOptions = {}): Promise<Counts> {
  const {calibrate: table, report, draw, reporter = silent} = options
  const words = splitKeys(options.by ?? '')
  if (table !== undefined) await access(table)
  if (report !== undefined && !options.force) await checkReportFolder(report, 'count')
  const {items, classes, root} = await readItems(inputs, options)
  const keys = keysFor(
    words,
    items.map((item) => below(root, item)),
  )
  const rows = await rowsBy(keys, items, root, reporter)
  const calibrations = table === undefined ? [] : await calibrate(table, rows, classes, reporter)
  const estimateOf = (rows: Row[]) => {
    const estimate = estimatesOf(rows, calibrations)
    return estimate && {estimate}
  }

  const isGrouped = keys.length > 0
  const images = items.map((item, index) => ({
    path: below(root, item),
    ...(item.frames && {frames: item.frames}),
    ...(item.error === undefined ? {total: totalOf([item], classes)} : {error: item.error}),
    ...(item.leftOut.length > 0 && {leftOut: item.leftOut.length}),
    ...(!isGrouped && estimateOf([rows[index]])),
  }))
  const groupOf = (row: Row): CountedGroup => {
    const read = readable(row.items)
    const numbers = read.length > 0 && {total: totalOf(read, classes), mean: totalOf(read, classes, read.length)}
    return {
      key: row.key,
      photos: read.length,
      missing: row.items.length - read.length,
      ...numbers,
      ...estimateOf([row]),
    }
  }
  const leftOut = sum(readable(items).map((item) => item.leftOut.length))
  if (leftOut > 0) {
    const advice = draw === undefined ? ' --draw shows them.' : ''
    reporter.note(`Left out ${counted(leftOut, 'track')} found too briefly to be fruit.${advice}`)
  }
  if (draw !== undefined)
    await (await import('./sheets.js')).drawSheets(readable(items), classes, {...options, draw, root})
  if (report !== undefined) {
    const {writeReport} = await import('./report/report.js')
    await writeReport(report, {rows, classes, root, calibrations}, reporter)
  }
  return {
    format: 'strawberry.counts',
    version: 1,
    classes,
    total: totalOf(readable(items), classes),
    missing: items.length - readable(items).length,
    ...(leftOut > 0 && {leftOut}),
    ...estimateOf(rows),
    ...(calibrations.length > 0 && {calibration: calibrations.map(factsOf)}),
    images,
    ...(isGrouped && {groups: rows.map(groupOf)}),
    ...(options.each && {fruit: eachFruit(rows, root, isGrouped)}),
  }
}
