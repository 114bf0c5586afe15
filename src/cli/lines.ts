import {toAsciiJson} from '../core/base/documents/document.js'
import type {ImageEntry} from '../core/base/documents/manifest.js'
import {type ManifestStream, toLines} from '../core/base/documents/stream.js'
import {print} from './print.js'

/** Prints each image when it is ready, and no faster than it is read. Returns a path for each file, with any error. */
export async function printLines(stream: ManifestStream): Promise<Pick<ImageEntry, 'path' | 'error'>[]> {
  const errors = new Map<string, string | undefined>()
  for await (const line of toLines(stream)) {
    errors.set(line.path, line.error)
    if (!(await print(`${toAsciiJson(line)}\n`))) break
  }
  return [...errors].map(([path, error]) => ({path, error}))
}
