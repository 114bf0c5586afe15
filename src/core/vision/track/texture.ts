// A frame boiled down to what shows how the camera moved: its small-scale contrast, at two sizes.
import type {Size} from '../../base/geometry/box.js'
import {type Pixels, scaledToLongSide} from '../../media/image/photo.js'

export interface Plane extends Size {
  data: Float32Array
}

export interface Texture {
  fine: Plane
  coarse: Plane
  /** Whether too little of the frame has contrast to tell one scene from another. */
  isBare: boolean
}

export const FINE_SIDE = 160
/** Fine pixels across a coarse one. */
export const COARSENESS = 4
/** At most this many pixels are read along each side of a fine one. */
const TAPS = 4
/** Of 255. Stronger contrast counts little more, so that one bright edge does not outvote a bed of leaves. */
const SATURATION = 8
/** A frame is bare if under this share of it has this contrast, which is about 3 of 255 and so above a camera's noise. */
const BARE = {share: 0.25, contrast: 0.25}

function brightness({data, width, height}: Pixels): Plane {
  const size = scaledToLongSide({width, height}, FINE_SIDE)
  const tapsAlong = (from: number, to: number, step: number) =>
    Int32Array.from({length: to * TAPS}, (_, tap) => Math.floor(((tap + 0.5) * from) / (to * TAPS)) * step)
  const [columns, rows] = [tapsAlong(width, size.width, 3), tapsAlong(height, size.height, 3 * width)]
  const plane = new Float32Array(size.width * size.height)
  for (let row = 0; row < rows.length; row++) {
    const start = Math.floor(row / TAPS) * size.width
    for (let x = 0; x < size.width; x++) {
      let sum = 0
      for (let tap = x * TAPS; tap < (x + 1) * TAPS; tap++) {
        const at = rows[row] + columns[tap]
        sum += data[at] + data[at + 1]
      }
      plane[start + x] += sum / (2 * TAPS * TAPS)
    }
  }
  return {...size, data: plane}
}

function shrunk({data, width, height}: Plane): Plane {
  const size = {width: Math.floor(width / COARSENESS), height: Math.floor(height / COARSENESS)}
  const plane = new Float32Array(size.width * size.height)
  for (let y = 0; y < size.height * COARSENESS; y++) {
    for (let x = 0; x < size.width * COARSENESS; x++) {
      plane[Math.floor(y / COARSENESS) * size.width + Math.floor(x / COARSENESS)] +=
        data[y * width + x] / COARSENESS ** 2
    }
  }
  return {...size, data: plane}
}

/** Each pixel less the mean around it, from −1 to 1, which a change of exposure leaves much the same. */
function contrast({data, width, height}: Plane, radius: number): Plane {
  const stride = width + 1
  const sums = new Float64Array(stride * (height + 1))
  for (let y = 0; y < height; y++) {
    for (let x = 0, run = 0; x < width; x++) {
      run += data[y * width + x]
      sums[(y + 1) * stride + x + 1] = sums[y * stride + x + 1] + run
    }
  }
  const plane = new Float32Array(data.length)
  for (let y = 0; y < height; y++) {
    const top = Math.max(0, y - radius)
    const bottom = Math.min(height, y + radius + 1)
    for (let x = 0; x < width; x++) {
      const left = Math.max(0, x - radius)
      const right = Math.min(width, x + radius + 1)
      const sum =
        sums[bottom * stride + right] -
        sums[bottom * stride + left] -
        sums[top * stride + right] +
        sums[top * stride + left]
      const difference = data[y * width + x] - sum / ((right - left) * (bottom - top))
      plane[y * width + x] = difference / (Math.abs(difference) + SATURATION)
    }
  }
  return {width, height, data: plane}
}

export function textureOf(pixels: Pixels): Texture {
  const grey = brightness(pixels)
  const fine = contrast(grey, 4)
  const textured = fine.data.reduce((count, value) => count + Number(Math.abs(value) > BARE.contrast), 0)
  return {fine, coarse: contrast(shrunk(grey), 3), isBare: textured < BARE.share * fine.data.length}
}
