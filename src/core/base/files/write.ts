import {randomUUID} from 'node:crypto'
import {existsSync, statSync} from 'node:fs'
import {access, constants, mkdir, realpath, rename, rm, writeFile} from 'node:fs/promises'
import {basename, dirname, join, resolve} from 'node:path'
import {InputError} from '../errors.js'

/**
 * Writes a file whole or not at all, making its folder if need be. The packages for this call `write` once, which
 * on a disk that fills up succeeds with part of the bytes. `writeFile` goes on until it gets the error.
 */
export async function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  await mkdir(dirname(path), {recursive: true})
  const target = await realpath(path).catch(() => path)
  const partial = join(dirname(target), `.${basename(target).slice(0, 40)}.${randomUUID()}.part`)
  try {
    await writeFile(partial, content, {flush: true})
    await rename(partial, target)
  } catch (error) {
    await rm(partial, {force: true})
    throw Object.assign(error as Error, {path})
  }
}

/** For a refusal before the work, and not after it. It makes nothing. */
export async function assertWritable(path: string): Promise<void> {
  if (existsSync(path) && statSync(path).isDirectory()) throw new InputError(`${path} is a folder\n  Name a file.`)
  let folder = dirname(resolve(path))
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder)
  if (!statSync(folder).isDirectory()) throw new InputError(`${path} cannot be written, as ${folder} is a file`)
  await access(folder, constants.W_OK)
}
