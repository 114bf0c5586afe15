// The class names that a YOLO label file's numbers stand for.
import {basename, dirname} from 'node:path'
import {InputError} from '../../../base/errors.js'
import {isWithin} from '../../../base/files/paths.js'
import {readText} from '../../../base/files/text.js'
import {shown} from '../../../base/wording.js'
import type {YoloClasses} from '../formats/yolo.js'
import {CONFIG_FILE, isMainConfig, readYoloConfig, type YoloConfig} from '../formats/yolo-config.js'
import {isKindFolder, splitNamed} from '../naming.js'
import {filesIn} from './scope.js'
import {locate} from './sets.js'
import {assertReadable, linesOf} from './values.js'

/** The most trusted first. */
const NAME_FILES = [/^classes\.txt$/i, /\.names$/i, /^_darknet\.labels$/, /^_?(classes|labels|label_list|names)\.txt$/i]

export function isNameFile(file: string): boolean {
  return NAME_FILES.some((pattern) => pattern.test(basename(file)))
}

export async function readNames(file: string): Promise<string[]> {
  const names = linesOf(await readText(file)).map(({text}) => text)
  if (names.length === 0)
    throw new InputError(`${shown(file)} is empty\n  List the class names in it, one on each line.`)
  assertReadable(names, `${shown(file)}: `)
  return names
}

export async function classesOfConfig(config: YoloConfig): Promise<YoloClasses | undefined> {
  if (!config.namesFile) return config.names && config
  const file = locate(config.namesFile, config)
  if (!file) throw new InputError(`${shown(config.file)}: names is ${config.namesFile}, which is not there`)
  return {...config, names: await readNames(file)}
}

async function classesAmong(files: string[]): Promise<YoloClasses | undefined> {
  const config = files.find((file) => CONFIG_FILE.test(file) && isMainConfig(file))
  const stated = config && (await classesOfConfig(readYoloConfig(config, await readText(config))))
  const list = NAME_FILES.map((pattern) => files.find((file) => pattern.test(basename(file)))).find(Boolean)
  return stated || (list ? {names: await readNames(list)} : undefined)
}

/** Looks in a label file's folder and upwards: to the source's folder, and on while that is a part such as `train`. */
export function classFinder(root: string, files: string[]): (folder: string) => Promise<YoloClasses | undefined> {
  const known = new Map<string, Promise<YoloClasses | undefined>>()
  const elsewhere = files.filter(isNameFile)
  async function search(folder: string): Promise<YoloClasses | undefined> {
    const own = await classesAmong(await filesIn(folder, 1))
    const isPart = isKindFolder(basename(folder)) || splitNamed(basename(folder)) !== undefined
    if (own || !(isPart || (isWithin(root, folder) && folder !== root))) return own ?? classesAmong(elsewhere)
    return find(dirname(folder))
  }
  function find(folder: string): Promise<YoloClasses | undefined> {
    const classes = known.get(folder) ?? search(folder)
    known.set(folder, classes)
    return classes
  }
  return find
}
