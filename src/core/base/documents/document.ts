// Reading and writing the JSON documents that join the steps.
import {existsSync} from 'node:fs'
import {dirname, resolve} from 'node:path'
import {z} from 'zod'
import {InputError, messageOf} from '../errors.js'
import {portableRelative} from '../files/paths.js'
import {readText} from '../files/text.js'
import {writeAtomically} from '../files/write.js'
import {fromLines, isStream} from './stream.js'

export interface DocumentType<T> {
  format: string
  schema: z.ZodType<T>
  /** Rewrites each path in the document: they are absolute in memory, and relative in a file. */
  mapPaths?(document: T, map: (path: string) => string): T
}

/** JSON that has been parsed but not yet checked. */
export interface Json {
  value: unknown
  /** What messages call it: a path, or "standard input". */
  name: string
  /** What its relative paths start from. */
  folder: string
}

/** A path, or a document that came through a pipe. */
export type PathOrJson = string | Json

/** Hands one function's document to another that takes a path or a document, as a pipe would. */
export function asInput(document: {format: string}): Json {
  return {value: document, name: `the ${document.format}`, folder: process.cwd()}
}

export function defineDocument<T>(type: DocumentType<T>): DocumentType<T> {
  return type
}

export function parseJson(text: string, name: string, folder: string): Json {
  if (isStream(text)) return {value: fromLines(text, name), name, folder}
  try {
    return {value: JSON.parse(text), name, folder}
  } catch (error) {
    throw new InputError(`${name} is not valid JSON: ${messageOf(error)}`)
  }
}

export async function readJson(input: PathOrJson): Promise<Json> {
  return typeof input === 'string' ? parseJson(await readText(input), input, dirname(resolve(input))) : input
}

const header = z.object({format: z.string(), version: z.number().optional()})

export function formatOf({value}: Json): string | undefined {
  return header.safeParse(value).data?.format
}

/** Checks a value against a schema, and names the first places where it differs. */
export function validated<T>(schema: z.ZodType<T>, value: unknown, name: string): T {
  const result = schema.safeParse(value)
  if (result.success) return result.data
  const faults = result.error.issues.slice(0, 10).map(({path, message}) => `${z.core.toDotPath(path)}: ${message}`)
  throw new InputError([`${name} is damaged:`, ...faults].join('\n  '))
}

export function asDocument<T>(type: DocumentType<T>, json: Json): T {
  const {format, version = 1} = header.safeParse(json.value).data ?? {}
  if (format !== type.format) {
    throw new InputError(`${json.name} holds ${format ? `a ${format}` : 'other JSON'}, but a ${type.format} is needed`)
  }
  if (version > 1)
    throw new InputError(`${json.name} is a version ${version} ${format}\n  Upgrade strawberry to read it.`)
  const document = validated(type.schema, json.value, json.name)
  return type.mapPaths?.(document, (path) => resolve(json.folder, path)) ?? document
}

export async function readDocument<T>(type: DocumentType<T>, input: PathOrJson): Promise<T> {
  return asDocument(type, await readJson(input))
}

/** JSON in ASCII alone, which survives the pipes of Windows PowerShell. */
export function toAsciiJson(value: unknown): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
  return JSON.stringify(value).replace(/[\u007f-\uffff]/g, escaped)
}

/** The document with its paths relative to the file at `path`. */
export function storedForm<T>(type: DocumentType<T>, document: T, path: string): T {
  const folder = dirname(resolve(path))
  return type.mapPaths?.(document, (absolute) => portableRelative(folder, absolute)) ?? document
}

export async function writeDocument<T>(type: DocumentType<T>, document: T, path: string): Promise<void> {
  await writeAtomically(path, `${toAsciiJson(storedForm(type, document, path))}\n`)
}

/** What is at `path`, if it is JSON. */
export async function existingJson(path: string): Promise<Json | undefined> {
  return readJson(path).catch(() => undefined)
}

export function alreadyExists(path: string, existing?: Json): InputError {
  const isManifest = existing && formatOf(existing) === 'strawberry.manifest'
  const why = isManifest ? ', and may hold edits: it is not as this step saved it' : ''
  return new InputError(`${path} already exists${why}\n  Choose another --out, or pass --force to replace it.`)
}

/** Refuses to replace a file, unless `isOwn` says that it is an earlier result of the same step. */
export async function assertReplaceable(path: string, isOwn: (existing: Json) => boolean): Promise<void> {
  if (!existsSync(path)) return
  const existing = await existingJson(path)
  if (!existing || !isOwn(existing)) throw alreadyExists(path, existing)
}
