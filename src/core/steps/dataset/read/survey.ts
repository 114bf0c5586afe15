// Working out what a path is, and which files are its photos and its labels.
import {existsSync} from 'node:fs'
import {stat} from 'node:fs/promises'
import {dirname, sep} from 'node:path'
import {InputError} from '../../../base/errors.js'
import {isWithin} from '../../../base/files/paths.js'
import {readText} from '../../../base/files/text.js'
import type {Reporter} from '../../../base/reporter.js'
import {counted, shown, someOf} from '../../../base/wording.js'
import {isPhotoName, otherPictures} from '../../../media/image/find.js'
import {CONFIG_FILE, isMainConfig, looksLikeConfig, readYoloConfig, type YoloConfig} from '../formats/yolo-config.js'
import {segmentsOf} from '../naming.js'
import {STRUCTURED_FILE} from './label-file.js'
import {PhotoIndex} from './photo-index.js'
import {filesAround, filesIn} from './scope.js'
import {noSets, type Sets, setsOfConfig, setsOfLists} from './sets.js'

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
  /** The folders below `root` that we made, which are no part of it. */
  derived: string[]
  /** For an archive without photos, the folder that holds the archive and them. */
  photoRoot?: string
}

const isLabelName = (file: string) => STRUCTURED_FILE.test(file) || /\.(txt|names|labels)$/i.test(file)
/** Tables, and what is not read but may be the reason why photos have no labels. */
const mayHoldLabels = (file: string) =>
  isLabelName(file) ||
  /\.([ct]sv|xlsx?|zip|tar|t?gz|rar|7z|mat|np[yz]|pkl|tfrecords?|parquet|h5|ann|dat|manifest|geojson)$/i.test(file)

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

type Contents = Omit<Survey, 'root' | 'derived'>

async function surveyConfig(config: YoloConfig, sets: Sets, root: string, own: string[]): Promise<Contents> {
  const photos = [...sets.splits.keys()]
  const all = [...new Set([...own, ...(await filesBeside(photos, root))])]
  warnOfOtherPictures(all, sets)
  const index = new PhotoIndex([...photos, ...all.filter(isPhotoName)])
  return {files: all.filter(mayHoldLabels), photos, index, config, closed: true, sets}
}

async function surveyFiles(root: string, own: string[], configFile?: string): Promise<Contents> {
  const file = configFile ?? (await configAmong(root, own))
  const config = file ? readYoloConfig(file, await readText(file)) : undefined
  const [photos, files] = [own.filter(isPhotoName), own.filter(mayHoldLabels)]
  const stated = config?.sets.length ? await setsOfConfig(config, own) : undefined
  // A config that was written before its folders were made still names the classes.
  const isUnmade = stated?.splits.size === 0 && stated.lists.length === 0 && photos.length > 0
  if (config && stated && !isUnmade) return surveyConfig(config, stated, root, own)
  const hasLabels = files.some(isLabelName)
  const around = photos.length === 0 || !hasLabels ? await filesAround(root) : []
  const index = new PhotoIndex([...photos, ...around.filter(isPhotoName)])
  const sets = await setsOfLists(files, index)
  warnOfOtherPictures(own, sets)
  if (file && isUnmade)
    sets.warnings.push(`The folders that ${shown(file)} names hold no photos, so all photos beside it are read.`)
  const inside = new Set(hasLabels ? [] : photos)
  const twins = around.filter((path) => isLabelName(path) && index.twinsOf(path).some((photo) => inside.has(photo)))
  return {files: [...files, ...twins], photos, index, config, sets}
}

async function surveyFolder(root: string, configFile?: string): Promise<Survey> {
  const derived: string[] = []
  const own = await filesIn(root, undefined, (folder) => derived.push(folder))
  return {root, derived, ...(await surveyFiles(root, own, configFile))}
}

/** CVAT leaves the photos out of its archive unless asked. They are then looked for beside it. */
async function surveyArchive(path: string, reporter: Reporter): Promise<Survey> {
  const root = await (await import('./archive.js')).unpacked(path, reporter)
  const own = await filesIn(root)
  if (own.some(isPhotoName)) return {root, derived: [], ...(await surveyFiles(root, own))}
  const photos = await photosNear(dirname(path))
  return {root, derived: [], photoRoot: dirname(path), ...(await surveyFiles(root, [...own, ...photos]))}
}

/** For an annotation file, `index` is empty until `photosNear` is needed. */
export async function survey(path: string, reporter: Reporter): Promise<Survey> {
  if ((await stat(path)).isDirectory()) return surveyFolder(path)
  if (CONFIG_FILE.test(path)) return surveyFolder(dirname(path), path)
  if (/\.zip$/i.test(path)) return surveyArchive(path, reporter)
  return {root: dirname(path), files: [path], photos: [], index: new PhotoIndex([]), sets: noSets(), derived: []}
}

export async function photosNear(folder: string): Promise<string[]> {
  return [...new Set([...(await filesIn(folder)), ...(await filesAround(folder))].filter(isPhotoName))]
}
