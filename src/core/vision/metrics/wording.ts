// An evaluation in words and table cells, the same at a terminal and on the report's page.
import {basename, dirname} from 'node:path'
import type {Evaluation} from '../../base/documents/evaluation.js'
import {showThresholds} from '../../base/documents/thresholds.js'
import {counted} from '../../base/wording.js'

export const METRIC_NAMES = {
  map50: 'mAP50',
  map75: 'mAP75',
  map: 'mAP50:95',
  precision: 'precision',
  recall: 'recall',
  f1: 'F1',
} as const

const THRESHOLD_ORIGINS: Record<Evaluation['thresholdFrom'], string> = {
  option: 'as asked',
  model: "the model's own",
  val: 'fitted on val',
  default: 'the default, with nothing on val to fit one on',
  'cut-off': "the predictions' cut-off",
}

export function decimal(value: number | null | undefined): string {
  return value?.toFixed(3) ?? '-'
}

export function subjectOf({model, predictions}: Evaluation): string {
  // Every run's files have the same names, so the folder is what tells them apart.
  if (model && !predictions) return `${basename(dirname(model.path))}/${basename(model.path)}`
  return basename(predictions ?? 'predictions')
}

export function describeLabels({
  photos,
  boxes,
  split,
}: Pick<Evaluation['labels'], 'photos' | 'boxes' | 'split'>): string {
  return `${counted(photos, split ? `${split} photo` : 'photo')} with ${counted(boxes, 'box', 'boxes')}`
}

export function describeThreshold(evaluation: Evaluation): string {
  const classes = evaluation.classes.map(({name}) => name)
  const noun = evaluation.thresholds ? 'thresholds' : 'threshold'
  return `${noun} ${showThresholds(evaluation, classes)}, ${THRESHOLD_ORIGINS[evaluation.thresholdFrom]}`
}

export function headlines(evaluation: Evaluation) {
  return (Object.keys(METRIC_NAMES) as (keyof typeof METRIC_NAMES)[]).map((metric) => ({
    name: METRIC_NAMES[metric],
    value: decimal(evaluation[metric]),
    interval: evaluation.intervals?.[metric]?.map(decimal).join(' to ') ?? '-',
  }))
}

export function classRows({classes}: Evaluation): (string | number)[][] {
  return [
    ['class', 'boxes', 'AP50', 'AP75', 'AP50:95', 'P', 'R'],
    ...classes.map((row) => [
      row.name,
      row.boxes,
      ...[row.ap50, row.ap75, row.ap, row.precision, row.recall].map(decimal),
    ]),
  ]
}

export function countRows({classes}: Evaluation): (string | number)[][] {
  const percent = new Intl.NumberFormat('en', {style: 'percent', maximumFractionDigits: 1, signDisplay: 'exceptZero'})
  return [
    ['count', 'true', 'predicted', 'error of total', 'error per photo'],
    ...classes.map(({name, boxes, counting: {predicted, bias, meanAbsoluteError}}) => [
      name,
      boxes,
      predicted,
      bias === null ? '-' : percent.format(bias),
      meanAbsoluteError.toFixed(2),
    ]),
  ]
}

export function sizeRows({sizes}: Evaluation): (string | number)[][] {
  const sides = {small: 'to 32 px', medium: '32 to 96 px', large: 'from 96 px'}
  return [
    ['size', 'boxes', 'mAP50', 'mAP50:95'],
    ...sizes.map(({name, boxes, map50, map}) => [`${name}, ${sides[name]}`, boxes, decimal(map50), decimal(map)]),
  ]
}

/** A table for the outlines and one for the points, where they were scored. */
export function shapeTables({outlines, points}: Evaluation): (string | number)[][][] {
  const percent = (share: number) => `${(100 * share).toFixed(1)}%`
  const ofOutlines = outlines && [
    ['', 'boxes', 'mAP50', 'mAP75', 'mAP50:95', 'IoU when found'],
    ['outlines', outlines.boxes, ...[outlines.map50, outlines.map75, outlines.map, outlines.meanIou].map(decimal)],
  ]
  const ofPoints = points && [
    ['point', 'found', 'median error, px', "of the fruit's size", '90% are within'],
    ...points.map((row) => [row.name, row.found, row.medianPixels.toFixed(1), percent(row.median), percent(row.p90)]),
  ]
  return [ofOutlines, ofPoints].filter((rows) => rows !== undefined)
}
