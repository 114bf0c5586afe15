// Decoded photos, in memory that all loaders share. Each is decoded when it is first needed, so training starts at once.
import type {Size} from '../../../base/geometry/box.js'
import {memoryLimit} from '../../../base/system/memory.js'
import {type Pixels, readPixels, scaledToLongSide} from '../../../media/image/photo.js'
import type {TrainingPhoto} from './photos.js'

/** The share of the machine's memory that the cache may fill. Photos past it are decoded each time. */
const MEMORY_SHARE = 0.35
/** Node 20 has no buffer over 4 GB, so the cache is made of several. */
const CHUNK_BYTES = 2 ** 30

interface Copy extends Size {
  /** Where it lies, if there was room. After its pixels comes one byte that says whether they are there yet. */
  place?: {chunk: number; start: number}
}

export interface PhotoCache {
  chunks: Uint8Array[]
  /** For each photo, its copies from the smallest up. */
  copies: Copy[][]
}

const byteLength = ({width, height}: Size) => 3 * width * height

/** Several sizes of each photo keep sampling from either blurring or aliasing. None is larger than the photo. */
export function createCache(photos: TrainingPhoto[], longSides: number[]): PhotoCache {
  const lengths = [0]
  let room = MEMORY_SHARE * memoryLimit()
  const copies = photos.map((photo) => {
    const sides = new Set(longSides.map((side) => Math.min(side, Math.max(photo.width, photo.height))))
    return [...sides].map((side): Copy => {
      const size = scaledToLongSide(photo, side)
      const length = byteLength(size) + 1
      if (length > room) return size
      room -= length
      if (lengths[lengths.length - 1] + length > CHUNK_BYTES) lengths.push(0)
      const chunk = lengths.length - 1
      lengths[chunk] += length
      return {...size, place: {chunk, start: lengths[chunk] - length}}
    })
  })
  return {chunks: lengths.map((length) => new Uint8Array(new SharedArrayBuffer(length))), copies}
}

/** The smallest copy that is about `wantedWidth` wide or wider, or else the largest. */
export async function cachedPixels(
  {chunks, copies}: PhotoCache,
  index: number,
  path: string,
  wantedWidth: number,
): Promise<Pixels> {
  const {place, ...size} =
    copies[index].find(({width}) => width >= 0.9 * wantedWidth) ?? copies[index][copies[index].length - 1]
  if (!place) return readPixels(path, size)
  const [bytes, start] = [chunks[place.chunk], place.start]
  const end = start + byteLength(size)
  if (Atomics.load(bytes, end) === 0) {
    // Two loaders may both get here, and then write the same bytes.
    bytes.set((await readPixels(path, size)).data, start)
    Atomics.store(bytes, end, 1)
  }
  return {...size, data: bytes.subarray(start, end)}
}
