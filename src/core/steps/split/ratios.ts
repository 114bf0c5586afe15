import {type ImageEntry, SPLITS} from '../../base/documents/manifest.js'
import {UsageError} from '../../base/errors.js'

/** The shares of train, val and test, which add up to 1. */
export type Ratios = [number, number, number]

export const DEFAULT_RATIOS: Ratios = [0.7, 0.2, 0.1]
/** Of the photos outside test, where nothing else says. */
export const VALIDATION_SHARE = 0.2

/** From percentages, fractions or parts: 70,20,10 and 0.7,0.2,0.1 and 7,2,1 are the same. Test may be left out. */
export function toRatios(parts: readonly number[]): Ratios {
  const sum = parts.reduce((total, part) => total + part, 0)
  if (parts.length < 2 || parts.length > 3 || parts.some((part) => part < 0) || !(sum > 0 && sum < Infinity)) {
    throw new UsageError('--ratios needs two or three numbers, for train, val and test, such as 70,20,10')
  }
  // Rounded, so that every spelling of the same ratios gives the same split.
  return SPLITS.map((_, index) => Math.round((1e9 * (parts[index] ?? 0)) / sum) / 1e9) as Ratios
}

/** How many photos train, val and test hold, augmented copies aside. */
export function countBySplit(images: readonly ImageEntry[]): number[] {
  return SPLITS.map((split) => images.filter((image) => image.split === split && !image.original).length)
}

export function describeSplits(images: readonly ImageEntry[]): string {
  const counts = countBySplit(images)
  return SPLITS.map((split, index) => `${split} ${counts[index]}`).join(', ')
}
