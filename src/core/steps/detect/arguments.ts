// What each of detect's arguments stands for: a photo or a video, a folder or a source. Globs stand for several.

import {statSync} from 'node:fs'
import {dirname, join, resolve, sep} from 'node:path'
import type {PathOrJson} from '../../base/documents/document.js'
import {InputError} from '../../base/errors.js'
import {type Derived, derivedAround} from '../../base/files/derived.js'
import {isVideoName} from '../../base/files/video-names.js'
import {listFiles} from '../../base/files/walk.js'
import type {Reporter} from '../../base/reporter.js'
import {isPhotoName, otherPictures} from '../../media/image/find.js'

export type Argument = {kind: 'photo' | 'folder'; input: string} | {kind: 'source'; input: PathOrJson}

const SOURCE_NAME = /\.(jsonl?|ya?ml|xml|txt|csv|data)$/i

const isMediaName = (path: string) => isPhotoName(path) || isVideoName(path)

/** Throws if the path does not exist. */
function classify(path: string): Argument {
  if (statSync(path).isDirectory()) return {kind: 'folder', input: path}
  return SOURCE_NAME.test(path) ? {kind: 'source', input: path} : {kind: 'photo', input: path}
}

async function expand(input: PathOrJson): Promise<Argument[]> {
  if (typeof input !== 'string') return [{kind: 'source', input}]
  if (!/[*?[{]/.test(input) || statSync(input, {throwIfNoEntry: false})) return [classify(input)]
  const {default: glob} = await import('fast-glob')
  // Brackets as in "photos (1)" belong to the name.
  const pattern = input.replaceAll(sep, '/').replace(/[()]/g, '\\$&')
  const options = {onlyFiles: false, ignore: ['**/__MACOSX/**'], caseSensitiveMatch: process.platform !== 'win32'}
  const matches = await glob(pattern, options)
  if (matches.length === 0) throw new InputError(`${input} matches no file`)
  // After ** the photos are listed one by one, and their folders would bring in those that the pattern leaves out.
  return matches
    .sort()
    .map(classify)
    .filter(({kind}) => kind !== 'folder' || !input.includes('**'))
}

/** A glob also names what we drew or copied among the photos. That is left out, unless nothing else is named. */
async function withoutDerived(named: Argument[], reporter: Reporter): Promise<Argument[]> {
  const known = new Map<string, Derived | undefined>()
  const own: Argument[] = []
  let example: string | undefined
  for (const argument of named) {
    const {kind, input} = argument
    const derived = kind !== 'source' && derivedAround(resolve(kind === 'folder' ? input : dirname(input)), known)
    if (!derived) {
      own.push(argument)
      continue
    }
    const paths = kind === 'folder' ? (await listFiles(input)).map((file) => join(input, file)) : [input]
    for (const path of paths) {
      if (derived === 'all' || derived(path)) example ??= input
      else own.push({kind: 'photo', input: path})
    }
  }
  if (own.length === 0 || example === undefined) return named
  reporter.note(`Left out what strawberry drew or copied, such as ${example}.`)
  return own
}

/** `field/*` also names the labels and notes that lie beside the photos. They are left out, with a note. */
export async function expandArguments(inputs: PathOrJson[], reporter: Reporter): Promise<Argument[]> {
  const named = await withoutDerived((await Promise.all(inputs.map(expand))).flat(), reporter)
  const files = named.flatMap(({kind, input}) => (kind !== 'folder' && typeof input === 'string' ? input : []))
  const folderOf = (file: string) => dirname(resolve(file))
  const withPhotos = new Set(files.filter(isMediaName).map(folderOf))
  const hasMedia = withPhotos.size > 0 || named.some(({kind}) => kind === 'folder')
  const isMeant = (file: string) => !hasMedia || (/\.(jsonl?|ya?ml)$/i.test(file) && !withPhotos.has(folderOf(file)))
  const pictures = new Set(otherPictures(files))
  const others = new Set<PathOrJson>(
    files.filter((file) => !isMediaName(file) && !pictures.has(file) && !isMeant(file)),
  )
  const [example] = others
  if (example)
    reporter.note(`Left out what is not a photo: ${example}${others.size > 1 ? ` and ${others.size - 1} more` : ''}.`)
  return named.filter(({input}) => !others.has(input))
}
