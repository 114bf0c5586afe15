// Reading every label file of a source.
import {basename, dirname} from 'node:path'
import pMap from 'p-map'
import type {Reporter} from '../../../base/reporter.js'
import type {Annotations} from '../annotations.js'
import {looksLikeKitti, readKitti} from '../formats/kitti.js'
import {looksLikeYolo, readYolo, type YoloClasses} from '../formats/yolo.js'
import {stemOf} from '../naming.js'
import {classesOfConfig, classFinder, isNameFile, readNames} from './class-names.js'
import {OPEN_FILES, readLabelFile, readLabelText, STRUCTURED_FILE, TABLE_FILE, unreadable} from './label-file.js'
import type {Survey} from './survey.js'

export interface Collected extends Annotations {
  /** From a classes.txt, for formats that list no classes of their own. */
  classes: string[]
  /** The files that may hold labels, but in no form that is read. */
  unread: string[]
}

type Part = Annotations & {file: string}

/** What tools and people put beside labels. */
const NO_LABELS =
  /^((readme|licen[cs]e|credits?|requirements|notes?|train|val|valid|test|trainval|default)\b.*\.txt|(meta|notes|key_id_map|settings|package)\.json|history\.csv|config\.xml|labelmap\.txt)$/i

async function readAll(files: string[], read: (file: string) => Promise<Annotations | undefined>, reporter: Reporter) {
  let done = 0
  const readOne = async (file: string) => {
    const annotations = await read(file)
    reporter.progress('Reading labels', ++done, files.length)
    return annotations ? {...annotations, file} : []
  }
  return (await pMap(files, readOne, {concurrency: OPEN_FILES})).flat()
}

async function readTexts({root, files, index, config}: Survey, needsNames: boolean, reporter: Reporter) {
  const stated = config && (await classesOfConfig(config))
  const findClasses = classFinder(root, files)
  async function read(file: string): Promise<Annotations | undefined> {
    const hasPhoto = index.twinsOf(file).length > 0
    const mayBeNames = isNameFile(file)
    if (mayBeNames && !hasPhoto) return undefined
    const classes: YoloClasses | undefined = stated ?? (await findClasses(dirname(file)))
    if (!classes && needsNames) return undefined
    try {
      const text = await readLabelText(file)
      if (looksLikeKitti(text)) return {entries: [readKitti(file, text)], faults: []}
      const isLabel =
        (hasPhoto && !mayBeNames) ||
        looksLikeYolo(text) ||
        (text.trim() === '' && index.find(stemOf(file), file).photos[0])
      return isLabel ? {entries: [readYolo(file, text, classes ?? {})], faults: []} : undefined
    } catch (error) {
      return hasPhoto ? unreadable(file, error, true) : undefined
    }
  }
  return readAll(
    files.filter((file) => /\.txt$/i.test(file)),
    read,
    reporter,
  )
}

export async function collect(survey: Survey, reporter: Reporter): Promise<Collected> {
  const {files, index, config} = survey
  const readMatching = (pattern: RegExp) =>
    readAll(
      files.filter((file) => pattern.test(file)),
      (file) => readLabelFile(file, () => index.twinsOf(file).length > 0),
      reporter,
    )
  // A config says that the labels are YOLO's. Without one, text files beside other labels need class names to count.
  const parts: Part[] = config ? await readTexts(survey, false, reporter) : await readMatching(STRUCTURED_FILE)
  const hasLabels = () => parts.some(({entries, faults}) => entries.length + faults.length > 0)
  const add = (more: Part[]) => {
    for (const part of more) parts.push(part)
  }
  if (!config) add(await readTexts(survey, hasLabels(), reporter))
  else if (!hasLabels()) add(await readMatching(STRUCTURED_FILE))
  // Beside other labels, a table of boxes is a copy that was made from them, or a model's results.
  if (!hasLabels()) add(await readMatching(TABLE_FILE))
  const read = new Set([...parts.map(({file}) => file), ...survey.sets.lists])
  const entries = parts.flatMap((part) => part.entries)
  const list = files.find((file) => /^classes\.txt$/i.test(basename(file)))
  const isListed = entries.some((entry) => entry.classes)
  return {
    entries,
    faults: parts.flatMap((part) => part.faults),
    classes: list && !isListed ? await readNames(list) : [],
    unread: files.filter((file) => !read.has(file) && !isNameFile(file) && !NO_LABELS.test(basename(file))),
  }
}
