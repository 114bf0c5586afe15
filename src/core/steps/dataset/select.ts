// Renaming classes and keeping only some, and leaving out parts of boxes.
import {type Box, type ImageEntry, isLabelledFor, type Manifest} from '../../base/documents/manifest.js'
import {InputError, UsageError} from '../../base/errors.js'
import {splitNames, splitPairs} from '../../base/lists.js'
import {classSpellings, folded} from './naming.js'

export interface Selection {
  /** Old and new names. All apply at once, so two classes can swap, and several can become one. */
  rename?: [string, string][]
  /** The classes to keep, by their new names. */
  classes?: string[]
}

/** From `old=new`, alone or in lists with commas. */
export function parseRenames(texts: string[]): [string, string][] {
  const seen = new Set<string>()
  return texts.flatMap(splitPairs).map((pair) => {
    const [old, name, ...rest] = pair.split('=').map((part) => part.trim())
    if (!old || !name || rest.length > 0) throw new UsageError(`--rename takes old=new, but was given ${pair}`)
    if (seen.has(folded(old))) throw new UsageError(`--rename names ${old} twice`)
    seen.add(folded(old))
    return [old, name]
  })
}

function assertKnown(flag: string, names: string[], known: string[]): void {
  const spellings = classSpellings(known)
  const unknown = names.filter((name) => !spellings.has(folded(name)))
  if (unknown.length === 0) return
  const classes = [...spellings.values()].join(', ') || 'none'
  throw new InputError(`${flag} names ${unknown.join(', ')}, which no source has\n  The classes are: ${classes}.`)
}

/** `labelled` is stored only if it is not all the classes. */
export function withLabelled(image: ImageEntry, labelled: string[], classes: string[]): ImageEntry {
  const {labelled: _, ...rest} = image
  return labelled.length < classes.length ? {...rest, labelled} : rest
}

function selectIn(source: Manifest, newNames: Map<string, string | undefined>, all: string[]): Manifest {
  const oldNamesOf = (name: string) => source.classes.filter((old) => newNames.get(old) === name)
  const members = new Map(all.map((name) => [name, oldNamesOf(name)]))
  // A source without classes is photos alone, and those that count as background show no fruit of any class.
  const own = source.classes.length === 0 ? all : all.filter((name) => members.get(name)?.length)
  const images = source.images.map((image) => {
    const isCovered = (name: string) => members.get(name)?.every((old) => isLabelledFor(image, old))
    const labelled = image.labelled?.length === 0 ? [] : own.filter(isCovered)
    const boxes = image.boxes?.flatMap((box) => {
      const name = newNames.get(box.class)
      return name === undefined ? [] : name === box.class ? box : {...box, class: name}
    })
    return all.length === 0 ? image : withLabelled({...image, ...(boxes && {boxes})}, labelled, all)
  })
  return {...source, classes: all, images}
}

/** Gives every source the same class list. Each photo stays labelled for the classes that its own source keeps. */
export function selectClasses(sources: Manifest[], {rename = [], classes: named}: Selection): Manifest[] {
  if (named?.length === 0) throw new UsageError('--classes needs at least one name')
  const oldNames = sources.flatMap((source) => source.classes)
  assertKnown(
    '--rename',
    rename.map(([old]) => old),
    oldNames,
  )
  const renames = new Map(rename.map(([old, name]) => [folded(old), name]))
  const renamed = oldNames.map((old) => renames.get(folded(old)) ?? old)
  const known = classSpellings(renamed)
  const classes = named && splitNames(named, (name) => known.has(folded(name)))
  if (classes) assertKnown('--classes', classes, renamed)
  const spellings = classSpellings(classes ?? renamed)
  const newNames = new Map(oldNames.map((old, index) => [old, spellings.get(folded(renamed[index]))]))
  return sources.map((source) => selectIn(source, newNames, [...spellings.values()]))
}

const DROPPABLE = {outlines: 'outline', points: 'points', attributes: 'attributes'} as const
export type Droppable = keyof typeof DROPPABLE

export function parseDrops(names: string[]): Droppable[] {
  const unknown = names.find((name) => !Object.hasOwn(DROPPABLE, name))
  if (unknown) throw new UsageError(`--drop takes ${Object.keys(DROPPABLE).join(', ')}, but was given ${unknown}`)
  return names as Droppable[]
}

export function withoutFields(manifest: Manifest, names: Droppable[]): Manifest {
  const dropped = (box: Box) => {
    const rest = {...box}
    for (const name of names) delete rest[DROPPABLE[name]]
    return rest
  }
  const images = manifest.images.map((image) => (image.boxes ? {...image, boxes: image.boxes.map(dropped)} : image))
  return {...manifest, images}
}
