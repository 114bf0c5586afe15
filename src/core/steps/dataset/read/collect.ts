// Reading every label file of a source.
import {basename, dirname} from 'node:path'
import pMap from 'p-map'
import type {Reporter} from '../../../base/reporter.js'
import type {Annotations} from '../annotations.js'
import {looksLikeYolo, readYolo, type YoloClasses} from '../formats/yolo.js'
import {stemOf} from '../naming.js'
import {classesOfConfig, classFinder, isNameFile, readNames} from './class-names.js'
import {OPEN_FILES, readLabelFile, readLabelText, STRUCTURED_FILE, unreadable} from './label-file.js'
import type {Survey} from './survey.js'

export interface Collected extends Annotations {
  /** From a classes.txt, for formats that list no classes of their own. */
  classes: string[]
}

async function readAll(files: string[], read: (file: string) => Promise<Annotations | undefined>, reporter: Reporter) {
  let done = 0
  const readOne = async (file: string) => {
    const annotations = await read(file)
    reporter.progress('Reading labels', ++done, files.length)
    return annotations ?? []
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
  const structured = files.filter((file) => STRUCTURED_FILE.test(file))
  const readStructured = () =>
    readAll(structured, (file) => readLabelFile(file, () => index.twinsOf(file).length > 0), reporter)
  // A config says that the labels are YOLO's. Without one, text files beside other labels need class names to count.
  let parts = config ? await readTexts(survey, false, reporter) : await readStructured()
  if (!config) parts = parts.concat(await readTexts(survey, parts.length > 0, reporter))
  else if (parts.length === 0) parts = await readStructured()
  const entries = parts.flatMap((part) => part.entries)
  const list = files.find((file) => /^classes\.txt$/i.test(basename(file)))
  const isListed = entries.some((entry) => entry.classes)
  return {
    entries,
    faults: parts.flatMap((part) => part.faults),
    classes: list && !isListed ? await readNames(list) : [],
  }
}
