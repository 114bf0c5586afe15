// Cross-validation. The folds depend on the photos and the seed alone, so each photo is in test in exactly one round.
import type {Manifest} from '../../base/documents/manifest.js'
import {InputError, UsageError} from '../../base/errors.js'
import {silent} from '../../base/reporter.js'
import {counted} from '../../base/wording.js'
import {balance, dealt} from './balance.js'
import type {GroupOptions} from './groups.js'
import {groupsToPlace, withoutSplit, withSplits} from './place.js'
import {toRatios, VALIDATION_SHARE} from './ratios.js'

interface FoldOptions extends GroupOptions {
  folds?: number
  fold?: number
  /** Parts for train and val, which share what is not in test. */
  ratios?: readonly number[]
  seed?: number
}

export async function splitIntoFolds(source: Manifest, options: FoldOptions): Promise<Manifest> {
  const {folds: count = 0, fold: index = 0, seed = 0, groupBy, reporter = silent} = options
  if (![count, index].every(Number.isInteger) || count < 2 || index < 1 || index > count) {
    throw new UsageError('--folds needs a number from 2, and --fold one from 1 to that number')
  }
  const ratios = toRatios(options.ratios ?? [1 - VALIDATION_SHARE, VALIDATION_SHARE])
  if (ratios[2] > 0)
    throw new UsageError('with --folds, --ratios takes two numbers, for train and val: the fold is test')
  if (source.images.some(({split}) => split)) reporter.note("The folds replace the source's splits.")

  const manifest = {...source, images: source.images.map(withoutSplit)}
  const groups = await groupsToPlace(manifest, options)
  const folds = dealt(groups, Array(count).fill(1 / count), seed)
  if (new Set(folds).size < count) {
    throw new InputError(
      `${count} folds cannot be made from ${counted(groups.length, 'group')} of photos that must stay together\n  Use fewer --folds.`,
    )
  }
  const rest = groups.filter((_, at) => folds[at] !== index - 1)
  const placed = new Map(balance(rest, ratios, seed).map((split, at) => [rest[at], split]))
  const splits = groups.map((group) => placed.get(group) ?? 'test')
  return {...withSplits(manifest, groups, splits, reporter), fold: {index, count}, splitting: {seed, groupBy}}
}
