// Draws a placed photo on the canvas: resampling and colouring in one pass, as this loop is most of the loader's time.
import {clamp} from '../../../base/geometry/box.js'
import type {Pixels} from '../../../media/image/photo.js'
import {coveredBy, type Placement} from './placement.js'

/** For each pixel from `start` to `end`, the two source pixels around it and the second one's weight. */
function taps(start: number, end: number, frameStart: number, frameEnd: number, length: number, step: number) {
  const count = Math.max(0, end - start)
  const [first, second, weight] = [new Int32Array(count), new Int32Array(count), new Float32Array(count)]
  for (let index = 0; index < count; index++) {
    const position = clamp(((start + index + 0.5 - frameStart) / (frameEnd - frameStart)) * length - 0.5, 0, length - 1)
    first[index] = Math.floor(position) * step
    second[index] = Math.ceil(position) * step
    weight[index] = position % 1
  }
  return {first, second, weight}
}

export function paint(
  target: Uint8ClampedArray,
  canvas: number,
  placement: Placement,
  {data, width, height}: Pixels,
): void {
  const {frame, colouring} = placement
  const [left, top, right, bottom] = coveredBy(placement)
  const {first: lefts, second: rights, weight: rightWeights} = taps(left, right, frame[0], frame[2], width, 3)
  const rows = taps(top, bottom, frame[1], frame[3], height, 3 * width)
  const [rr, rg, rb, gr, gg, gb, br, bg, bb] = colouring.matrix
  const {saturation} = colouring

  for (let y = 0; y < rows.weight.length; y++) {
    const upper = rows.first[y]
    const lower = rows.second[y]
    const lowerWeight = rows.weight[y]
    let at = 3 * ((top + y) * canvas + left)
    for (let x = 0; x < lefts.length; x++) {
      const a = upper + lefts[x]
      const b = upper + rights[x]
      const c = lower + lefts[x]
      const d = lower + rights[x]
      const wd = rightWeights[x] * lowerWeight
      const wc = lowerWeight - wd
      const wb = rightWeights[x] - wd
      const wa = 1 - wb - lowerWeight
      const r = data[a] * wa + data[b] * wb + data[c] * wc + data[d] * wd
      const g = data[a + 1] * wa + data[b + 1] * wb + data[c + 1] * wc + data[d + 1] * wd
      const bl = data[a + 2] * wa + data[b + 2] * wb + data[c + 2] * wc + data[d + 2] * wd

      const red = rr * r + rg * g + rb * bl
      const green = gr * r + gg * g + gb * bl
      const blue = br * r + bg * g + bb * bl
      // Saturation moves each channel away from the brightest. These are maxima without a branch to mispredict.
      const redOrGreen = 0.5 * (red + green + Math.abs(red - green))
      const grey = 0.5 * (redOrGreen + blue + Math.abs(redOrGreen - blue)) * (1 - saturation)
      target[at++] = red * saturation + grey
      target[at++] = green * saturation + grey
      target[at++] = blue * saturation + grey
    }
  }
}
