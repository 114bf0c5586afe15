// What the reader of a format returns: what the file says, before anything is checked against the photos.
import type {Box, Split} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import type {Size} from '../../base/geometry/box.js'

/** A line number, or the keys that lead to a value in a JSON file. */
export type Position = number | (string | number)[]

export interface Fault {
  file: string
  at?: Position
  message: string
}

export interface Shape extends Box {
  at?: Position
}

/** What one file says about one photo. */
export interface Entry {
  file: string
  at?: Position
  /** The photo, as the file names it. */
  reference?: string
  /** The file is about this photo alone, and has its name. */
  sidecar?: boolean
  /** The size that the tool saw. */
  size?: Size
  /** Coordinates run from 0 to 1, and are not pixels. */
  fractions?: boolean
  split?: Split
  /** The classes that the tool offered, if the file says. */
  classes?: string[]
  /** Nobody finished labelling the photo. */
  unsubmitted?: boolean
  shapes: Shape[]
  /** The kinds of the marks that have no box, such as points and lines. */
  boxless: string[]
  faults: Fault[]
}

export interface Annotations {
  entries: Entry[]
  /** Those that belong to no one photo. */
  faults: Fault[]
}

export function createEntry(fields: Omit<Entry, 'shapes' | 'boxless' | 'faults'>): Entry {
  return {shapes: [], boxless: [], faults: [], ...fields}
}

/** Records an input error as a fault and goes on, so that all that is wrong is reported in one go. */
export function attempt(owner: Pick<Entry, 'file' | 'faults'>, at: Position | undefined, work: () => void): void {
  try {
    work()
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    owner.faults.push({file: owner.file, at, message: error.message})
  }
}

/** Text that does not parse. */
export class SyntaxFault extends InputError {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message)
  }
}
