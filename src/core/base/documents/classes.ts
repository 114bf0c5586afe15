// Finding a class by a name that someone typed.
import {UsageError} from '../errors.js'
import {someOf} from '../wording.js'

/** Equal for names that differ only by case, spacing or the way that an accent is stored. */
export function folded(name: string): string {
  return name.normalize('NFC').trim().replace(/\s+/g, ' ').toLowerCase()
}

/** The class as `classes` spell it. `option` is where the name was typed. */
export function classNamed(name: string, classes: string[], option: string): string {
  const found = classes.includes(name) ? name : classes.find((known) => folded(known) === folded(name))
  if (found !== undefined) return found
  throw new UsageError(
    `${option} names "${name}", which is not a class here\n  The classes are ${someOf(classes, 20)}.`,
  )
}
