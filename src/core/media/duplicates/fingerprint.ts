// What is left of a photo once its size, proportions, colour and exposure are taken away.
import {type PhotoFile, withPhoto} from '../image/photo.js'
import {sampleViews} from './views.js'

export const SIDE = 40
/** The value in `detail` of one local standard deviation. */
export const UNIT = 32
export const FREQUENCIES = 8

export interface Fingerprint {
  /** SIDE × SIDE: each pixel's difference from its surroundings, over the local contrast. */
  detail: Int8Array
  /** FREQUENCIES × FREQUENCIES: the signs of the lowest terms of the cosine transform, 1 if positive (pHash). */
  signs: Uint8Array
  /** Whether plain margins or a plain background surround the picture. */
  hasMargins: boolean
}

/** Contrast below this many grey levels is mostly noise, and is not amplified. */
const NOISE = 2

/** One for the whole photo, and another if it has margins. */
export async function fingerprintPhoto(file: PhotoFile): Promise<Fingerprint[]> {
  const {data, info} = await withPhoto(file, (photo) =>
    photo
      .resize(3 * SIDE, 3 * SIDE, {fit: 'inside'})
      .greyscale()
      .raw()
      .toBuffer({resolveWithObject: true}),
  )
  return sampleViews({...info, data}, SIDE).map(({pixels, hasMargins}) => ({
    detail: detailOf(pixels),
    signs: cosineSigns(pixels),
    hasMargins,
  }))
}

function detailOf(pixels: Float32Array): Int8Array {
  const difference = blurred(pixels, 2)
  const energy = new Float32Array(pixels.length)
  for (let index = 0; index < pixels.length; index++) {
    difference[index] = pixels[index] - difference[index]
    energy[index] = difference[index] ** 2
  }
  const variance = blurred(energy, 2)
  const detail = new Int8Array(pixels.length)
  for (let index = 0; index < pixels.length; index++) {
    const deviations = difference[index] / Math.sqrt(variance[index] + NOISE ** 2)
    detail[index] = Math.max(-127, Math.min(127, Math.round(UNIT * deviations)))
  }
  return detail
}

/** The mean of a square around each pixel. Each pass blurs the rows and transposes. */
function blurred(pixels: Float32Array, radius: number): Float32Array {
  const pass = (input: Float32Array) => {
    const output = new Float32Array(input.length)
    for (let y = 0; y < SIDE; y++) {
      for (let x = 0; x < SIDE; x++) {
        const first = Math.max(0, x - radius)
        const last = Math.min(SIDE - 1, x + radius)
        let sum = 0
        for (let at = first; at <= last; at++) sum += input[y * SIDE + at]
        output[x * SIDE + y] = sum / (last - first + 1)
      }
    }
    return output
  }
  return pass(pass(pixels))
}

/** Whole numbers, so that the sums are exact and their signs the same on every platform. */
const COSINES = Int32Array.from({length: FREQUENCIES * SIDE}, (_, index) =>
  Math.round(1024 * Math.cos((Math.PI * Math.floor(index / SIDE) * ((index % SIDE) + 0.5)) / SIDE)),
)

function cosineSigns(pixels: Float32Array): Uint8Array {
  const pass = (input: Float64Array) => {
    const rows = input.length / SIDE
    const output = new Float64Array(FREQUENCIES * rows)
    for (let frequency = 0; frequency < FREQUENCIES; frequency++) {
      for (let row = 0; row < rows; row++) {
        let sum = 0
        for (let at = 0; at < SIDE; at++) sum += input[row * SIDE + at] * COSINES[frequency * SIDE + at]
        output[frequency * rows + row] = sum
      }
    }
    return output
  }
  return Uint8Array.from(pass(pass(new Float64Array(pixels))), (term) => Number(term > 0))
}

/** The ways to mirror and turn a square. Bit 4 transposes it; then bit 1 mirrors its x, and bit 2 its y. */
export const ORIENTATIONS = 8

export type Detail = Pick<Fingerprint, 'detail' | 'hasMargins'>

export function orientedDetail({detail, hasMargins}: Detail, orientation: number): Detail {
  if (orientation === 0) return {detail, hasMargins}
  const result = new Int8Array(detail.length)
  for (let y = 0; y < SIDE; y++) {
    for (let x = 0; x < SIDE; x++) {
      const column = orientation & 1 ? SIDE - 1 - x : x
      const row = orientation & 2 ? SIDE - 1 - y : y
      result[y * SIDE + x] = orientation & 4 ? detail[column * SIDE + row] : detail[row * SIDE + column]
    }
  }
  return {detail: result, hasMargins}
}

/** The signs as two 32-bit words. A mirror negates the odd frequencies along its axis. */
export function orientedHash({signs}: Fingerprint, orientation: number): [number, number] {
  const words: [number, number] = [0, 0]
  for (let y = 0; y < FREQUENCIES; y++) {
    for (let x = 0; x < FREQUENCIES; x++) {
      const sign = orientation & 4 ? signs[x * FREQUENCIES + y] : signs[y * FREQUENCIES + x]
      const negated = ((orientation & x) ^ ((orientation >> 1) & y)) & 1
      const bit = y * FREQUENCIES + x
      words[bit >> 5] |= (sign ^ negated) << (bit & 31)
    }
  }
  return words
}
