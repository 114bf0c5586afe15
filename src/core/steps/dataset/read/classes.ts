// One class list for a source, with one spelling for each class.
import {someOf} from '../../../base/wording.js'
import type {Entry} from '../annotations.js'
import {classSpellings, folded} from '../naming.js'
import {quoted} from './values.js'

export interface Classes {
  names: string[]
  /** The classes that a box with this name is a box of, each in its one spelling. */
  meaningOf(name: string): {names: string[]; ignore?: boolean}
  findings: string[]
  /** The classes that an entry's file offers, if those are not all. */
  labelledOf(entry: Entry): string[] | undefined
}

/** The names that LabelMe, KITTI and VisDrone give a region where no class counts. */
const IGNORED_REGION = /^(__ignore__|dontcare|ignored[ _-]regions?)$/i
const isClass = (name: string) => !IGNORED_REGION.test(name) && !/^_+background_+$/i.test(name)

/** Spellings that were taken for another, as a finding. */
export function respellings(pairs: [string, string][]): string[] {
  const changed = pairs.filter(([name, spelling]) => name !== spelling)
  return changed.length > 0
    ? [
        `Read ${someOf(
          changed.map((names) => names.map(quoted).join(' as ')),
          10,
        )}.`,
      ]
    : []
}

function faultOf(name: string, offered?: Set<string>): string | undefined {
  if (name.includes('\ufffd')) return `the class ${quoted(name)} has unreadable letters: save its file as UTF-8`
  if (/\p{Cc}/u.test(name)) return `the class ${quoted(name)} has a control character in its name`
  return offered && !offered.has(folded(name)) ? `the class ${quoted(name)} is not among the file's labels` : undefined
}

/** Classes that files list come first, in their order; then those that were typed, by name. Faults are added to entries. */
export function classesOf(entries: Entry[], listed: string[]): Classes {
  const lists = new Map(entries.map(({classes}) => [classes, undefined as Set<string> | undefined]))
  for (const list of lists.keys()) lists.set(list, list && new Set(list.filter(isClass).map(folded)))
  const uses = new Map<string, number>()
  for (const entry of entries) {
    const faults = new Map<string, string | undefined>()
    for (const {class: name, at} of entry.boxes) {
      if (!isClass(name)) continue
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
  // Tools list the names of points among their labels.
  const pointNames = new Set(entries.flatMap((entry) => entry.points.flatMap(({points}) => Object.keys(points))))
  const offered = [...listed, ...[...lists.keys()].flatMap((list) => list ?? [])]
  const spellings = classSpellings([
    ...offered.filter((name) => isClass(name) && (uses.has(name) || !pointNames.has(name))),
    ...typed,
  ])
  const spelt = new Map([...uses.keys()].map((name) => [name, spellings.get(folded(name)) ?? name]))
  const names = [...spellings.values()]
  const partial = new Map<string[] | undefined, string[]>()
  for (const [list, own] of lists) {
    const labelled = own ? names.filter((name) => own.has(folded(name))) : names
    if (labelled.length < names.length) partial.set(list, labelled)
  }
  return {
    names,
    meaningOf: (name) =>
      IGNORED_REGION.test(name) ? {names, ignore: true} : {names: isClass(name) ? [spelt.get(name) ?? name] : []},
    findings: respellings([...spelt]),
    labelledOf: ({classes}) => partial.get(classes),
  }
}
