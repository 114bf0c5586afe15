// Random changes of colour.
import type {Random} from '../../../base/random.js'

export interface Colouring {
  /** A 3×3 matrix on red, green and blue, by rows: hue, white balance and brightness. */
  matrix: number[]
  /** Multiplies HSV's saturation. */
  saturation: number
}

/** The most that each may change: hue as a share of the circle, and the others as a share of themselves. */
export interface ColourRanges {
  hue: number
  saturation: number
  value: number
  whiteBalance: number
}

export function randomColouring(random: Random, ranges: ColourRanges): Colouring {
  const gain = (range: number) => random.uniform(1 - range, 1 + range)
  // A turn of hue is a rotation about the grey axis.
  const angle = 2 * Math.PI * random.uniform(-ranges.hue, ranges.hue)
  const [shared, turned] = [(1 - Math.cos(angle)) / 3, Math.sin(angle) / Math.sqrt(3)]
  const row = [shared + Math.cos(angle), shared - turned, shared + turned]
  const value = gain(ranges.value)
  const matrix = [0, 1, 2].flatMap((channel) => {
    const strength = value * gain(ranges.whiteBalance)
    return [0, 1, 2].map((source) => strength * row[(source - channel + 3) % 3])
  })
  return {matrix, saturation: gain(ranges.saturation)}
}
