import {randomUUID} from 'node:crypto'
import {existsSync, type Stats, statSync} from 'node:fs'
import files, {access, chmod, constants, mkdir, realpath, rm, stat, writeFile} from 'node:fs/promises'
import {basename, dirname, join, resolve} from 'node:path'
import {setTimeout} from 'node:timers/promises'
import {InputError, isSystemError} from '../errors.js'

/** On Windows, `mkdir` fails on a drive's root even when it is asked to accept a folder that exists. */
export async function makeFolder(folder: string): Promise<void> {
  if (!(await stat(folder).catch(() => undefined))?.isDirectory()) await mkdir(folder, {recursive: true})
}

/** How Windows says that another program has the file open. */
const HELD = ['EPERM', 'EACCES', 'EBUSY']
/** About 10 s in all, which outlasts a virus scanner's look at a new file. */
const WAITS_MS = [10, 20, 50, 100, 200, 500, 1000, 2000, 2000, 4000]

/** The file at `path` stayed open in another program, such as Excel. */
export class HeldFileError extends InputError {}

/** `rename`, with patience for the other programs that Windows lets hold a file. */
export async function moveFile(from: string, to: string, waits = WAITS_MS): Promise<void> {
  try {
    await files.rename(from, to)
  } catch (error) {
    if (process.platform !== 'win32' || !isSystemError(error) || !HELD.includes(error.code ?? '')) throw error
    if (waits.length === 0) throw new HeldFileError(`${to} is open in another program\n  Close it there.`)
    await setTimeout(waits[0])
    await moveFile(from, to, waits.slice(1))
  }
}

/** A rename would replace these too, whatever their permissions say. Returns what is there, if anything. */
async function assertPlainFile(path: string): Promise<Stats | undefined> {
  const stats = await stat(path).catch(() => undefined)
  if (!stats) return undefined
  if (stats.isDirectory()) throw new InputError(`${path} is a folder\n  Name a file.`)
  if (!stats.isFile())
    throw new InputError(`${path} is a pipe or a device\n  Name a file, or redirect the output with >.`)
  const isAllowed = await access(path, constants.W_OK).then(
    () => true,
    () => false,
  )
  // The system allows root everything, so the mode is asked too.
  if (isAllowed && (stats.mode & 0o222) !== 0) return stats
  throw new InputError(`${path} is read-only\n  Name another file, or make this one writable.`)
}

/**
 * Writes a file whole or not at all, making its folder if need be. The packages for this call `write` once, which
 * on a disk that fills up succeeds with part of the bytes. `writeFile` goes on until it gets the error.
 */
export async function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  const earlier = await assertPlainFile(path)
  if (!earlier) await makeFolder(dirname(path))
  const target = earlier ? await realpath(path) : path
  const partial = join(dirname(target), `.${basename(target).slice(0, 40)}.${randomUUID()}.part`)
  try {
    await writeFile(partial, content, {flush: true, mode: earlier?.mode})
    // The umask may have narrowed the mode. Some file systems have no modes to set.
    if (earlier) await chmod(partial, earlier.mode).catch(() => {})
    await moveFile(partial, target)
  } catch (error) {
    await rm(partial, {force: true})
    throw Object.assign(error as Error, {path})
  }
}

/** For a refusal before the work, and not after it. It makes nothing. */
export async function assertWritable(path: string): Promise<void> {
  await assertPlainFile(path)
  let folder = dirname(resolve(path))
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder)
  if (!statSync(folder).isDirectory()) throw new InputError(`${path} cannot be written, as ${folder} is a file`)
  await access(folder, constants.W_OK)
}
