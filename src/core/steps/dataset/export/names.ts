// The photos' names in an export, where most formats tell photos apart by their stems alone.

import {grouped} from '../../../base/grouped.js'
import {isPhotoName} from '../../../media/image/find.js'
import {folded, isKindFolder, segmentsOf, splitNamed, stemOf} from '../naming.js'

/** File systems take 255 bytes. */
const MOST_BYTES = 200

/** One that every platform takes, that is not hidden, and that leads to no other folder. */
function safe(stem: string): string {
  const letters = [...stem.normalize('NFC').replace(/[<>:"/\\|?*%#\p{Cc}]|^[.\s]|[.\s]$/gu, '_')].slice(-MOST_BYTES)
  while (Buffer.byteLength(letters.join('')) > MOST_BYTES) letters.shift()
  const name = letters.join('').replace(/^[.\s]/, '_')
  return isPhotoName(name) ? name.replaceAll('.', '_') : name
}

/** A photo keeps its stem if no other has it. Otherwise the folders that tell them apart go before it: `row1_IMG_1`. */
function uniqueStems(paths: string[]): string[] {
  const photos = paths.map((path) => ({folders: segmentsOf(path).slice(0, -1), stem: safe(stemOf(path))}))
  const groups = [...grouped(photos, ({stem}) => folded(stem)).values()]
  const taken = new Set(groups.flatMap((group) => (group.length === 1 ? folded(group[0].stem) : [])))
  for (const group of groups.filter(({length}) => length > 1)) {
    const shared = group[0].folders.filter((folder) => group.every(({folders}) => folders.includes(folder)))
    let number = 1
    for (const photo of group) {
      const stem = safe([...photo.folders.filter((folder) => !shared.includes(folder)), photo.stem].join('_'))
      photo.stem = stem
      while (taken.has(folded(photo.stem))) photo.stem = `${stem}-${++number}`
      taken.add(folded(photo.stem))
    }
  }
  return photos.map(({stem}) => stem)
}

/**
 * Each photo's name without its extension. With `keepsFolders` it starts with the photo's own folders, such as `plot1`,
 * but not with those that only sort a dataset, such as `images` and `train`.
 */
export function exportNames(paths: string[], keepsFolders = false): string[] {
  if (!keepsFolders) return uniqueStems(paths)
  const isOwn = (folder: string) => folder !== '..' && !isKindFolder(folder) && !splitNamed(folder)
  const folders = paths.map((path) => segmentsOf(path).slice(0, -1).filter(isOwn).map(safe))
  const names: string[] = []
  for (const indices of grouped(paths.keys(), (index) => folded(folders[index].join('/'))).values()) {
    const stems = uniqueStems(indices.map((index) => paths[index]))
    for (const [at, index] of indices.entries()) names[index] = [...folders[indices[0]], stems[at]].join('/')
  }
  return names
}
