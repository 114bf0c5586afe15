// Working out what a path is, and which files are its photos and its labels.
import {existsSync} from 'node:fs'
import {stat} from 'node:fs/promises'
import {dirname, sep} from 'node:path'
import {InputError} from '../../../base/errors.js'
import {isWithin} from '../../../base/files/paths.js'
import {readText} from '../../../base/files/text.js'
import {counted, shown, someOf} from '../../../base/wording.js'
import {isPhotoName, otherPictures} from '../../../media/image/find.js'
import {CONFIG_FILE, isMainConfig, looksLikeConfig, readYoloConfig, type YoloConfig} from '../formats/yolo-config.js'
import {segmentsOf} from '../naming.js'
import {STRUCTURED_FILE} from './label-file.js'
import {PhotoIndex} from './photo-index.js'
import {filesAround, filesIn} from './scope.js'
import {type Sets, setsOfConfig, setsOfLists} from './sets.js'

export interface Survey {
  /** The source's folder. */
  root: string
  /** Those that may hold labels or class names. */
  files: string[]
  /** Those that should have labels. An annotation file answers only for the photos that it names. */
  photos: string[]
  /** Every photo that a label may mean. */
  index: PhotoIndex
  config?: YoloConfig
  /** Labels for other photos than `photos` are no part of the source. */
  closed?: boolean
  sets: Sets
}

const isLabelName = (file: string) => STRUCTURED_FILE.test(file) || /\.(txt|names|labels)$/i.test(file)

/** The one nearest the top. */
async function configAmong(root: string, files: string[]): Promise<string | undefined> {
  const configs: string[] = []
  for (const file of files.filter((path) => CONFIG_FILE.test(path)))
    if ((await stat(file)).size < 2 ** 24 && looksLikeConfig(file, await readText(file))) configs.push(file)
  const depth = Math.min(...configs.map((file) => segmentsOf(file).length))
  const top = configs.filter((file) => segmentsOf(file).length === depth)
  const main = top.some(isMainConfig) ? top.filter(isMainConfig) : top
  const isOneDataset = main.every((file) => isMainConfig(file) && dirname(file) === dirname(main[0]))
  if (main.length < 2 || isOneDataset) return main[0]
  throw new InputError(
    `${shown(root)} holds several datasets: ${someOf(main.map(shown))}\n  Name one, or each of those to merge.`,
  )
}

/** A config's photos may lie anywhere, and their labels beside them or in the matching `labels` folder. */
async function filesBeside(photos: string[], root: string): Promise<string[]> {
  const folders = new Set(photos.map((photo) => dirname(photo) + sep))
  for (const folder of [...folders]) folders.add(folder.replace(/^(.*[\\/])(?:images|JPEGImages)([\\/])/, '$1labels$2'))
  const files: string[][] = []
  for (const folder of folders) if (!isWithin(root, folder) && existsSync(folder)) files.push(await filesIn(folder, 1))
  return files.flat()
}

function warnOfOtherPictures(files: string[], {warnings}: Sets): void {
  const others = otherPictures(files).map(shown)
  if (others.length === 0) return
  const pictures = `${counted(others.length, 'picture')}: ${someOf(others)}`
  warnings.push(`Left out, as in a format that we do not read, ${pictures}. Convert them to JPEG or PNG.`)
}

async function surveyConfig(config: YoloConfig, root: string, own: string[]): Promise<Survey> {
  const sets = await setsOfConfig(config, own)
  const photos = [...sets.splits.keys()]
  const all = [...new Set([...own, ...(await filesBeside(photos, root))])]
  warnOfOtherPictures(all, sets)
  const index = new PhotoIndex([...photos, ...all.filter(isPhotoName)])
  return {root, files: all.filter(isLabelName), photos, index, config, closed: true, sets}
}

async function surveyFolder(root: string, configFile?: string): Promise<Survey> {
  const own = await filesIn(root)
  const file = configFile ?? (await configAmong(root, own))
  const config = file ? readYoloConfig(file, await readText(file)) : undefined
  if (config?.sets.length) return surveyConfig(config, root, own)
  const [photos, files] = [own.filter(isPhotoName), own.filter(isLabelName)]
  const around = photos.length === 0 || files.length === 0 ? await filesAround(root) : []
  const index = new PhotoIndex([...photos, ...around.filter(isPhotoName)])
  const sets = await setsOfLists(files, index)
  warnOfOtherPictures(own, sets)
  if (files.length > 0) return {root, files, photos, index, config, sets}
  const inside = new Set(photos)
  const twins = around.filter((path) => isLabelName(path) && index.twinsOf(path).some((photo) => inside.has(photo)))
  return {root, files: twins, photos, index, config, sets}
}

/** For an annotation file, `index` is empty until `photosNear` is needed. */
export async function survey(path: string): Promise<Survey> {
  if ((await stat(path)).isDirectory()) return surveyFolder(path)
  if (CONFIG_FILE.test(path)) return surveyFolder(dirname(path), path)
  const sets = {splits: new Map(), faults: [], warnings: []}
  return {root: dirname(path), files: [path], photos: [], index: new PhotoIndex([]), sets}
}

export async function photosNear(folder: string): Promise<PhotoIndex> {
  return new PhotoIndex([...(await filesIn(folder)), ...(await filesAround(folder))].filter(isPhotoName))
}
