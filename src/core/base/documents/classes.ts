// Finding a class by a name that someone typed.
import {UsageError} from '../errors.js'
import {someOf} from '../wording.js'

/** Equal for names that differ only by case, spacing, a full stop at the end, or the way that a letter is stored. */
export function folded(name: string): string {
  return name
    .normalize('NFKC')
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/(?<=\p{L})\.$/u, '')
    .toLowerCase()
}

/** The class as `classes` spell it. `option` is where the name was typed. */
export function classNamed(name: string, classes: string[], option: string): string {
  const found = classes.includes(name) ? name : classes.find((known) => folded(known) === folded(name))
  if (found !== undefined) return found
  throw new UsageError(
    `${option} names "${name}", which is not a class here\n  The classes are ${someOf(classes, 20)}.`,
  )
}
