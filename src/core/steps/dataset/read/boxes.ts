// From the shapes in a label file to boxes on the upright photo. Every format's boxes pass these checks.
import type {Box} from '../../../base/documents/manifest.js'
import {InputError} from '../../../base/errors.js'
import {area, clip, rounded, type Size, type Xyxy} from '../../../base/geometry/box.js'
import {moveBox, scaling} from '../../../base/geometry/move.js'
import type {PhotoHeader} from '../../../media/image/header.js'
import {attempt, type Entry} from '../annotations.js'
import {boxAround} from './outline.js'

export const MAX_BOXES = 10_000
/** How far a box may reach past the border, as a share of the photo's side, and be clipped to it. */
const MOST_OVERSHOOT = 0.25

/** What was put right on the way, for the user to be told. */
export type Repair = 'scaled' | 'turned' | 'repeated'

function fits([left, top, right, bottom]: Xyxy, {width, height}: Size, slack: number): boolean {
  return Math.min(left / width, top / height) >= -slack && Math.max(right / width, bottom / height) <= 1 + slack
}

/** Within the rounding of either size to whole pixels. */
function hasProportions(a: Size, b: Size): boolean {
  return Math.abs(a.width * b.height - a.height * b.width) <= Math.max(a.width, a.height, b.width, b.height)
}

/** From the stored pixels to the upright photo, in fractions, for the EXIF orientations that swap the sides. */
function turned([left, top, right, bottom]: Xyxy, orientation: number): Xyxy {
  const x = (value: number) => (orientation === 6 || orientation === 7 ? 1 - value : value)
  const y = (value: number) => (orientation === 7 || orientation === 8 ? 1 - value : value)
  return boxAround([x(top), y(left), x(bottom), y(right)])
}

/** The size that the coordinates are in, and what it takes to get from there to the photo. */
function frameOf({size, fractions, shapes}: Entry, photo: PhotoHeader): {frame: Size; repair?: Repair} {
  if (fractions) return {frame: {width: 1, height: 1}}
  if (!size || shapes.length === 0 || (size.width === photo.width && size.height === photo.height))
    return {frame: photo}
  if (hasProportions(size, photo)) return {frame: size, repair: 'scaled'}
  if (hasProportions(size, {width: photo.height, height: photo.width})) {
    const allFit = (frame: Size) => shapes.every(({xyxy}) => fits(xyxy, frame, 0.02))
    // Some converters state the stored size, or swap the two, over boxes that were drawn upright.
    if (size.width === photo.height && allFit(photo) && !allFit(size)) return {frame: photo}
    if (photo.orientation >= 5) return {frame: size, repair: 'turned'}
  }
  throw new InputError(
    `the labels are for a photo of ${size.width}×${size.height}, but it is ${photo.width}×${photo.height}`,
  )
}

function placed(xyxy: Xyxy, frame: Size, photo: PhotoHeader, isTurned: boolean): Xyxy {
  const describe = () => `the box ${xyxy.map((value) => Number(value.toFixed(3))).join(', ')}`
  if (frame.width > 2 && fits(xyxy, {width: 1, height: 1}, 0.01) && !xyxy.every(Number.isInteger))
    throw new InputError(`${describe()} is in fractions of the photo, but this format is in pixels`)
  const fractions = xyxy.map((value, index) => value / (index % 2 ? frame.height : frame.width)) as Xyxy
  const upright = isTurned ? turned(fractions, photo.orientation) : fractions
  const pixels = upright.map((value, index) => value * (index % 2 ? photo.height : photo.width)) as Xyxy
  const box = rounded(clip(pixels, photo))
  if (area(rounded(pixels)) === 0) throw new InputError(`${describe()} has no width or no height`)
  if (area(box) === 0 || !fits(xyxy, frame, MOST_OVERSHOOT))
    throw new InputError(`${describe()} lies outside the photo, which is ${photo.width}×${photo.height}`)
  return box
}

export function boxKey({class: name, xyxy}: Box): string {
  return `${xyxy} ${name}`
}

/** Faults are added to the entry. `spell` gives a class its one spelling. */
export function boxesOf(
  entry: Entry,
  photo: PhotoHeader,
  spell: (name: string) => string,
  repairs: Set<Repair>,
): Box[] {
  const boxes = new Map<string, Box>()
  attempt(entry, entry.at, () => {
    if (entry.shapes.length > MAX_BOXES)
      throw new InputError(`${entry.shapes.length} boxes on one photo are over the limit of ${MAX_BOXES}`)
    const {frame, repair} = frameOf(entry, photo)
    if (repair) repairs.add(repair)
    for (const {class: name, xyxy, outline, ignore, score, at} of entry.shapes) {
      attempt(entry, at, () => {
        const box: Box = {class: spell(name), xyxy: placed(xyxy, frame, photo, repair === 'turned')}
        if (outline) box.outline = moveBox({xyxy, outline}, scaling(frame, photo)).outline
        if (ignore) box.ignore = true
        if (score !== undefined) box.score = score
        const key = boxKey(box)
        if (boxes.has(key)) repairs.add('repeated')
        if (!boxes.has(key) || !ignore) boxes.set(key, box)
      })
    }
  })
  return [...boxes.values()]
}
