// Operations that change the values of pixels. Each returns new RGB bytes.
import {createCipheriv} from 'node:crypto'
import {type Random, seededRandom} from '../../base/random.js'
import type {Operation} from './operations.js'

type Bytes = Uint8Array | Uint8ClampedArray

export function changeValues(data: Uint8Array, operation: Operation, random: Random): Uint8Array {
  const view = (bytes: Bytes) => new Uint8Array(bytes.buffer)
  switch (operation.kind) {
    case 'colour':
      return view(scaleColour(data, random.uniform(0.6, 1.4), random.uniform(0.6, 1.4)))
    case 'brightness':
      return view(brighten(data, operation.amount))
    case 'salt-pepper':
      return addSaltAndPepper(data, operation.amount, random)
    case 'gaussian':
      return view(addGaussianNoise(data, operation.amount, random))
    default:
      return data
  }
}

/** Multiplies HSV's saturation and value, up to their limits. The hue, which tells ripe from unripe, stays. */
export function scaleColour(data: Uint8Array, saturation: number, brightness: number): Bytes {
  const result = new Uint8ClampedArray(data.length)
  for (let pixel = 0; pixel < data.length; pixel += 3) {
    const most = Math.max(data[pixel], data[pixel + 1], data[pixel + 2])
    const chroma = most - Math.min(data[pixel], data[pixel + 1], data[pixel + 2])
    const value = Math.min(255, most * brightness)
    // Each channel lies below the value by value × saturation × (most − channel) / chroma.
    const slope = chroma === 0 ? 0 : value * Math.min(saturation / most, 1 / chroma)
    for (let at = pixel; at < pixel + 3; at++) result[at] = value - slope * (most - data[at])
  }
  return result
}

function brighten(data: Uint8Array, levels: number): Bytes {
  const result = new Uint8ClampedArray(data.length)
  for (let at = 0; at < data.length; at++) result[at] = data[at] + levels
  return result
}

const DRAWS = 2 ** 16

/** Numbers below DRAWS. A cipher's key stream makes millions of them far faster than `random` does. */
function randomDraws(count: number, random: Random): Uint16Array {
  const key = Uint8Array.from({length: 16}, () => random.index(256))
  const bytes = createCipheriv('aes-128-ctr', key, new Uint8Array(16)).update(new Uint8Array(2 * count))
  return new Uint16Array(bytes.buffer, bytes.byteOffset, count)
}

/** Each channel is hit on its own, as in MATLAB's imnoise. */
function addSaltAndPepper(data: Uint8Array, density: number, random: Random): Uint8Array {
  const draws = randomDraws(data.length, random)
  const result = new Uint8Array(data)
  for (let at = 0; at < data.length; at++) if (draws[at] < density * DRAWS) result[at] = draws[at] & 1 ? 255 : 0
  return result
}

let normals: Float32Array | undefined

/** Samples of the standard normal distribution, each beside its negative so that their mean is 0. */
function normalSamples(): Float32Array {
  const random = seededRandom('normals')
  const half = Array.from({length: DRAWS / 2}, () => random.normal())
  return Float32Array.from(half.flatMap((sample) => [sample, -sample]))
}

function addGaussianNoise(data: Uint8Array, variance: number, random: Random): Bytes {
  normals ??= normalSamples()
  const samples = normals
  const deviation = 255 * Math.sqrt(variance)
  const draws = randomDraws(data.length, random)
  const result = new Uint8ClampedArray(data.length)
  for (let at = 0; at < data.length; at++) result[at] = data[at] + deviation * samples[draws[at]]
  return result
}
