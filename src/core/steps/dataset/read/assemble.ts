// Checking each photo and its labels against each other.
import {basename, dirname, relative} from 'node:path'
import pMap from 'p-map'
import type {Box, ImageEntry} from '../../../base/documents/manifest.js'
import {InputError} from '../../../base/errors.js'
import type {Reporter} from '../../../base/reporter.js'
import {shown} from '../../../base/wording.js'
import {type PhotoHeader, readHeader} from '../../../media/image/header.js'
import type {Entry, Fault} from '../annotations.js'
import {segmentsOf, splitAmong} from '../naming.js'
import {matchBoxes} from '../overlap.js'
import type {PrelabelTest} from '../prelabels.js'
import {boxesOf, type Repair} from './boxes.js'
import type {Classes} from './classes.js'
import {OPEN_FILES} from './label-file.js'
import type {Survey} from './survey.js'

export interface Checked {
  photo: string
  /** Its path is absolute. Absent if there are faults. */
  image?: ImageEntry
  /** Its entry, if the fault is that it cannot be opened. */
  unreadable?: ImageEntry
  faults: Fault[]
  repairs: Set<Repair>
}

export async function headerOrFault(photo: string): Promise<PhotoHeader | Fault> {
  try {
    return await readHeader(photo)
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    return {file: photo, message: error.message.replace(`${photo} `, '')}
  }
}

/** Two files may say the same of a photo, as a converted copy does. If they differ, nothing says which is right. */
function joined(photo: string, entries: Entry[], lists: Box[][]): Box[] {
  return lists.reduce((known, others, index) => {
    const [first, entry] = [entries[0], entries[index]]
    const {boxes, extra} = matchBoxes(known, others)
    if (entry.supplement && !first.supplement) {
      entry.boxless.push(...extra.map(() => 'keypoints'))
      return boxes
    }
    const isSameFile = entry.file === first.file && entry.reference === first.reference
    if (isSameFile || (extra.length === 0 && others.length === boxes.length)) return boxes.concat(extra)
    const other = entry.file === first.file ? `the entry for ${first.reference}` : shown(first.file)
    const message = `labels ${basename(photo)} differently from ${other}: name one file as the source, or both to merge them`
    entry.faults.push({file: entry.file, at: entry.at, message})
    return boxes
  })
}

function splitOf(photo: string, entries: Entry[], {root, photoRoot = root, sets}: Survey) {
  if (sets.splits.has(photo)) return sets.splits.get(photo)
  const byFolder = (file: string, from = root) => splitAmong(segmentsOf(relative(from, dirname(file))))
  const stated = entries.map((entry) => entry.split ?? byFolder(entry.file))
  return (['train', 'val', 'test'] as const).find((split) => stated.includes(split)) ?? byFolder(photo, photoRoot)
}

export interface Context {
  survey: Survey
  classes: Classes
  isPrelabelled: PrelabelTest
}

async function check(photo: string, entries: Entry[], {survey, classes, isPrelabelled}: Context): Promise<Checked> {
  const header = await headerOrFault(photo)
  const faultsOfEntries = () => entries.flatMap((entry) => entry.faults)
  const split = splitOf(photo, entries, survey)
  if ('message' in header) {
    const unreadable = {path: photo, width: 0, height: 0, ...(split && {split}), error: `${photo} ${header.message}`}
    return {photo, unreadable, faults: [header, ...faultsOfEntries()], repairs: new Set()}
  }
  const repairs = new Set<Repair>()
  const lists = entries.map((entry) => boxesOf(entry, header, classes, repairs))
  const boxes = entries.length === 0 || faultsOfEntries().length > 0 ? [] : joined(photo, entries, lists)
  const faults = faultsOfEntries()
  if (faults.length > 0) return {photo, faults, repairs: new Set()}
  for (const entry of entries) entry.boxes = []
  const labelled = entries[0] && classes.labelledOf(entries[0])
  const prelabelled = boxes.length > 0 && isPrelabelled(boxes, entries[0])
  const {width, height} = header
  const image = {
    path: photo,
    width,
    height,
    ...(split && {split}),
    ...(labelled && {labelled}),
    ...(prelabelled && {prelabelled}),
    boxes,
  }
  return {photo, image, faults, repairs}
}

/** A photo with no entries is background. */
export async function assemble(photos: [string, Entry[]][], context: Context, reporter: Reporter) {
  let done = 0
  const checkOne = async ([photo, entries]: [string, Entry[]]) => {
    const checked = await check(photo, entries, context)
    reporter.progress('Checking photos', ++done, photos.length)
    return checked
  }
  return pMap(photos, checkOne, {concurrency: OPEN_FILES})
}
