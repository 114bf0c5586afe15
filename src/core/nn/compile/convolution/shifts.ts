// Which pixels a window gathers as it moves over NHWC images.
import type {Shape} from '../graph.js'
import type {Axis} from './geometry.js'

/** Position `p` of `count` gathers the `taps` pixels `p·stride + first + tap·step`. */
export interface Shifts {
  count: number
  taps: number
  stride: number
  first: number
  step: 1 | -1
}

export const readBy = ({output, taps, stride, before}: Axis): Shifts => ({
  count: output,
  taps,
  stride,
  first: -before,
  step: 1,
})

/** The pixel that each position gathers at each tap. The one after the last stands for all outside the image. */
export function shiftedSources([batch, height, width]: Shape, down: Shifts, across: Shifts): Int32Array {
  const positions = batch * down.count * across.count
  const zeroRow = batch * height * width
  const sources = new Int32Array(positions * down.taps * across.taps)
  let next = 0
  for (let position = 0; position < positions; position++) {
    const image = Math.floor(position / (down.count * across.count))
    const top = (Math.floor(position / across.count) % down.count) * down.stride + down.first
    const left = (position % across.count) * across.stride + across.first
    for (let i = 0; i < down.taps; i++) {
      for (let j = 0; j < across.taps; j++) {
        const [row, column] = [top + i * down.step, left + j * across.step]
        const isInside = row >= 0 && row < height && column >= 0 && column < width
        sources[next++] = isInside ? (image * height + row) * width + column : zeroRow
      }
    }
  }
  return sources
}
