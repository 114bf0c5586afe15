// Which labels to score against, and which split of them.
import {existsSync} from 'node:fs'
import {resolve} from 'node:path'
import type {ImageEntry, Split} from '../../base/documents/manifest.js'
import type {ModelFacts} from '../../base/documents/model.js'
import {InputError} from '../../base/errors.js'
import {loadLabels} from '../dataset/load.js'
import type {ScoringOptions} from './scoring.js'

/** Val first, so that nobody tunes on test by accident. Undefined stands for photos of no split. */
const PREFERRED_SPLITS = ['val', 'test', undefined, 'train'] as const

export async function openLabels(
  facts: ModelFacts | undefined,
  {data, threads, reporter}: ScoringOptions,
  keepUnreadable = true,
) {
  const source = data ?? facts?.data
  if (source === undefined) throw new InputError('no labels to score against\n  Name them with --data.')
  if (data === undefined && !existsSync(String(source))) {
    throw new InputError(`${source}, which the model was trained on, is gone\n  Name the labels with --data.`)
  }
  const labels = await loadLabels(source, {keepUnreadable, threads, reporter})
  return {labels, labelsPath: typeof source === 'string' ? resolve(source) : undefined}
}

/** `owner` names what holds the photos, in the plural. */
export function chooseSplit(images: ImageEntry[], wanted: Split | undefined, owner: string): Split | undefined {
  const present = PREFERRED_SPLITS.filter((split) => images.some((image) => image.split === split))
  if (!wanted || present.includes(wanted)) return wanted ?? present[0]
  const splits = present.filter(Boolean).join(' and ')
  throw new InputError(
    splits
      ? `${owner} have no ${wanted} photos, only ${splits}\n  Choose another --split.`
      : `${owner} are not split, so they have no ${wanted} photos\n  Leave out --split to score them all.`,
  )
}
