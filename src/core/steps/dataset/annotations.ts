// What the reader of a format returns: what the file says, before anything is checked against the photos.
import type {Box, Split} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import type {Point, Size} from '../../base/geometry/box.js'
import type {Transform} from '../../base/geometry/move.js'

/** A line number, or the keys that lead to a value in a JSON file. */
export type Position = number | (string | number)[]

export interface Fault {
  file: string
  at?: Position
  message: string
}

/** Where a mark stands in its file, and the group that ties it to the other marks on its fruit. */
interface Origin {
  at?: Position
  group?: string
  /** It is the outline, or a piece of it, of a box that the file does not name. */
  isPart?: boolean
}

/** A box in its file's own units. */
export type StatedBox = Box & Origin

/** Points that the file stores apart from their box. */
export interface StatedPoints extends Origin {
  points: Record<string, Point>
  occluded?: string[]
}

/** A mask that is stored as a picture. It is decoded after the file is read, and then joins the boxes. */
export interface StatedMask {
  png: Uint8Array
  /** From the picture's pixels to the file's units. */
  place: Transform
  box: Omit<StatedBox, 'xyxy'>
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
  /** Who drew the boxes, if the file says: `model` if no person has touched any. */
  drawnBy?: 'model' | 'person'
  /** The photo is a frame of a video, under the name that the tool gives it. */
  isFrame?: boolean
  /** The file leaves out the photos that have no boxes. */
  omitsBackground?: boolean
  /** The file adds points to the boxes of another, as COCO's keypoints do to its instances. */
  supplement?: boolean
  boxes: StatedBox[]
  points: StatedPoints[]
  masks: StatedMask[]
  /** The kinds of the marks that have no box, such as points and lines. */
  boxless: string[]
  faults: Fault[]
}

export interface Annotations {
  entries: Entry[]
  /** Those that belong to no one photo. */
  faults: Fault[]
}

export function createEntry(fields: Omit<Entry, 'boxes' | 'points' | 'masks' | 'boxless' | 'faults'>): Entry {
  return {boxes: [], points: [], masks: [], boxless: [], faults: [], ...fields}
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
