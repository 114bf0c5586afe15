// From light to bytes, as a camera does it: defocus, motion blur, exposure, a tone curve and noise.
import type {Point, Size} from '../../../base/geometry/box.js'
import {seededRandom} from '../../../base/random.js'
import type {Colour} from './mesh.js'
import {least} from './noise.js'

export interface Lens {
  /** The distance that is sharp, in metres. */
  focus: number
  /** The radius of the blur at infinity, in pixels. */
  defocus: number
  /** That of the blur everywhere, which also smooths the triangles' edges. */
  softness: number
  /** How far the picture moves while the shutter is open, in pixels. */
  motion: Point
  /** Exposure times white balance. */
  gain: Colour
  /** Light that glare adds everywhere. */
  veil: number
  /** The power of the tone curve: 1 changes nothing. */
  contrast: number
  /** In levels of 255. */
  noise: number
}

/** A square of this radius holds 225 pixels, whose bytes still add up to under 2^16. */
const MAX_BLUR = 7
export const TONES = 4096
/** The brightest light that the tone curve tells apart. */
export const WHITE = 2
/** Red and blue are summed in the two halves of one integer, and green and the count of pixels in another's. */
const LANES = 0xff00ff
const grainRandom = seededRandom('grain')
const GRAIN = Float32Array.from({length: 2 ** 12}, () => grainRandom.normal())

/** The radius of the circle of confusion, in pixels. */
export function blurAt({focus, defocus, softness}: Lens, nearness: number): number {
  return least(MAX_BLUR, softness + defocus * Math.abs(1 - focus * nearness))
}

/** The byte for each of `TONES` levels of light. */
export function toneCurve({veil, contrast}: Lens): Uint8ClampedArray {
  return new Uint8ClampedArray(TONES).map((_, index) => {
    const level = 0.5 * (2 * Math.sqrt(veil + (WHITE * index) / TONES)) ** contrast
    // Highlights roll off, as a phone's do.
    return 255 * (level < 0.8 ? level : 0.8 + 0.22 * Math.tanh((level - 0.8) / 0.22))
  })
}

/** Holds the buffers for pictures of one size. A pixel is one integer, 0xBBGGRR. */
export class Sensor {
  /** A summed-area table of the pixels that are out of focus. Sharp ones would bleed into a blurred background. */
  private readonly sums: Int32Array
  private readonly radii: Uint8Array
  private readonly blurred: Int32Array
  private readonly width: number
  private readonly height: number

  constructor({width, height}: Size) {
    this.width = width
    this.height = height
    this.sums = new Int32Array(2 * (width + 1) * (height + 1))
    this.radii = new Uint8Array(width * height)
    this.blurred = new Int32Array(width * height)
  }

  /** `pixels` are overwritten. `seed` chooses the noise. */
  expose(pixels: Int32Array, nearness: Float32Array, lens: Lens, seed: number): Uint8Array {
    const {blurred, width, height} = this
    soften(pixels, blurred, width, Math.round(40 * Math.min(1, lens.softness)))
    if (lens.defocus > 0 || lens.softness >= 1) {
      this.sum(pixels, nearness, lens)
      this.defocus()
    }
    const isMoving = Math.hypot(...lens.motion) >= 1
    if (isMoving) smear(blurred, pixels, width, height, lens.motion)
    const grain = Int32Array.from(GRAIN, (value) => Math.round(lens.noise * value))
    return toBytes(isMoving ? pixels : blurred, grain, seed | 0)
  }

  private sum(pixels: Int32Array, nearness: Float32Array, lens: Lens): void {
    const {sums, radii, width, height} = this
    const row = 2 * (width + 1)
    for (let y = 0, at = 0; y < height; y++) {
      let redBlue = 0
      let greenCount = 0
      for (let x = 0, cell = (y + 1) * row + 2; x < width; x++, at++, cell += 2) {
        const radius = blurAt(lens, nearness[at]) | 0
        radii[at] = radius
        if (radius > 0) {
          redBlue = (redBlue + (pixels[at] & LANES)) | 0
          greenCount = (greenCount + ((pixels[at] >> 8) & 255) + 0x10000) | 0
        }
        // The sums overflow, but their differences are exact.
        sums[cell] = sums[cell - row] + redBlue
        sums[cell + 1] = sums[cell + 1 - row] + greenCount
      }
    }
  }

  private defocus(): void {
    const {sums, radii, blurred, width, height} = this
    const row = 2 * (width + 1)
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0; x < width; x++, at++) {
        const radius = radii[at]
        if (radius === 0) continue
        const left = 2 * Math.max(0, x - radius)
        const right = 2 * Math.min(width, x + radius + 1)
        const top = row * Math.max(0, y - radius)
        const bottom = row * Math.min(height, y + radius + 1)
        const redBlue = (sums[top + left] - sums[top + right] - sums[bottom + left] + sums[bottom + right]) | 0
        const greenCount =
          (sums[top + left + 1] - sums[top + right + 1] - sums[bottom + left + 1] + sums[bottom + right + 1]) | 0
        blurred[at] = meanOf(redBlue, greenCount & 0xffff, greenCount >> 16)
      }
    }
  }
}

const RECIPROCALS = Int32Array.from({length: 256}, (_, count) => 0x10000 / count)

function meanOf(redBlue: number, green: number, count: number): number {
  const share = RECIPROCALS[count]
  const mean = (sum: number) => (Math.imul(sum, share) + 0x8000) >> 16
  return mean(redBlue & 0xffff) | (mean(green) << 8) | (mean(redBlue >>> 16) << 16)
}

/** Mixes each pixel with its four neighbours, each of which weighs `weight` of 256. It smooths the triangles' edges. */
function soften(source: Int32Array, target: Int32Array, width: number, weight: number): void {
  const own = 256 - 4 * weight
  const last = source.length - 1
  for (let row = 0; row < last; row += width) {
    const up = row > 0 ? width : 0
    const down = row + width < last ? width : 0
    let left = source[row]
    let middle = left
    for (let at = row, end = row + width - 1; at <= end; at++) {
      const right = at < end ? source[at + 1] : middle
      const above = source[at - up]
      const below = source[at + down]
      const redBlue = (left & LANES) + (right & LANES) + (above & LANES) + (below & LANES)
      const green = (left & 0xff00) + (right & 0xff00) + (above & 0xff00) + (below & 0xff00)
      target[at] =
        (((Math.imul(redBlue, weight) + Math.imul(middle & LANES, own)) >>> 8) & LANES) |
        (((Math.imul(green, weight) + Math.imul(middle & 0xff00, own)) >>> 8) & 0xff00)
      left = middle
      middle = right
    }
  }
}

/** The mean of a few copies along the motion, centred on the picture so that the labels stay true. */
function smear(source: Int32Array, target: Int32Array, width: number, height: number, motion: Point): void {
  const copies = Math.min(7, Math.ceil(Math.hypot(...motion) / 1.5) + 1) | 0
  const [acrosses, downs] = motion.map((way) =>
    Int32Array.from({length: copies}, (_, copy) => Math.round(way * (copy / (copies - 1) - 0.5))),
  )
  for (let y = 0, at = 0; y < height; y++) {
    const rows = downs.map((down) => width * Math.min(height - 1, Math.max(0, y + down)))
    for (let x = 0; x < width; x++) {
      let redBlue = 0
      let green = 0
      for (let copy = 0; copy < copies; copy++) {
        const pixel = source[rows[copy] + Math.min(width - 1, Math.max(0, x + acrosses[copy]))]
        redBlue += pixel & LANES
        green += (pixel >> 8) & 255
      }
      target[at++] = meanOf(redBlue, green, copies)
    }
  }
}

function toBytes(pixels: Int32Array, grain: Int32Array, seed: number): Uint8Array {
  const bytes = new Uint8ClampedArray(3 * pixels.length)
  for (let at = 0, state = seed; at < pixels.length; at++) {
    state = (Math.imul(state, 1664525) + 1013904223) | 0
    const noise = grain[state >>> 20]
    const pixel = pixels[at]
    bytes[3 * at] = (pixel & 255) + noise
    bytes[3 * at + 1] = ((pixel >> 8) & 255) + noise
    bytes[3 * at + 2] = (pixel >> 16) + noise
  }
  return new Uint8Array(bytes.buffer)
}
