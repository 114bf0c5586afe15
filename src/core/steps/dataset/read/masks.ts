// Masks as tools store them, each as a box with its outline. Run lengths are never expanded into a whole picture.
import sharp from 'sharp'
import {InputError, messageOf} from '../../../base/errors.js'
import type {Size} from '../../../base/geometry/box.js'
import {traceMask} from '../../../base/geometry/mask.js'
import {type Located, moveBox, scaling, shifting} from '../../../base/geometry/move.js'
import type {Entry} from '../annotations.js'
import {listOf, numberOf, statedSize} from './values.js'

/** A larger mask is traced on a grid of this many cells a side, so that time does not grow with its area. */
const MOST_CELLS = 200
const MAX_MASK_PIXELS = 100_000_000

/** The first pixel inside and the one after the last, counted row by row. */
type Span = [start: number, end: number]

function fromSpans(spans: Span[], width: number): Located {
  if (spans.length === 0) return {xyxy: [0, 0, 0, 0]}
  const rowOf = (pixel: number) => Math.floor(pixel / width)
  const [top, bottom] = [rowOf(spans[0][0]), rowOf(spans[spans.length - 1][1] - 1) + 1]
  let [left, right] = [width, 0]
  for (const [start, end] of spans) {
    const wraps = rowOf(start) !== rowOf(end - 1)
    left = Math.min(left, wraps ? 0 : start % width)
    right = Math.max(right, wraps ? width : ((end - 1) % width) + 1)
  }
  const size = {width: right - left, height: bottom - top}
  const grid = {width: Math.min(size.width, MOST_CELLS), height: Math.min(size.height, MOST_CELLS)}
  const toPixels = scaling(grid, size)
  const data = new Uint8Array(grid.width * grid.height)
  for (let cell = 0, next = 0; cell < data.length; cell++) {
    const [x, y] = toPixels((cell % grid.width) + 0.5, Math.floor(cell / grid.width) + 0.5)
    const pixel = (top + Math.floor(y)) * width + left + Math.floor(x)
    while (next < spans.length - 1 && spans[next][1] <= pixel) next++
    data[cell] = Number(spans[next][0] <= pixel && pixel < spans[next][1])
  }
  const traced: Located = {xyxy: [0, 0, grid.width, grid.height], outline: traceMask({...grid, data})}
  return moveBox(moveBox(traced, toPixels), shifting(left, top))
}

function sizeOf(width: unknown, height: unknown): Size {
  const size = statedSize(width, height)
  if (size && Number.isInteger(size.width) && Number.isSafeInteger(size.width * size.height)) return size
  throw new InputError('the mask has no size')
}

/** Lengths that are outside and inside in turn, row by row, as in CVAT. */
export function runLengthMask(lengths: unknown[], width: unknown, height: unknown): Located {
  const size = sizeOf(width, height)
  const spans: Span[] = []
  let start = 0
  for (const [index, value] of lengths.entries()) {
    const length = numberOf(value, 'a run of the mask')
    if (!Number.isInteger(length) || length < 0) throw new InputError(`the mask has a run of ${length} pixels`)
    if (index % 2 === 1 && length > 0) spans.push([start, start + length])
    start += length
  }
  if (start > size.width * size.height) throw new InputError('the mask has more pixels than its size allows')
  return fromSpans(spans, size.width)
}

/** Each length is signed, in groups of 5 bits with a sixth for "more", and from the fourth on is a difference. */
function cocoLengths(text: string): number[] {
  const lengths: number[] = []
  let [value, unit] = [0, 1]
  for (const letter of text) {
    const bits = letter.charCodeAt(0) - 48
    value += (bits & 31) * unit
    unit *= 32
    if (bits & 32) continue
    lengths.push(value - (bits & 16 ? unit : 0) + (lengths.length > 2 ? lengths[lengths.length - 2] : 0))
    value = 0
    unit = 1
  }
  return lengths
}

/** COCO's runs go column by column. */
export function cocoMask({counts, size}: Record<string, unknown>): Located {
  const [height, width] = listOf(size, "the mask's size")
  const lengths = typeof counts === 'string' ? cocoLengths(counts) : listOf(counts, "the mask's counts")
  return moveBox(runLengthMask(lengths, height, width), (x, y) => [y, x])
}

function bitReader(bytes: unknown[]): (count: number) => number {
  let position = 0
  return (count) => {
    let value = 0
    for (const end = position + count; position < end; position++) {
      const byte = bytes[Math.floor(position / 8)]
      if (typeof byte !== 'number') throw new InputError('the mask is cut short')
      value = 2 * value + ((byte >> (7 - (position % 8))) & 1)
    }
    return value
  }
}

/**
 * Label Studio packs a picture's RGBA values into bits: their number, the bits of a value, four choices for the bits
 * of a length, and then runs that each repeat one value or list several. Alpha says what was painted.
 */
export function brushMask(bytes: unknown[], width: unknown, height: unknown): Located {
  const [size, read] = [sizeOf(width, height), bitReader(bytes)]
  const [total, valueBits] = [read(32), read(5) + 1]
  if (total !== 4 * size.width * size.height) throw new InputError("the mask does not have the photo's size")
  const lengthBits = Array.from({length: 4}, () => read(4) + 1)
  const spans: Span[] = []
  for (let at = 0; at < total; ) {
    const isRepeat = read(1) === 1
    const end = Math.min(total, at + 1 + read(lengthBits[read(2)]))
    while (at < end) {
      const next = isRepeat ? end : at + 1
      const span: Span = [Math.floor(at / 4), Math.floor(next / 4)]
      if (read(valueBits) > 0 && span[1] > span[0]) spans.push(span)
      at = next
    }
  }
  return fromSpans(spans, size.width)
}

/** What is opaque, or else what is not black. */
async function pictureMask(png: Uint8Array): Promise<Located> {
  const {data, info} = await sharp(png, {limitInputPixels: MAX_MASK_PIXELS}).raw().toBuffer({resolveWithObject: true})
  const isInside = (pixel: number) => data[(pixel + 1) * info.channels - 1] > 0
  const spans: Span[] = []
  for (let start = 0; start < info.width * info.height; start++) {
    let end = start
    while (isInside(end)) end++
    if (end > start) spans.push([start, end])
    start = end
  }
  return fromSpans(spans, info.width)
}

/** Moves an entry's masks among its boxes. Faults are added to it. */
export async function traceMasks(entry: Entry): Promise<void> {
  for (const {png, place, box} of entry.masks.splice(0)) {
    try {
      entry.boxes.push({...box, ...moveBox(await pictureMask(png), place)})
    } catch (error) {
      const message = `the mask cannot be read: ${messageOf(error).split('\n')[0]}`
      entry.faults.push({file: entry.file, at: box.at, message})
    }
  }
}
