// What the names of files, folders and classes say.
import {basename, extname} from 'node:path'
import {folded} from '../../base/documents/classes.js'
import type {Split} from '../../base/documents/manifest.js'

export {folded}

export function stemOf(path: string): string {
  return basename(path, extname(path))
}

/** The parts of a path from any platform. */
export function segmentsOf(path: string): string[] {
  return path.split(/[\\/]/).filter((part) => part !== '' && part !== '.')
}

const PHOTO_FOLDER = /^(image_2|images?|imgs?|jpegimages|photos?|pictures)$/i
const LABEL_FOLDER = /^(label_2|labels?|annotations?|anns?|xmls?|jsons?|txts?)$/i

/** Whether a folder's name says only what kind of file it holds, as `images` and `labels` do. */
export function isKindFolder(name: string): boolean {
  return PHOTO_FOLDER.test(name) || LABEL_FOLDER.test(name)
}

export function isLabelFolder(name: string): boolean {
  return LABEL_FOLDER.test(name)
}

const SPLIT_NAME = /^(?:(train(?:ing)?)|(val(?:id(?:ation)?)?)|test(?:ing)?)[_ -]?(?:\d{4}|set|images|labels|data)?$/i

/** The split that a folder, a subset or a list is named for: `valid`, `Train`, `test2017`. */
export function splitNamed(name: string): Split | undefined {
  const match = SPLIT_NAME.exec(name.trim())
  if (!match) return undefined
  return match[1] ? 'train' : match[2] ? 'val' : 'test'
}

/** The last of the names that is a split's. */
export function splitAmong(names: string[]): Split | undefined {
  return names.map(splitNamed).findLast(Boolean)
}

/** One spelling for each class: the first of those that differ only as `folded` allows. */
export function classSpellings(names: Iterable<string>): Map<string, string> {
  const spellings = new Map<string, string>()
  for (const name of names) if (!spellings.has(folded(name))) spellings.set(folded(name), name.normalize('NFC').trim())
  return spellings
}

/** What a column or an attribute that holds the class is called, the surest first. */
export const CLASS_KEY = [
  /^(class|label|category)(es|s|[ _-]?name)?$/i,
  /^(names?|tag|type|species|object([ _]?name)?|cls)$/i,
]

/** The class of boxes whose file gives them none. */
export const UNNAMED_CLASS = 'object'

export const FORMAT_NAMES = 'YOLO, VOC, COCO, CVAT, LabelMe, Label Studio, Supervisely, VIA, Create ML, KITTI or CSV'
