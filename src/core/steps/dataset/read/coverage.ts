// Whether a photo without a label file shows no fruit, or was never labelled.
import {dirname} from 'node:path'
import {grouped} from '../../../base/grouped.js'

/** So few are background in a set of any size, provided that most of its photos have labels. */
const ALWAYS_FEW = 2
const MOST_BACKGROUND = 1 / 5

/**
 * Those of the photos without a label file that pass as background.
 * More than a few in a folder where no photo has one were never labelled, however large the rest is.
 */
export function backgroundAmong(bare: string[], labelled: string[]): string[] {
  const labelledFolders = new Set(labelled.map((photo) => dirname(photo)))
  const candidates = [...grouped(bare, (photo) => dirname(photo))].flatMap(([folder, photos]) =>
    labelledFolders.has(folder) || photos.length <= ALWAYS_FEW ? photos : [],
  )
  const share = candidates.length / (candidates.length + labelled.length)
  return share <= MOST_BACKGROUND || (candidates.length <= ALWAYS_FEW && share <= 0.5) ? candidates : []
}
