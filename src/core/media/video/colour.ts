// HDR and wide gamuts as sRGB. Many builds of ffmpeg cannot do this, and none can for a stream that it has not seen yet.
import {Matrix, solve} from 'ml-matrix'
import type {Pixels} from '../image/photo.js'

/** By ffmpeg's names. */
export interface ColourTags {
  primaries?: string
  transfer?: string
}

/** The chromaticities x and y of red, green, blue and white (ITU-T H.273). */
const PRIMARIES: Record<string, number[]> = {
  bt709: [0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329],
  bt2020: [0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329],
  smpte431: [0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.314, 0.351],
  smpte432: [0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329],
}
/** In cd/m²: white paper (ITU-R BT.2408), and the display that HLG is defined for. */
const PAPER = 203
const HLG_PEAK = 1000
/** The gamma of ordinary video (ITU-R BT.1886). */
const GAMMA = 2.4
/** Light above this share of white paper's is compressed into what is left below 1. */
const KNEE = 0.7
/** Entries of the tables that are read by light. Shadows need many, as gamma spreads them. */
const STEPS = 2 ** 14

/** Light from a signal of 0 to 1 (ITU-R BT.2100). HLG gives the scene's, and the others give 1 for white paper. */
const LIGHT: Record<string, (signal: number) => number> = {
  smpte2084(signal) {
    const root = signal ** (1 / 78.84375)
    return (10_000 / PAPER) * (Math.max(0, root - 0.8359375) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
  },
  'arib-std-b67': (signal) =>
    signal <= 0.5 ? signal ** 2 / 3 : (Math.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12,
}

function toXyz(name: string): Matrix {
  const xy = PRIMARIES[name]
  const [red, green, blue, white] = [0, 2, 4, 6].map((at) => [
    xy[at] / xy[at + 1],
    1,
    (1 - xy[at] - xy[at + 1]) / xy[at + 1],
  ])
  const primaries = new Matrix([red, green, blue]).transpose()
  return primaries.mulRowVector(solve(primaries, Matrix.columnVector(white)).to1DArray())
}

/** A function that converts a frame in place, or none if the frames are in ordinary colours already. */
export function srgbConverter({primaries = '', transfer = ''}: ColourTags): ((pixels: Pixels) => void) | undefined {
  const [isHdr, isHlg] = [transfer in LIGHT, transfer === 'arib-std-b67']
  const gamut = primaries in PRIMARIES ? primaries : isHdr ? 'bt2020' : 'bt709'
  if (!isHdr && gamut === 'bt709') return undefined
  const light = Float32Array.from({length: 256}, (_, code) => LIGHT[transfer]?.(code / 255) ?? (code / 255) ** GAMMA)
  const table = (of: (share: number) => number) => Float32Array.from({length: STEPS + 1}, (_, at) => of(at / STEPS))
  // An HLG display raises the scene's luminance to the power of 1.2.
  const hlgGain = table((luminance) => (HLG_PEAK / PAPER) * luminance ** 0.2)
  const code = Uint8Array.from(table((share) => 255 * share ** (1 / GAMMA) + 0.5))
  const m = solve(toXyz('bt709'), toXyz(gamut)).to1DArray()
  const codeOf = (value: number) => code[value <= 0 ? 0 : value >= 1 ? STEPS : (value * STEPS + 0.5) | 0]
  return ({data}) => {
    for (let at = 0; at < data.length; at += 3) {
      const [r, g, b] = [light[data[at]], light[data[at + 1]], light[data[at + 2]]]
      const red = m[0] * r + m[1] * g + m[2] * b
      const green = m[3] * r + m[4] * g + m[5] * b
      const blue = m[6] * r + m[7] * g + m[8] * b
      let gain = isHlg ? hlgGain[((0.2627 * r + 0.678 * g + 0.0593 * b) * STEPS) | 0] : 1
      // All three are scaled alike, so that a highlight keeps its hue.
      const above = gain * Math.max(red, green, blue) - KNEE
      if (isHdr && above > 0) gain *= (KNEE + ((1 - KNEE) * above) / (above + 1 - KNEE)) / (KNEE + above)
      data[at] = codeOf(gain * red)
      data[at + 1] = codeOf(gain * green)
      data[at + 2] = codeOf(gain * blue)
    }
  }
}
