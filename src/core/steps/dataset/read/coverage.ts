// Whether a photo without a label file shows no fruit, or was never labelled.
import {basename, dirname} from 'node:path'
import {grouped} from '../../../base/grouped.js'
import type {Entry} from '../annotations.js'
import {isLabelFolder} from '../naming.js'
import type {Pairs} from './pair.js'
import type {Survey} from './survey.js'

/** So few are background in a set of any size, provided that most of its photos have labels. */
const ALWAYS_FEW = 2
const MOST_BACKGROUND = 1 / 5

/**
 * Those of the photos without a label file that pass as background.
 * More than a few in a folder where no photo has one were never labelled, however large the rest is.
 */
function backgroundAmong(bare: string[], labelled: string[]): string[] {
  const labelledFolders = new Set(labelled.map((photo) => dirname(photo)))
  const candidates = [...grouped(bare, (photo) => dirname(photo))].flatMap(([folder, photos]) =>
    labelledFolders.has(folder) || photos.length <= ALWAYS_FEW ? photos : [],
  )
  const share = candidates.length / (candidates.length + labelled.length)
  return share <= MOST_BACKGROUND || (candidates.length <= ALWAYS_FEW && share <= 0.5) ? candidates : []
}

/** These say something of the whole photo, and mark no fruit in it. */
const TAG = /^(tag|choices|textarea|rating|number|taxonomy|datetime|relation)$/

const marksFruit = ({points, boxless}: Entry) => points.length > 0 || boxless.some((kind) => !TAG.test(kind))

/** A picture in a folder such as `masks` or `label`, without labels of its own. */
const isMask = (photo: string) =>
  [dirname(photo), dirname(dirname(photo))].some(
    (folder) => /^masks?$/i.test(basename(folder)) || isLabelFolder(basename(folder)),
  )

/**
 * Sorts the photos into those with labels, background, those that nobody labelled, and those whose fruit has marks but
 * no boxes. `suspects` are the files that were not read, and may hold the labels that are missing.
 */
export function sortPhotos({photos, closed, index}: Survey, pairs: Pairs, unread: string[]) {
  const own = new Set(photos)
  const outside = [...pairs.entries.keys()].filter((photo) => closed && !own.has(photo))
  const labelled: [string, Entry[]][] = []
  const [unsubmitted, unboxed]: string[][] = [[], []]
  for (const [photo, all] of pairs.entries) {
    if (closed && !own.has(photo)) continue
    const entries = all.filter((entry) => !entry.unsubmitted)
    entries.sort((a, b) => Number(a.supplement ?? false) - Number(b.supplement ?? false))
    const hasBoxes = entries.some(({boxes, faults}) => boxes.length + faults.length > 0)
    if (entries.length === 0) unsubmitted.push(photo)
    else if (!hasBoxes && entries.some(marksFruit)) unboxed.push(photo)
    else labelled.push([photo, entries])
  }
  const bare = photos.filter((photo) => !pairs.entries.has(photo) && !pairs.doubtful.has(photo))
  // A file that lists its photos lists its backgrounds too.
  const omitsBackground = labelled.every(([, entries]) =>
    entries.some((entry) => entry.sidecar || entry.omitsBackground),
  )
  // A label file that was misnamed or not understood may be that of any of them.
  const misread = new Set(bare.length > 0 ? unread.flatMap((file) => index.twinsOf(file)) : [])
  const candidates = omitsBackground && pairs.orphans.length === 0 ? bare : []
  const paths = labelled.map(([photo]) => photo)
  const background = new Set(backgroundAmong(candidates, paths).filter((photo) => !misread.has(photo)))
  const rest = bare.filter((photo) => !background.has(photo))
  const suspects = rest.length > 0 ? [...unread, ...rest.filter((photo) => /\.png$/i.test(photo) && isMask(photo))] : []
  return {labelled, background: [...background], unlabelled: [...rest, ...unsubmitted], unboxed, outside, suspects}
}
