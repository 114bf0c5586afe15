// One JSON, XML or CSV file, in whichever format it turns out to be.

import {readFile, statSync} from 'node:fs'
import {promisify} from 'node:util'
import {InputError, isSystemError, messageOf} from '../../../base/errors.js'
import {assertWithin, MAX_TEXT_BYTES} from '../../../base/files/limit.js'
import {decodeText} from '../../../base/files/text.js'
import {type Annotations, createEntry, type Entry, SyntaxFault} from '../annotations.js'
import {isCoco, isOtherCocoTask, readCoco} from '../formats/coco.js'
import {isCreateMl, readCreateMl} from '../formats/create-ml.js'
import {readCsv} from '../formats/csv.js'
import {isCvatLabelList, readCvat} from '../formats/cvat.js'
import {isLabelStudio, readLabelStudio} from '../formats/label-studio.js'
import {isLabelMe, readLabelMe} from '../formats/labelme.js'
import {isNdjson, readNdjson} from '../formats/ndjson.js'
import {isSupervisely, readSupervisely} from '../formats/supervisely.js'
import {isVia, readVia} from '../formats/via.js'
import {readVoc} from '../formats/voc.js'
import {splitAmong, stemOf} from '../naming.js'
import {decodeXml} from '../xml.js'
import {parseLabelJson} from './json.js'
import {traceMasks} from './masks.js'

export const STRUCTURED_FILE = /\.(json|xml|ndjson|jsonl)$/i
export const TABLE_FILE = /\.[ct]sv$/i
const LABEL_WORDS = /"(shapes|annotations|images|categories|imagePath|regions|classTitle|class_names)"|<annotation/

/** Enough files at once to keep the disk and the other cores busy. */
export const OPEN_FILES = 32

/** For thousands of small files, this is cheaper than the one in fs/promises. */
const readBytes = promisify(readFile)

export async function readLabelText(file: string): Promise<string> {
  assertWithin(MAX_TEXT_BYTES, statSync(file).size, 'the file')
  return (/\.xml$/i.test(file) ? decodeXml : decodeText)(await readBytes(file))
}

const only = (entries: Entry[]): Annotations => ({entries, faults: []})

function annotationsIn(file: string, text: string): Annotations | undefined {
  if (/\.xml$/i.test(file)) {
    const root = /<([a-z][\w.-]*)/i.exec(text)?.[1]
    if (root === undefined) throw new InputError('not valid XML: it has no elements')
    if (root === 'annotation') return only([readVoc(file, text)])
    return root === 'annotations' ? only(readCvat(file, text)) : undefined
  }
  if (TABLE_FILE.test(file)) {
    const entries = readCsv(file, text)
    return entries && only(entries)
  }
  if (/\.(ndjson|jsonl)$/i.test(file)) return isNdjson(text) ? readNdjson(file, text) : undefined
  const json = parseLabelJson(text)
  if (isLabelMe(json)) return only([readLabelMe(file, json)])
  if (isSupervisely(json)) return only([readSupervisely(file, json)])
  if (isCoco(json)) return isOtherCocoTask(file, json) ? only([]) : readCoco(file, json)
  if (isLabelStudio(json)) return only(readLabelStudio(file, json))
  if (isCvatLabelList(json)) return only([])
  if (isCreateMl(json)) return only(readCreateMl(file, json))
  return isVia(json) ? only(readVia(file, json)) : undefined
}

/** What became of a file that cannot be read. Beside a photo, it keeps that photo from passing as background. */
export function unreadable(file: string, error: unknown, hasPhoto: boolean): Annotations {
  if (!(error instanceof InputError || isSystemError(error))) throw error
  const faults = [{file, at: error instanceof SyntaxFault ? error.line : undefined, message: messageOf(error)}]
  return hasPhoto ? only([{...createEntry({file, sidecar: true}), faults}]) : {entries: [], faults}
}

/** Undefined if the file holds something other than labels. `hasPhoto` says whether a photo has its name. */
export async function readLabelFile(file: string, hasPhoto: () => boolean): Promise<Annotations | undefined> {
  let text = ''
  try {
    text = await readLabelText(file)
    const annotations = annotationsIn(file, text)
    for (const entry of annotations?.entries ?? []) if (entry.masks.length > 0) await traceMasks(entry)
    const split = splitAmong(stemOf(file).split(/[\s._-]/))
    if (split) for (const entry of annotations?.entries ?? []) if (!entry.sidecar) entry.split ??= split
    return annotations
  } catch (error) {
    const annotations = unreadable(file, error, hasPhoto())
    return hasPhoto() || text.trim() === '' || TABLE_FILE.test(file) || LABEL_WORDS.test(text) ? annotations : undefined
  }
}
