// The sets of photos that must stay in one split.
import {type ImageEntry, type Manifest, SPLITS} from '../../base/documents/manifest.js'
import {orderByName} from '../../base/files/order.js'
import {silent} from '../../base/reporter.js'
import {DisjointSets} from '../../media/duplicates/disjoint-sets.js'
import {type DuplicateOptions, findNearDuplicates, isQuickToCompare} from '../../media/duplicates/find.js'
import type {Group} from './balance.js'
import {groupNames} from './group-by.js'
import {countBySplit} from './ratios.js'

export interface GroupOptions extends DuplicateOptions {
  /** `folder`, or a regular expression for the part of a photo's name that its group shares. */
  groupBy?: string
}

/**
 * Joins photos by their `group`, by `groupBy` and by their looks, unless they are many and all have a split.
 * The groups hold the manifest's own entries, and do not depend on their order.
 */
export async function findGroups(manifest: Manifest, options: GroupOptions): Promise<Group[]> {
  const {groupBy, reporter = silent} = options
  const images = orderByName(manifest.images.map(({path}) => path)).map((index) => manifest.images[index])
  const names = groupBy === undefined ? [] : groupNames(images, groupBy, reporter)
  const sets = new DisjointSets(images.length)
  sets.joinByKey(names)
  sets.joinByKey(images.map(({group}) => group))
  if (images.some(({split}) => !split) || isQuickToCompare(images)) {
    const duplicates = await findNearDuplicates({root: manifest.root, images}, options)
    for (const set of duplicates) for (const index of set) sets.join(index, set[0])
    if (duplicates.length > 0) {
      reporter.note(`${duplicates.flat().length} photos are near-identical to others, and stay in a split with them.`)
    }
  }
  const groups = sets.sets().map((set): Group => {
    const members = set.map((index) => images[index])
    const counts = countBySplit(members)
    const most = Math.max(...counts)
    const name = members[0].group ?? names[set[0]] ?? members[0].path
    return {name, images: members, split: most > 0 ? SPLITS[counts.indexOf(most)] : undefined}
  })
  const divided = groups.flatMap(({images, split}) => describeDivision(images, split))
  if (divided.length > 0) {
    reporter.warn(
      `the splits that are kept divide ${divided.length} of the groups, such as ${divided[0]}\n  Pass --ratios, with a new --out if any, to split anew.`,
    )
  }
  return groups
}

function describeDivision(images: ImageEntry[], split: Group['split']): string[] {
  const home = images.find((image) => image.split === split)
  const stray = images.find((image) => image.split && image.split !== split)
  return home && stray ? [`${home.path} (${home.split}) and ${stray.path} (${stray.split})`] : []
}
