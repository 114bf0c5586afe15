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

const MAX_BLUR = 12
const TONES = 4096
/** The brightest light that the tone curve tells apart. */
const WHITE = 2
const grainRandom = seededRandom('grain')
const GRAIN = Float32Array.from({length: 2 ** 14}, () => grainRandom.normal())

/** The radius of the circle of confusion, in pixels. */
export function blurAt({focus, defocus, softness}: Lens, nearness: number): number {
  return least(MAX_BLUR, softness + defocus * Math.abs(1 - focus * nearness))
}

/** Holds the buffers for pictures of one size. */
export class Sensor {
  /** A summed-area table of weighted red, green and blue, and of the weights. */
  private readonly sums: Float64Array
  private readonly blurred: Float32Array
  private readonly size: Size

  constructor(size: Size) {
    this.size = size
    this.sums = new Float64Array(4 * (size.width + 1) * (size.height + 1))
    this.blurred = new Float32Array(3 * size.width * size.height)
  }

  /** `light` is overwritten. `seed` chooses the noise. */
  expose(light: Float32Array, nearness: Float32Array, lens: Lens, seed: number): Uint8Array {
    this.sum(light, nearness, lens)
    this.defocus(light, nearness, lens)
    const isMoving = Math.hypot(...lens.motion) >= 1
    if (isMoving) smear(this.blurred, light, this.size, lens.motion)
    return develop(isMoving ? light : this.blurred, lens, seed)
  }

  private sum(light: Float32Array, nearness: Float32Array, lens: Lens): void {
    const {sums} = this
    const {width, height} = this.size
    const row = 4 * (width + 1)
    for (let y = 0, at = 0; y < height; y++) {
      let red = 0
      let green = 0
      let blue = 0
      let total = 0
      for (let x = 0, cell = (y + 1) * row + 4; x < width; x++, at++, cell += 4) {
        // Sharp things weigh little, or they would bleed into a blurred background.
        const weight = 0.3 + blurAt(lens, nearness[at])
        red += weight * light[3 * at]
        green += weight * light[3 * at + 1]
        blue += weight * light[3 * at + 2]
        total += weight
        sums[cell] = sums[cell - row] + red
        sums[cell + 1] = sums[cell + 1 - row] + green
        sums[cell + 2] = sums[cell + 2 - row] + blue
        sums[cell + 3] = sums[cell + 3 - row] + total
      }
    }
  }

  /** The mean of a square around each pixel. Under a radius of 1 it is mixed with the pixel itself. */
  private defocus(light: Float32Array, nearness: Float32Array, lens: Lens): void {
    const {sums, blurred} = this
    const {width, height} = this.size
    const row = 4 * (width + 1)
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0; x < width; x++, at++) {
        const blur = blurAt(lens, nearness[at])
        const radius = blur < 1 ? 1 : (blur + 0.5) | 0
        const left = x > radius ? 4 * (x - radius) : 0
        const right = x + radius < width ? 4 * (x + radius + 1) : 4 * width
        const top = y > radius ? row * (y - radius) : 0
        const bottom = y + radius < height ? row * (y + radius + 1) : row * height
        const a = top + left
        const b = top + right
        const c = bottom + left
        const d = bottom + right
        const own = blur < 1 ? 1 - blur : 0
        const scale = (1 - own) / (sums[a + 3] - sums[b + 3] - sums[c + 3] + sums[d + 3])
        blurred[3 * at] = own * light[3 * at] + scale * (sums[a] - sums[b] - sums[c] + sums[d])
        blurred[3 * at + 1] = own * light[3 * at + 1] + scale * (sums[a + 1] - sums[b + 1] - sums[c + 1] + sums[d + 1])
        blurred[3 * at + 2] = own * light[3 * at + 2] + scale * (sums[a + 2] - sums[b + 2] - sums[c + 2] + sums[d + 2])
      }
    }
  }
}

/** The mean of a few copies along the motion, centred on the picture so that the labels stay true. */
function smear(source: Float32Array, target: Float32Array, {width, height}: Size, motion: Point): void {
  const copies = Math.min(7, Math.ceil(Math.hypot(...motion) / 1.5) + 1)
  target.fill(0)
  for (let copy = 0; copy < copies; copy++) {
    const [across, down] = motion.map((way) => Math.round(way * (copy / (copies - 1) - 0.5)))
    for (let y = 0, at = 0; y < height; y++) {
      const row = width * Math.min(height - 1, Math.max(0, y + down))
      for (let x = across; x < width + across; x++) {
        const from = 3 * (row + (x < 0 ? 0 : x < width ? x : width - 1))
        target[at++] += source[from] / copies
        target[at++] += source[from + 1] / copies
        target[at++] += source[from + 2] / copies
      }
    }
  }
}

function develop(light: Float32Array, {gain, veil, contrast, noise}: Lens, seed: number): Uint8Array {
  const tones = new Float32Array(TONES).map((_, index) => {
    const level = 0.5 * (2 * Math.sqrt(veil + (WHITE * index) / TONES)) ** contrast
    // Highlights roll off, as a phone's do.
    return 255 * (level < 0.8 ? level : 0.8 + 0.22 * Math.tanh((level - 0.8) / 0.22))
  })
  const bytes = new Uint8ClampedArray(light.length)
  for (const channel of [0, 1, 2]) {
    developChannel(bytes, light, channel, tones, (gain[channel] * TONES) / WHITE, noise, seed)
  }
  return new Uint8Array(bytes.buffer)
}

function developChannel(
  bytes: Uint8ClampedArray,
  light: Float32Array,
  channel: number,
  tones: Float32Array,
  gain: number,
  noise: number,
  seed: number,
): void {
  for (let at = channel, state = seed | 0; at < light.length; at += 3) {
    state = (Math.imul(state, 1664525) + 1013904223) | 0
    const tone = tones[Math.max(0, Math.min(TONES - 1, (gain * light[at]) | 0))]
    bytes[at] = (tone + noise * GRAIN[state >>> 18] + 0.5) | 0
  }
}
