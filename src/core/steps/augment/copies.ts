// The folder of copies: whether we may write there, what the files are called, and clearing out earlier ones.
import {createHash} from 'node:crypto'
import {existsSync} from 'node:fs'
import {readdir, rm} from 'node:fs/promises'
import {join, posix} from 'node:path'
import {isUnchangedResult} from '../../base/documents/digest.js'
import {assertReplaceable} from '../../base/documents/document.js'
import {InputError} from '../../base/errors.js'
import {DERIVED_MARK, isAugmentedCopy, MARKS, markOf} from '../../base/files/derived.js'
import {assertWritable, writeAtomically} from '../../base/files/write.js'
import {nameOf, type Operation} from './operations.js'

/**
 * Such as IMG_1.3fa85c09be21.mirror.jpg. The hash of `path`, which leads from the folder to the photo, tells photos of
 * equal names apart, so that an earlier run never reads another dataset's copy as its own.
 * JPEG would smear noise, and would add artefacts to a lossless photo.
 */
export function copyName(path: string, operation: Operation): string {
  const {name, ext} = posix.parse(path.normalize())
  const stem = [...name.replace(/[^\p{L}\p{N}_-]/gu, '_')].slice(0, 40).join('')
  const hash = createHash('sha256').update(path.normalize()).digest('hex').slice(0, 12)
  const isLossless = ['salt-pepper', 'gaussian'].includes(operation.kind) || /^\.(png|tiff?)$/i.test(ext)
  return `${stem}.${hash}.${nameOf(operation)}.${isLossless ? 'png' : 'jpg'}`
}

/**
 * Refuses a folder that holds anything but our own copies, or a manifest that someone has edited.
 * The mark comes first, so a stopped run can be repeated.
 */
export async function claimFolder(folder: string, force: boolean): Promise<void> {
  const manifest = join(folder, 'manifest.json')
  await assertWritable(manifest)
  const names = existsSync(folder) ? await readdir(folder) : []
  const mark = markOf(folder)
  // A forced folder is never marked, as it is not ours.
  if (mark === undefined && names.every((name) => name.startsWith('.')))
    return writeAtomically(join(folder, DERIVED_MARK), MARKS.augment)
  if (force) return
  if (mark === MARKS.augment) return assertReplaceable(manifest, (json) => isUnchangedResult(json, 'augment'))
  throw new InputError(`${folder} already holds other files\n  Choose another --out, or pass --force to write there.`)
}

/** Removes the copies of an earlier run that are not among `files`. */
export async function removeStaleCopies(folder: string, files: ReadonlySet<string>): Promise<void> {
  if (markOf(folder) !== MARKS.augment) return
  for (const name of await readdir(folder)) {
    if (isAugmentedCopy(name) && !files.has(join(folder, name))) await rm(join(folder, name))
  }
}
