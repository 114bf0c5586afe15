// One class list for a source, with one spelling for each class.
import type {Entry} from '../annotations.js'
import {classSpellings, folded} from '../naming.js'
import {quoted} from './values.js'

export interface Classes {
  names: string[]
  spell(name: string): string
  /** Spellings that were taken for another. */
  respelt: string[]
  /** The classes that an entry's file offers, if those are not all. */
  labelledOf(entry: Entry): string[] | undefined
}

function faultOf(name: string, offered?: Set<string>): string | undefined {
  if (name.includes('\ufffd')) return `the class ${quoted(name)} has unreadable letters: save its file as UTF-8`
  if (/\p{Cc}/u.test(name)) return `the class ${quoted(name)} has a control character in its name`
  return offered && !offered.has(folded(name)) ? `the class ${quoted(name)} is not among the file's labels` : undefined
}

/** Classes that files list come first, in their order; then those that were typed, by name. Faults are added to entries. */
export function classesOf(entries: Entry[], listed: string[]): Classes {
  const lists = new Map(entries.map(({classes}) => [classes, undefined as Set<string> | undefined]))
  for (const list of lists.keys()) lists.set(list, list && new Set(list.map(folded)))
  const uses = new Map<string, number>()
  for (const entry of entries) {
    const faults = new Map<string, string | undefined>()
    for (const {class: name, at} of entry.shapes) {
      if (!faults.has(name)) faults.set(name, faultOf(name, lists.get(entry.classes)))
      const message = faults.get(name)
      if (message) entry.faults.push({file: entry.file, at, message})
      else uses.set(name, (uses.get(name) ?? 0) + 1)
    }
  }
  const commonest = [...uses].sort(([a, usesOfA], [b, usesOfB]) => usesOfB - usesOfA || (a < b ? 1 : -1))
  const typed = [...classSpellings(commonest.map(([name]) => name)).values()].sort(
    new Intl.Collator('en', {numeric: true}).compare,
  )
  const spellings = classSpellings([...listed, ...[...lists.keys()].flatMap((list) => list ?? []), ...typed])
  const spelt = new Map([...uses.keys()].map((name) => [name, spellings.get(folded(name)) ?? name]))
  const names = [...spellings.values()]
  return {
    names,
    spell: (name) => spelt.get(name) ?? name,
    respelt: [...spelt].filter(([name, spelling]) => name !== spelling).map((names) => names.map(quoted).join(' as ')),
    labelledOf({classes}) {
      const offered = lists.get(classes)
      return offered && offered.size < names.length ? names.filter((name) => offered.has(folded(name))) : undefined
    },
  }
}
