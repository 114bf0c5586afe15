// How much is read into memory at once.
import {readFile, stat} from 'node:fs/promises'
import {InputError} from '../errors.js'

/** A little below the longest text that Node can hold. */
export const MAX_TEXT_BYTES = 500 * 2 ** 20
/** The largest YOLOv5 takes 0.7 GB with its optimiser's state. */
export const MAX_MODEL_BYTES = 1024 * 2 ** 20

export function assertWithin(limit: number, bytes: number, name: string): void {
  if (bytes > limit) throw new InputError(`${name} is over the limit of ${limit / 2 ** 20} MB`)
}

export async function readWithin(limit: number, path: string): Promise<Buffer> {
  assertWithin(limit, (await stat(path)).size, path)
  return readFile(path)
}
