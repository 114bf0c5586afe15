// Turns measured ranges into the 256 levels of each activation.
import type {Calibration} from './calibrate.js'
import type {Plan} from './plan.js'

/** value = (level − zeroPoint) · scale */
export interface Levels {
  scale: number
  zeroPoint: number
}

/** Below this a sigmoid rounds to level 0, so clipping a SiLU's input here changes nothing. */
const SILU_FLOOR = -7

/** Zero is always one of the levels, as padding needs it. */
function levelsBetween(low: number, high: number): Levels {
  const [bottom, top] = [Math.min(low, 0), Math.max(high, 0)]
  const scale = Math.fround(Math.max(top - bottom, 1e-6) / 255)
  return {scale, zeroPoint: Math.round(Math.abs(bottom) / scale)}
}

/** The tensors that `chooseLevels` needs statistics of. */
export function tensorsToMeasure({groups, layers}: Plan): string[] {
  const beforeActivations = layers.filter(({activation}) => activation !== 'relu').map(({conv}) => conv.output[0])
  return [...new Set([...groups.flat(), ...beforeActivations])]
}

/** A ReLU's input gets no levels: the rounding of its output does the ReLU's work. */
export function chooseLevels({groups, layers}: Plan, calibration: Calibration): Map<string, Levels> {
  const covering = (tensors: string[], floor = Number.NEGATIVE_INFINITY) => {
    const ranges = tensors.flatMap((name) => calibration.get(name) ?? [])
    const low = Math.min(...ranges.map(({low}) => low))
    return levelsBetween(Math.max(low, floor), Math.max(...ranges.map(({high}) => high)))
  }
  const levels = new Map<string, Levels>()
  for (const group of groups) for (const name of group) levels.set(name, covering(group))
  for (const {activation, conv, nodes, input, isStem} of layers) {
    // These are the photo's own bytes, however dark the photos of the calibration are.
    if (isStem) levels.set(input, levelsBetween(0, 1))
    if (activation === 'leakyRelu') levels.set(conv.output[0], covering(conv.output))
    if (activation !== 'silu') continue
    levels.set(conv.output[0], covering(conv.output, SILU_FLOOR))
    levels.set(nodes[1].output[0], levelsBetween(0, 1))
  }
  return levels
}
