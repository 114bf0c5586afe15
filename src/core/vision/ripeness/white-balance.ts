// The colour of the light, judged from the whole photo.
import {clamp, type Xyxy} from '../../base/geometry/box.js'
import type {Pixels} from '../../media/image/photo.js'

const SAMPLES_ACROSS = 32
/** Ten white samples, which outweigh the photo when the fruit fills it or the rest is dark. */
const PRIOR = 10 * 255

function sumOfBrightest(values: number[]): number {
  return Uint8Array.from(values)
    .sort()
    .subarray(Math.floor(0.85 * values.length))
    .reduce((sum, value) => sum + value, PRIOR)
}

/**
 * What to multiply the red channel by, so that the brightest things that are neither fruit nor red have as much red as
 * green. Those may be leaves or straw and not white, so only half of the cast is taken out, within limits.
 */
export function redGain({data, width, height}: Pixels, fruit: readonly Xyxy[]): number {
  const reds: number[] = []
  const greens: number[] = []
  for (let row = 0.5; row < SAMPLES_ACROSS; row++) {
    for (let column = 0.5; column < SAMPLES_ACROSS; column++) {
      const x = Math.floor((column * width) / SAMPLES_ACROSS)
      const y = Math.floor((row * height) / SAMPLES_ACROSS)
      if (fruit.some((box) => x >= box[0] && y >= box[1] && x < box[2] && y < box[3])) continue
      const at = 3 * (y * width + x)
      if (data[at] >= 1.4 * data[at + 1]) continue
      reds.push(data[at])
      greens.push(data[at + 1])
    }
  }
  return Math.sqrt(clamp(sumOfBrightest(greens) / sumOfBrightest(reds), 0.8, 1.18))
}
