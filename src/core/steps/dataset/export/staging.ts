// The folder of an export. People correct labels in it, so it is replaced without --force only if it is as we left it.
import {existsSync, rmSync} from 'node:fs'
import {mkdtemp, readdir, realpath, rm, stat, writeFile} from 'node:fs/promises'
import {dirname, join} from 'node:path'
import pMap from 'p-map'
import {onExit} from 'signal-exit'
import {InputError} from '../../../base/errors.js'
import {DERIVED_MARK} from '../../../base/files/derived.js'
import {isWithin} from '../../../base/files/paths.js'
import {readText} from '../../../base/files/text.js'
import {listFiles} from '../../../base/files/walk.js'
import {makeFolder, moveFile} from '../../../base/files/write.js'
import {shown} from '../../../base/wording.js'

const STAGING = /^\.partial-\w{6}$/
const HEADING = 'Made by strawberry dataset --to, which may replace these files while they are unchanged.'

/** Each file with a line that changes when it does. */
async function stamps(folder: string): Promise<{file: string; stamp: string}[]> {
  const stamped = async (file: string) => {
    const stats = await stat(join(folder, file)).catch(() => undefined)
    return {file, stamp: `${stats?.size} ${stats?.mtimeMs} ${file}`}
  }
  return existsSync(folder) ? pMap(await listFiles(folder), stamped, {concurrency: 16}) : []
}

/** The files of an earlier export that nobody has changed, and whether the folder holds any others. */
async function contentsOf(folder: string): Promise<{own: string[]; foreign?: string}> {
  const mark = join(folder, DERIVED_MARK)
  const recorded = new Set(existsSync(mark) ? (await readText(mark)).split('\n') : [])
  const files = await stamps(folder)
  return {
    own: files.filter(({stamp}) => recorded.has(stamp)).map(({file}) => file),
    // Ultralytics leaves a cache in every dataset that it reads.
    foreign: files.find(({file, stamp}) => !recorded.has(stamp) && !file.endsWith('.cache'))?.file,
  }
}

export async function assertWritable(folder: string, photos: string[], force: boolean): Promise<void> {
  if (!existsSync(folder)) return
  const real = await realpath(folder)
  for (const source of new Set(photos.map((photo) => dirname(photo)))) {
    if (isWithin(real, await realpath(source)))
      throw new InputError(`${shown(folder)} holds the photos that are being exported\n  Choose another --out.`)
  }
  const {foreign} = force ? {foreign: undefined} : await contentsOf(folder)
  if (foreign === undefined) return
  throw new InputError(
    `${shown(folder)} already holds other or changed files, such as ${foreign}\n  Choose another --out, or pass --force to write over them.`,
  )
}

/** For Ctrl-C, which ends the process without `finally`. Copies that are under way may still add files, so it tries again. */
function removeNow(folder: string, tries = 20): void {
  try {
    rmSync(folder, {recursive: true, force: true})
  } catch {
    if (tries > 1) removeNow(folder, tries - 1)
  }
}

/** Lets `write` fill an empty folder, and moves the result in only once it is whole. Other people's files stay. */
export async function fillFolder(folder: string, write: (staging: string) => Promise<void>): Promise<void> {
  await makeFolder(folder)
  // An export that was killed outright had no chance to clear up.
  for (const name of await readdir(folder)) if (STAGING.test(name)) await rm(join(folder, name), {recursive: true})
  const staging = await mkdtemp(join(folder, '.partial-'))
  const forget = onExit(() => removeNow(staging))
  try {
    await write(staging)
    const {own, foreign} = await contentsOf(folder)
    const files = await stamps(staging)
    const real = await realpath(folder)
    for (const part of new Set([...own, ...files.map(({file}) => file)].map((file) => dirname(join(folder, file))))) {
      let existing = part
      while (!existsSync(existing)) existing = dirname(existing)
      if (!isWithin(real, await realpath(existing)))
        throw new InputError(`${shown(existing)} is a link to another folder\n  Choose another --out.`)
      await makeFolder(part)
    }
    await pMap(own, (file) => rm(join(folder, file)), {concurrency: 16})
    // The mark hides a folder from the dataset around it, so one with a person's own files never gains it.
    if (foreign === undefined || existsSync(join(folder, DERIVED_MARK))) {
      await writeFile(join(staging, DERIVED_MARK), [HEADING, ...files.map(({stamp}) => stamp), ''].join('\n'))
      await moveFile(join(staging, DERIVED_MARK), join(folder, DERIVED_MARK))
    }
    await pMap(files, ({file}) => moveFile(join(staging, file), join(folder, file)), {concurrency: 16})
  } finally {
    await rm(staging, {recursive: true, force: true})
    forget()
  }
}

/** Those of the folders that we made which are exports that someone has corrected since. */
export async function correctedExports(folders: string[]): Promise<string[]> {
  const corrected: string[] = []
  for (const folder of folders) {
    if ((await readText(join(folder, DERIVED_MARK))).startsWith(HEADING) && (await contentsOf(folder)).foreign)
      corrected.push(folder)
  }
  return corrected
}
