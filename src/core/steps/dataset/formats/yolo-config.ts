// The files that describe a YOLO dataset: Ultralytics' data.yaml and Darknet's obj.data.
import {basename} from 'node:path'
import {parse, YAMLParseError} from 'yaml'
import type {Split} from '../../../base/documents/manifest.js'
import {InputError, messageOf} from '../../../base/errors.js'
import {shown} from '../../../base/wording.js'
import {splitNamed} from '../naming.js'
import {assertReadable, fieldsOf, linesOf, listOf, nameOf, numberOf, unquoted} from '../read/values.js'
import type {YoloClasses} from './yolo.js'

export interface YoloConfig extends YoloClasses {
  file: string
  /** Where the other paths start from. */
  root?: string
  /** The file that lists the class names. */
  namesFile?: string
  /** Each `reference` is a folder of photos, a photo, or a file that lists some. */
  sets: {split?: Split; reference: string}[]
}

export const CONFIG_FILE = /\.(ya?ml|data)$/i

export function isMainConfig(file: string): boolean {
  return /^(data(set)?\.ya?ml|obj\.data)$/i.test(basename(file))
}

export function looksLikeConfig(file: string, text: string): boolean {
  return isMainConfig(file) || /^(names|train)[ \t]*[:=]/m.test(text)
}

function yamlFields(file: string, text: string): Record<string, unknown> {
  try {
    const plain = text.replace(/\r\n?/g, '\n').replace(/[\t\u00a0]/g, ' ')
    // Every value stays text, so that a class called `no` or `1` keeps its name.
    return fieldsOf(parse(plain, {schema: 'failsafe', logLevel: 'error'}))
  } catch (error) {
    const line = error instanceof YAMLParseError ? `:${error.linePos?.[0].line}` : ''
    throw new InputError(`${shown(file)}${line}: not valid YAML: ${messageOf(error).split(' at line ')[0]}`)
  }
}

function darknetFields(text: string): Record<string, unknown> {
  return Object.fromEntries(linesOf(text).map((line) => line.text.split('=', 2).map((part) => unquoted(part.trim()))))
}

/** A list, or a map from numbers to names. */
export function namesOf(value: object, count?: unknown): string[] {
  const byId = new Map(Object.entries(value).map(([id, name]) => [numberOf(id, 'a key of names'), name]))
  const names = Array.from(byId, (_, id) => nameOf(byId.get(id), `the name of class ${id}`))
  assertReadable(names)
  if (count && numberOf(count, 'nc') !== names.length)
    throw new InputError(`nc is ${count}, but there are ${names.length} names`)
  return names
}

export function keypointsStated({kpt_shape, kpt_names}: Record<string, unknown>): YoloClasses['keypoints'] {
  const [count, stride] = listOf(kpt_shape || undefined, 'kpt_shape').map((value) => numberOf(value, 'kpt_shape'))
  if (!count) return undefined
  if (stride !== 2 && stride !== 3) throw new InputError('kpt_shape needs the number of keypoints, and then 2 or 3')
  const lists = Object.entries(fieldsOf(kpt_names)).filter(([, list]) => Array.isArray(list))
  const named = (list: unknown) => listOf(list, 'kpt_names').map((name) => nameOf(name, "a keypoint's name"))
  return {count, stride, names: new Map(lists.map(([key, list]) => [key, named(list)]))}
}

function configOf(file: string, fields: Record<string, unknown>): YoloConfig {
  const isGiven = (value: unknown): value is string => typeof value === 'string' && !/^(|null|~|none)$/i.test(value)
  const keyOf = (split?: Split) =>
    Object.keys(fields).find((key) => (split ? splitNamed(key) === split : key === 'unsplit'))
  // A photo in two sets stays in the first, and our own export lets `unsplit` stand in for train and val.
  const sets = ([undefined, 'train', 'val', 'test'] as const).flatMap((split) =>
    [fields[keyOf(split) ?? '']].flat().flatMap((reference) => (isGiven(reference) ? {split, reference} : [])),
  )
  const {names, nc, path} = fields
  return {
    file,
    sets,
    root: isGiven(path) ? path : undefined,
    names: typeof names === 'object' && names ? namesOf(names, nc) : undefined,
    namesFile: isGiven(names) ? names : undefined,
    keypoints: keypointsStated(fields),
  }
}

export function readYoloConfig(file: string, text: string): YoloConfig {
  const fields = /\.data$/i.test(file) ? darknetFields(text) : yamlFields(file, text)
  try {
    return configOf(file, fields)
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${shown(file)}: ${error.message}`) : error
  }
}
