// Giving a split to the photos that have none.
import type {ImageEntry, Manifest, Split} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {balance, type Group} from './balance.js'
import {findGroups, type GroupOptions} from './groups.js'
import type {Ratios} from './ratios.js'

export interface PlaceOptions extends GroupOptions {
  ratios: Ratios
  seed: number
}

/** Photos that have a split keep it. Augmented copies count for nothing, and follow their originals. */
export async function placePhotos(manifest: Manifest, options: PlaceOptions): Promise<Manifest> {
  const groups = await groupsToPlace(manifest, options)
  return withSplits(manifest, groups, balance(groups, options.ratios, options.seed), options.reporter)
}

export async function groupsToPlace(manifest: Manifest, options: GroupOptions): Promise<Group[]> {
  if (manifest.images.length === 0) throw new InputError(`${manifest.root} holds no labelled photos to split`)
  return findGroups({...manifest, images: manifest.images.filter((image) => !image.original)}, options)
}

/** `splits` has one for each group. */
export function withSplits(manifest: Manifest, groups: Group[], splits: Split[], reporter?: Reporter): Manifest {
  const placed = new Map<ImageEntry, ImageEntry>()
  groups.forEach(({name, images}, index) => {
    for (const image of images) {
      const group = image.group ?? (images.length > 1 ? name : undefined)
      placed.set(image, {...image, split: image.split ?? splits[index], ...(group !== undefined && {group})})
    }
  })
  const images = manifest.images.map((image) => placed.get(image) ?? image)
  return {...manifest, images: withCopiesInTrain(images, reporter)}
}

/** Copies go to train, and are left out if their original is held out. */
export function withCopiesInTrain(images: readonly ImageEntry[], reporter: Reporter = silent): ImageEntry[] {
  const heldOut = new Set(images.filter((image) => !image.original && image.split !== 'train').map(({path}) => path))
  const kept = images.filter(({original}) => !original || !heldOut.has(original))
  if (kept.length < images.length) {
    reporter.note(`Left out ${images.length - kept.length} augmented copies of photos in val and test.`)
  }
  return kept.map((image) => (image.original ? {...image, split: 'train'} : image))
}

export function withoutSplit({split: _, ...image}: ImageEntry): ImageEntry {
  return image
}
