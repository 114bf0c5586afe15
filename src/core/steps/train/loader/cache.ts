// Decoded photos, in memory that all loaders share. Each is decoded when it is first needed, so training starts at once.
import type {Size} from '../../../base/geometry/box.js'
import {type Pixels, readPixels, scaledToLongSide} from '../../../media/image/photo.js'
import type {TrainingPhoto} from './photos.js'

/** Photos past this are decoded each time. */
const MAX_BYTES = 2 ** 31 - 1

interface Copy extends Size {
  /** Where it lies in `bytes`, if there was room. After its pixels comes one byte that says whether they are there yet. */
  start?: number
}

export interface PhotoCache {
  bytes: Uint8Array
  /** For each photo, its copies from the smallest up. */
  copies: Copy[][]
}

const byteLength = ({width, height}: Size) => 3 * width * height

/** Several sizes of each photo keep sampling from either blurring or aliasing. None is larger than the photo. */
export function createCache(photos: TrainingPhoto[], longSides: number[]): PhotoCache {
  let used = 0
  const copies = photos.map((photo) => {
    const sides = new Set(longSides.map((side) => Math.min(side, Math.max(photo.width, photo.height))))
    return [...sides].map((side): Copy => {
      const size = scaledToLongSide(photo, side)
      if (used + byteLength(size) + 1 > MAX_BYTES) return size
      const start = used
      used += byteLength(size) + 1
      return {...size, start}
    })
  })
  return {bytes: new Uint8Array(new SharedArrayBuffer(used)), copies}
}

/** The smallest copy that is about `wantedWidth` wide or wider, or else the largest. */
export async function cachedPixels(
  {bytes, copies}: PhotoCache,
  index: number,
  path: string,
  wantedWidth: number,
): Promise<Pixels> {
  const {start, ...size} =
    copies[index].find(({width}) => width >= 0.9 * wantedWidth) ?? copies[index][copies[index].length - 1]
  if (start === undefined) return readPixels(path, size)
  const end = start + byteLength(size)
  if (Atomics.load(bytes, end) === 0) {
    // Two loaders may both get here, and then write the same bytes.
    bytes.set((await readPixels(path, size)).data, start)
    Atomics.store(bytes, end, 1)
  }
  return {...size, data: bytes.subarray(start, end)}
}
