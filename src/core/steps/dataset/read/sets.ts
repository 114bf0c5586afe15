// Which photos are in which split, by a data.yaml, an obj.data or lists such as train.txt.
import {existsSync, readdirSync, statSync} from 'node:fs'
import {basename, dirname, isAbsolute, join, resolve, sep} from 'node:path'
import type {Split} from '../../../base/documents/manifest.js'
import {isWithin} from '../../../base/files/paths.js'
import {readText} from '../../../base/files/text.js'
import {counted, shown, someOf} from '../../../base/wording.js'
import {isPhotoName} from '../../../media/image/find.js'
import type {Fault} from '../annotations.js'
import {looksLikeYolo} from '../formats/yolo.js'
import type {YoloConfig} from '../formats/yolo-config.js'
import {folded, segmentsOf, splitNamed, stemOf} from '../naming.js'
import {PhotoIndex} from './photo-index.js'
import {filesIn} from './scope.js'
import {linesOf, unquoted} from './values.js'

export interface Sets {
  splits: Map<string, Split | undefined>
  /** The files that list photos. */
  lists: string[]
  faults: Fault[]
  warnings: string[]
}

export const noSets = (): Sets => ({splits: new Map(), lists: [], faults: [], warnings: []})

/** The path that Windows or macOS would open, which ignore case and how an accent is stored. */
function respelt(path: string): string | undefined {
  if (existsSync(path)) return path
  const folder = dirname(path) === path ? undefined : respelt(dirname(path))
  if (!folder || !statSync(folder).isDirectory()) return undefined
  const name = readdirSync(folder).find((each) => folded(each) === folded(basename(path)))
  return name && join(folder, name)
}

/** Tries the path as written, then without its first folders, which are another computer's or Roboflow's `../`. */
export function locate(reference: string, {file, root = '.'}: YoloConfig): string | undefined {
  const [folder, path] = [dirname(file), reference.replaceAll('\\', '/')]
  const parts = segmentsOf(path)
  // Without `test`, `test/images` would be any folder of images.
  const splitAt = parts.findLastIndex((part) => splitNamed(part))
  const tails = parts
    .slice(0, splitAt < 0 ? undefined : splitAt + 1)
    .map((_, start) => join(folder, ...parts.slice(start)))
  const stated = [resolve(folder, root.replaceAll('\\', '/'), path), resolve(folder, path)]
  const inside = path.startsWith('../') && !isAbsolute(root) ? tails.slice(1, 2) : []
  const candidates = [...inside, ...stated, ...tails]
  return candidates.find((candidate) => existsSync(candidate)) ?? candidates.map(respelt).find(Boolean)
}

async function photosListed(list: string, index: PhotoIndex, {lists, faults}: Sets): Promise<string[]> {
  lists.push(list)
  const split = splitNamed(stemOf(list))
  return linesOf(await readText(list)).flatMap(({text, at}) => {
    const name = unquoted(text)
    // A list of stems has `a.jpg` for `a.jpg.png`.
    const reference = [name, `${name}.jpg`].find((each) => index.find(each, list).photos.length > 0) ?? name
    const any = index.find(reference, list).photos
    const photos = any.length > 1 ? index.find(reference, list, split).photos : any
    if (photos.length === 1) return photos
    const reason = any.length === 0 ? 'is not there' : `could be ${someOf(any.map(shown))}`
    faults.push({file: list, at, message: `the photo ${reference} ${reason}`})
    return []
  })
}

function assign(sets: Sets, photos: string[], split: Split | undefined, name: string): void {
  const repeated = photos.filter((photo) => ![undefined, split].includes(sets.splits.get(photo)))
  if (repeated.length > 0) {
    const first = sets.splits.get(repeated[0])
    sets.warnings.push(
      `${name} puts ${counted(repeated.length, 'photo')} in both ${first} and ${split}: kept in ${first} only.`,
    )
  }
  for (const photo of photos) if (!sets.splits.has(photo)) sets.splits.set(photo, split)
}

/** `files` are those under the config's own folder, which need not be listed again. */
export async function setsOfConfig(config: YoloConfig, files: string[]): Promise<Sets> {
  const sets = noSets()
  for (const {split, reference} of config.sets) {
    const path = locate(reference, config)
    if (!path) {
      const message = `${split ?? 'unsplit'} is ${reference}, which is not there`
      if (split === 'train' || isPhotoName(reference)) sets.faults.push({file: config.file, message})
      else sets.warnings.push(`${shown(config.file)}: ${message}.`)
    } else if (statSync(path).isDirectory()) {
      const listed = files.filter((file) => file.startsWith(path + sep))
      assign(sets, (listed.length > 0 ? listed : await filesIn(path)).filter(isPhotoName), split, shown(config.file))
    } else if (isPhotoName(path)) {
      assign(sets, [path], split, shown(config.file))
    } else {
      const index = new PhotoIndex(
        (isWithin(dirname(config.file), path) ? files : await filesIn(dirname(path))).filter(isPhotoName),
      )
      assign(sets, await photosListed(path, index, sets), split, shown(config.file))
    }
  }
  return sets
}

/** From train.txt, val.txt and test.txt, as in VOC's ImageSets. What is only in trainval.txt is for training. */
export async function setsOfLists(files: string[], index: PhotoIndex): Promise<Sets> {
  const sets = noSets()
  const texts = files.filter(
    (file) => /\.txt$/i.test(file) && !/^(Layout|Segmentation|Action)$/.test(basename(dirname(file))),
  )
  for (const name of ['train', 'val', 'test', 'trainval'] as const) {
    for (const list of texts.filter((file) => (splitNamed(stemOf(file)) ?? stemOf(file)) === name)) {
      if (index.twinsOf(list).length > 0 || looksLikeYolo(await readText(list))) continue
      const photos = await photosListed(list, index, sets)
      if (name === 'trainval')
        assign(
          sets,
          photos.filter((photo) => !sets.splits.has(photo)),
          'train',
          shown(list),
        )
      else assign(sets, photos, name, shown(dirname(list)))
    }
  }
  return sets
}
