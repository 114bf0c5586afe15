// --group-by: photos that belong together by their folder or their name.
import {posix} from 'node:path'
import type {ImageEntry} from '../../base/documents/manifest.js'
import {InputError, messageOf, UsageError} from '../../base/errors.js'
import type {Reporter} from '../../base/reporter.js'

const ADVICE = "Give `folder`, or a regular expression for the part of the name that a group shares, such as 'row\\d+'."

/** A pattern is tried on the file's name, then on its path. Its parentheses, if any, pick the part that counts. */
export function keyFunction(groupBy: string, flag = '--group-by'): (path: string) => string | undefined {
  if (groupBy === 'folder') return posix.dirname
  try {
    const pattern = new RegExp(groupBy.normalize(), 'i')
    return (path) => {
      const match = pattern.exec(posix.basename(path)) ?? pattern.exec(path)
      return match?.slice(1).filter(Boolean).join('/') || match?.[0] || undefined
    }
  } catch (error) {
    throw new UsageError(`${flag}: ${messageOf(error)}\n  ${ADVICE}`)
  }
}

/** The name of each photo's group. */
export function groupNames(images: readonly ImageEntry[], groupBy: string, reporter: Reporter): (string | undefined)[] {
  const keyOf = keyFunction(groupBy)
  const names = images.map(({path}) =>
    groupBy === 'folder' ? keyOf(path.normalize()) : keyOf(path.normalize())?.toLowerCase(),
  )
  const unmatched = images.filter((_, index) => names[index] === undefined)
  if (new Set(names).size === 1) {
    const fault = names[0] ? `puts every photo in the one group "${names[0]}"` : 'matches no photo'
    throw new InputError(`--group-by ${groupBy} ${fault} (the first is ${images[0].path})\n  ${ADVICE}`)
  }
  if (unmatched.length > 0) {
    reporter.warn(
      `--group-by ${groupBy} does not match ${unmatched.length} of the photos, such as ${unmatched[0].path}. They are placed one by one.`,
    )
  }
  return names
}
