// From the boxes in a label file to boxes on the upright photo. Every format's boxes pass these checks.
import type {Box} from '../../../base/documents/manifest.js'
import {InputError} from '../../../base/errors.js'
import {area, clip, intersectionArea, type Size, type Xyxy} from '../../../base/geometry/box.js'
import {boundsOf, type Located, moveBox, roundedBox, scaling, type Transform} from '../../../base/geometry/move.js'
import type {PhotoHeader} from '../../../media/image/header.js'
import {attempt, type Entry, type StatedBox} from '../annotations.js'
import type {Classes} from './classes.js'
import {listing} from './faults.js'
import {instancesOf} from './instances.js'

export const MAX_BOXES = 10_000
/** How far a box may reach past the border, as a share of the photo's side, and be clipped to it. */
const MOST_OVERSHOOT = 0.25

/** What is put right on the way, in the words that tell the user. */
const REPAIRS = {
  repeated: 'Repeated boxes, kept once, in',
  empty: 'Boxes with no width or no height, left out, in',
  astray: 'Outlines that lie outside their box, left out, in',
  scaled: 'Labels made at another size, and scaled to fit, in',
  turned: 'Labels made without the EXIF rotation, and turned upright, in',
}
export type Repair = keyof typeof REPAIRS

export function repairFindings(photos: {photo: string; repairs: Set<Repair>}[]): string[] {
  return Object.entries(REPAIRS).flatMap(([repair, words]) =>
    listing(
      words,
      'photo',
      photos.flatMap(({photo, repairs}) => (repairs.has(repair as Repair) ? photo : [])),
    ),
  )
}

function fits([left, top, right, bottom]: Xyxy, {width, height}: Size, slack: number): boolean {
  return Math.min(left / width, top / height) >= -slack && Math.max(right / width, bottom / height) <= 1 + slack
}

/** Within the rounding of either size to whole pixels. */
function hasProportions(a: Size, b: Size): boolean {
  return Math.abs(a.width * b.height - a.height * b.width) <= Math.max(a.width, a.height, b.width, b.height)
}

/** From the stored pixels to the upright photo, for the EXIF orientations that swap the sides. */
function turning(frame: Size, {width, height, orientation}: PhotoHeader): Transform {
  const [flipsX, flipsY] = [orientation === 6 || orientation === 7, orientation === 7 || orientation === 8]
  return (x, y) => [
    (flipsX ? 1 - y / frame.height : y / frame.height) * width,
    (flipsY ? 1 - x / frame.width : x / frame.width) * height,
  ]
}

/** The size that the coordinates are in, and what it takes to get from there to the photo. */
function frameOf({size, fractions, boxes}: Entry, photo: PhotoHeader): {frame: Size; repair?: Repair} {
  if (fractions) return {frame: {width: 1, height: 1}}
  if (!size || boxes.length === 0 || (size.width === photo.width && size.height === photo.height)) return {frame: photo}
  if (hasProportions(size, photo)) return {frame: size, repair: 'scaled'}
  if (hasProportions(size, {width: photo.height, height: photo.width})) {
    const allFit = (frame: Size) => boxes.every(({xyxy}) => fits(xyxy, frame, 0.02))
    // Some converters state the stored size, or swap the two, over boxes that were drawn upright.
    if (size.width === photo.height && allFit(photo) && !allFit(size)) return {frame: photo}
    if (photo.orientation >= 5) return {frame: size, repair: 'turned'}
  }
  throw new InputError(
    `the labels are for a photo of ${size.width}×${size.height}, but it is ${photo.width}×${photo.height}`,
  )
}

/** Refuses a box that is in other units than `frame`, or lies outside it. */
export function assertInside(xyxy: Xyxy, frame: Size, photo: Size): void {
  const describe = () => `the box ${xyxy.map((value) => Number(value.toFixed(3))).join(', ')}`
  if (frame.width > 2 && fits(xyxy, {width: 1, height: 1}, 0.01) && !xyxy.every(Number.isInteger))
    throw new InputError(`${describe()} is in fractions of the photo, but this format is in pixels`)
  if (area(clip(xyxy, frame)) === 0 || !fits(xyxy, frame, MOST_OVERSHOOT))
    throw new InputError(`${describe()} lies outside the photo, which is ${photo.width}×${photo.height}`)
}

/** Formats that need an outline for every box have the box's own corners where there is none. */
function isRectangle(ring: number[], [left, top, right, bottom]: Xyxy): boolean {
  const isAtSide = (value: number, at: number) =>
    (at % 2 ? [top, bottom] : [left, right]).some((side) => Math.abs(value - side) < 0.02)
  const corners = () => new Set(ring.flatMap((x, at) => (at % 2 ? [] : `${x} ${ring[at + 1]}`)))
  return ring.every(isAtSide) && corners().size >= 4
}

function soundOutline({xyxy, outline = []}: Located, photo: Size, repairs: Set<Repair>): number[][] | undefined {
  const rings = outline.filter((ring) => ring.length >= 6)
  if (rings.length === 0 || (rings.length === 1 && isRectangle(rings[0], xyxy))) return undefined
  const bounds = boundsOf(rings)
  if (intersectionArea(bounds, xyxy) >= area(bounds) / 2) return clipOutline(rings, photo)
  repairs.add('astray')
  return undefined
}

export function clipOutline(rings: number[][], {width, height}: Size): number[][] {
  return rings.map((ring) => ring.map((value, at) => Math.min(Math.max(value, 0), at % 2 ? height : width)))
}

/** Each box once. Of two that are the same, one that counts is kept over one that is ignored. */
export function withoutRepeats(boxes: Box[], repairs: Set<Repair>): Box[] {
  const unique = new Map<string, Box>()
  for (const box of boxes) {
    const key = `${box.xyxy} ${box.class}`
    const first = unique.get(key)
    if (first) repairs.add('repeated')
    unique.set(key, !first || first.ignore ? box : box.ignore ? first : {...box, ...first})
  }
  return [...unique.values()]
}

/** On the photo, and without the fields that are empty. */
function placed(stated: StatedBox, transform: Transform, photo: Size, repairs: Set<Repair>): Box {
  const {xyxy, outline, points, ignore, score, id, attributes} = stated
  const moved = roundedBox(moveBox({xyxy, outline, points}, transform))
  const box: Box = {class: stated.class, xyxy: clip(moved.xyxy, photo)}
  const rings = outline && soundOutline(moved, photo, repairs)
  if (ignore) box.ignore = true
  if (score !== undefined) box.score = score
  if (id !== undefined) box.id = id
  if (rings) box.outline = rings
  if (points) box.points = moved.points
  if (attributes) box.attributes = attributes
  return box
}

/** Faults are added to the entry. */
export function boxesOf(entry: Entry, photo: PhotoHeader, classes: Classes, repairs: Set<Repair>): Box[] {
  const boxes: Box[] = []
  attempt(entry, entry.at, () => {
    if (entry.boxes.length > MAX_BOXES)
      throw new InputError(`${entry.boxes.length} boxes on one photo are over the limit of ${MAX_BOXES}`)
    const {frame, repair} = frameOf(entry, photo)
    if (repair) repairs.add(repair)
    const transform = repair === 'turned' ? turning(frame, photo) : scaling(frame, photo)
    for (const stated of instancesOf(entry)) {
      attempt(entry, stated.at, () => {
        if (area(stated.xyxy) > 0) assertInside(stated.xyxy, frame, photo)
        const box = placed(stated, transform, photo, repairs)
        if (area(box.xyxy) === 0) return void repairs.add('empty')
        const {names, ignore} = classes.meaningOf(stated.class)
        if (ignore) box.ignore = true
        for (const name of names) boxes.push({...box, class: name})
      })
    }
  })
  return withoutRepeats(boxes, repairs)
}
