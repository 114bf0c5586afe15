// Dividing photos between train, val and test.
import {type ImageEntry, type Manifest, SPLITS} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {orderByName} from '../../base/files/order.js'
import {type Reporter, silent} from '../../base/reporter.js'
import type {DuplicateOptions} from '../../media/duplicates/find.js'
import {withEarlierSplits} from './earlier.js'
import {splitIntoFolds} from './folds.js'
import type {GroupOptions} from './groups.js'
import {placePhotos, withCopiesInTrain, withoutSplit} from './place.js'
import {countBySplit, DEFAULT_RATIOS, describeSplits, type Ratios, toRatios, VALIDATION_SHARE} from './ratios.js'

export interface SplitOptions extends GroupOptions {
  /** Parts for train, val and test. If given, the splits that the manifest has are dropped. */
  ratios?: readonly number[]
  seed?: number
  /** For cross-validation: the photos are dealt into `folds`, and the one numbered `fold`, from 1, is the test split. */
  folds?: number
  fold?: number
  /** Photos take the split that they have here. */
  keep?: Manifest
  /** The result that this one replaces. It serves as `keep`, and its settings hold, unless others are given. */
  replaces?: Manifest
}

type Settings = NonNullable<Manifest['splitting']>

/** A share that misses its ratio by more than this gets a warning. */
const TOLERANCE = 0.05

export async function splitManifest(source: Manifest, options: SplitOptions = {}): Promise<Manifest> {
  const {reporter = silent} = options
  if (options.folds !== undefined || options.fold !== undefined) return splitIntoFolds(source, options)
  const given = {ratios: options.ratios && toRatios(options.ratios), seed: options.seed, groupBy: options.groupBy}
  const earlier = options.keep ?? ifSameSettings(options.replaces, given, reporter)
  const settings: Settings = {
    ratios: given.ratios ?? earlier?.splitting?.ratios ?? source.splitting?.ratios,
    seed: given.seed ?? earlier?.splitting?.seed ?? 0,
    groupBy: given.groupBy ?? earlier?.splitting?.groupBy,
  }
  let images = given.ratios ? source.images.map(withoutSplit) : source.images
  // An earlier result that only repeated the source's splits has no say against the source.
  const overrule = Boolean(options.keep ?? earlier?.splitting?.ratios)
  if (earlier) images = withEarlierSplits({...source, images}, earlier, overrule)

  const fresh = images.filter((image) => !image.split && !image.original).length
  const ratios = settings.ratios ?? presentRatios(images) ?? DEFAULT_RATIOS
  if (images.some(({split}) => split)) {
    const rest = fresh > 0 ? `Placing ${fresh} more.` : earlier ? 'No photo is new.' : 'Pass --ratios to split anew.'
    reporter.note(`Keeping the ${earlier ? 'earlier' : "source's"} splits (${describeSplits(images)}). ${rest}`)
  }
  const result = await placePhotos(
    {...source, fold: given.ratios ? undefined : source.fold, images},
    {...options, ...settings, ratios},
  )
  if (fresh === 0) return {...result, splitting: settings}
  warnOfMisses(result.images, ratios, reporter)
  return {...result, splitting: {...settings, ratios}}
}

/** For training: the manifest itself if it has train and val photos and none unassigned, or else one that does. */
export async function ensureValidationSplit(
  manifest: Manifest,
  options: DuplicateOptions & {seed?: number} = {},
): Promise<Manifest> {
  const {seed = 0, reporter = silent} = options
  const present = presentRatios(manifest.images)
  if (present && manifest.images.every(({split}) => split)) return manifest

  // Val is taken from train. If only val has photos, train is taken from it.
  const hasOthers = manifest.images.some(({split}) => split === 'train' || !split)
  const divided = present ? undefined : hasOthers ? 'train' : 'val'
  const hasVal = manifest.images.some(({split}) => split === 'val')
  const images = manifest.images.map((image) => (image.split === divided ? withoutSplit(image) : image))
  const ratios = toRatios(present?.slice(0, 2) ?? [1 - VALIDATION_SHARE, VALIDATION_SHARE])
  const result = await placePhotos({...manifest, images}, {...options, seed, ratios})
  if (!presentRatios(result.images)) result.images = withLastInVal(result.images, reporter)
  const fault = present ? 'photos without a split' : `no ${hasVal ? 'train' : 'val'} split`
  reporter.note(`The source has ${fault}, so it is now split into ${describeSplits(result.images)}.`)
  return result
}

/** The last resort when all photos form one group, as one video's frames do: its two ends overlap the least. */
function withLastInVal(images: ImageEntry[], reporter: Reporter): ImageEntry[] {
  const usable = images.filter((image) => image.split !== 'test' && !image.original)
  if (usable.length < 2) {
    throw new InputError(`training needs at least 2 labelled photos outside test, but the source has ${usable.length}`)
  }
  reporter.warn('all photos are near-identical or in one group, so val takes the last ones and will score too well.')
  const order = orderByName(usable.map(({path}) => path))
  const firstInVal = Math.floor(usable.length * (1 - VALIDATION_SHARE))
  const splits = new Map(order.map((index, place) => [usable[index], SPLITS[place < firstInVal ? 0 : 1]]))
  return withCopiesInTrain(
    images.map((image) => ({...image, split: splits.get(image) ?? image.split})),
    reporter,
  )
}

/** The proportions of the photos that have a split, if there are some in both train and val. */
function presentRatios(images: readonly ImageEntry[]): Ratios | undefined {
  const counts = countBySplit(images)
  return counts[0] > 0 && counts[1] > 0 ? toRatios(counts) : undefined
}

function ifSameSettings(earlier: Manifest | undefined, given: Partial<Settings>, reporter: Reporter) {
  const changed =
    Boolean(earlier?.fold) ||
    (['ratios', 'seed', 'groupBy'] as const).some(
      (key) => given[key] !== undefined && String(given[key]) !== String(earlier?.splitting?.[key]),
    )
  if (earlier && changed) reporter.note('The settings differ from those of the earlier split, so it is not kept.')
  return changed ? undefined : earlier
}

function warnOfMisses(images: readonly ImageEntry[], ratios: Ratios, reporter: Reporter): void {
  const counts = countBySplit(images)
  const total = counts[0] + counts[1] + counts[2]
  const isOff = (ratio: number, split: number) =>
    (ratio > 0 && counts[split] === 0) || Math.abs(counts[split] - ratio * total) > Math.max(1, TOLERANCE * total)
  if (!ratios.some(isOff)) return
  const wanted = ratios.map((ratio) => Math.round(100 * ratio)).join(',')
  reporter.warn(
    `the splits hold ${describeSplits(images)}, far from ${wanted}: too few photos or groups are free to be placed.`,
  )
}
