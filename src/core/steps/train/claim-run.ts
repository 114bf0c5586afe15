// Claims a run's folder, so that no run is overwritten by accident and no two trainings share one.
import {existsSync} from 'node:fs'
import {mkdir, readdir, rm} from 'node:fs/promises'
import {join, resolve} from 'node:path'
import {lock} from 'proper-lockfile'
import {InputError, isSystemError} from '../../base/errors.js'
import {RUN_FILES, RUNS_FOLDER} from '../../weights/runs/run-files.js'

const LOCK = '.lock'

/** A lock that has not been touched for this long was left by a process that was killed. */
const STALE_MS = 8000

export interface Lock {
  /** Call before writing. A process that lay suspended may have lost its lock to another. */
  assertHeld(): void
  release(): Promise<void>
}

/** By default it waits long enough for the lock of a killed process to grow stale. */
export async function lockFolder(folder: string, waitMs = STALE_MS + 1500): Promise<Lock> {
  let isLost = false
  const onCompromised = () => {
    isLost = true
  }
  const retries = {retries: waitMs / 500, factor: 1, minTimeout: 500}
  const options = {lockfilePath: join(folder, LOCK), stale: STALE_MS, update: 1000, retries, onCompromised}
  const unlock = await lock(folder, options).catch((error) => {
    if (error.code !== 'ELOCKED') throw error
    throw new InputError(`another training is using ${folder}\n  Wait for it, or choose another --out.`)
  })
  return {
    assertHeld() {
      if (isLost) throw new InputError(`another training has taken over ${folder}, so this one stops without saving`)
    },
    release: () => unlock().catch(() => {}),
  }
}

export async function assertFreeFolder(folder: string, force = false): Promise<void> {
  const entries = existsSync(folder) ? await readdir(folder) : []
  if (force || entries.every((name) => name === LOCK)) return
  const resume = entries.includes(RUN_FILES.last) ? `--resume ${folder} to go on with it, or ` : ''
  throw new InputError(
    `${folder} is not empty\n  Choose another --out, or pass ${resume}--force to replace the run in it.`,
  )
}

/** A new run first clears its folder, which must not cost it the labels or the weights that it starts from. */
export function assertNotReplaced(folder: string, inputs: unknown[]): void {
  const replaced = Object.values(RUN_FILES).map((name) => resolve(folder, name))
  const input = inputs.find((path) => typeof path === 'string' && replaced.includes(resolve(path)))
  if (input)
    throw new InputError(`a run in ${folder} would replace ${input}, which it starts from\n  Choose another --out.`)
}

/** Makes `runs/<n>`, one past the highest there is. */
export async function nextRunFolder(): Promise<string> {
  await mkdir(RUNS_FOLDER, {recursive: true})
  const numbers = (await readdir(RUNS_FOLDER)).filter((name) => /^\d+$/.test(name)).map(Number)
  const folder = join(RUNS_FOLDER, String(Math.max(0, ...numbers) + 1))
  try {
    await mkdir(folder)
    return folder
  } catch (error) {
    if (isSystemError(error) && error.code === 'EEXIST') return nextRunFolder()
    throw error
  }
}

/** Removes an earlier run's own files, so that none of them passes for the new run's. */
export async function clearRun(folder: string): Promise<void> {
  await Promise.all(Object.values(RUN_FILES).map((name) => rm(join(folder, name), {force: true})))
}
