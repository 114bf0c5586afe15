// Rounds a layer's weights to 7 bits, with one scale for each output channel.
import {groupsOf, type Layer} from './layers.js'

/** On x86 without VNNI, two products of a byte and a weight are summed in 16 bits, which ±127 would overflow. */
const LARGEST_WEIGHT = 63
/** Leaves half of the 32-bit accumulator for the products. */
const LARGEST_BIAS = 2 ** 30

export interface IntegerWeights {
  shape: number[]
  weights: Int8Array
  scales: Float32Array
  bias: Int32Array
  biasScales: Float32Array
}

/**
 * Rounds a kernel so that its sum is kept too, by turning the taps that were nearest to a tie. Neighbouring pixels are
 * alike, so the taps' errors then cancel (SQuant, Guo et al., 2022).
 */
function roundKernel(exact: number[]): number[] {
  const rounded = exact.map(Math.round)
  const errors = rounded.map((value, tap) => value - exact[tap])
  const excess = Math.round(errors.reduce((sum, error) => sum + error))
  if (excess === 0) return rounded
  const sign = Math.sign(excess)
  const taps = [...errors.keys()].sort((a, b) => sign * (errors[b] - errors[a]))
  for (const tap of taps.slice(0, Math.abs(excess)))
    rounded[tap] = Math.max(-LARGEST_WEIGHT, Math.min(LARGEST_WEIGHT, rounded[tap] - sign))
  return rounded
}

/** The bias takes up the shift that rounding causes on an average input, whose channels have `inputMeans`. */
export function quantizeWeights(layer: Layer, inputScale: number, inputMeans: ArrayLike<number>): IntegerWeights {
  const {shape, data} = layer.weights
  const [outputs, inputs, taps] = [shape[0], shape[1], shape[2] * shape[3]]
  const outputsInGroup = outputs / groupsOf(layer.conv)
  const result = {weights: new Int8Array(data.length), scales: new Float32Array(outputs), bias: new Int32Array(outputs)}
  for (let output = 0; output < outputs; output++) {
    const start = output * inputs * taps
    const largest = data
      .subarray(start, start + inputs * taps)
      .reduce((most, value) => Math.max(most, Math.abs(value)), 0)
    let bias = layer.bias[output]
    const scale = Math.fround(Math.max(largest / LARGEST_WEIGHT, Math.abs(bias) / inputScale / LARGEST_BIAS, 1e-12))
    for (let input = 0; input < inputs; input++) {
      const offset = start + input * taps
      const exact = Array.from(data.subarray(offset, offset + taps), (value) => value / scale)
      const rounded = roundKernel(exact)
      result.weights.set(rounded, offset)
      const error = rounded.reduce((sum, value, tap) => sum + value - exact[tap], 0) * scale
      bias -= error * inputMeans[Math.floor(output / outputsInGroup) * inputs + input]
    }
    result.scales[output] = scale
    result.bias[output] = Math.round(bias / (inputScale * scale))
  }
  return {...result, shape, biasScales: result.scales.map((scale) => scale * inputScale)}
}
