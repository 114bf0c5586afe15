// Frames as bare pixels, as a robot's own process has them.
import {InputError} from '../../base/errors.js'
import type {Size} from '../../base/geometry/box.js'
import {depthFromBytes} from '../image/depth.js'
import {pieceReader} from './bytes.js'
import type {Frame} from './frame.js'

/** By ffmpeg's names: the bytes in a pixel, and the places of its red, green and blue. */
export const RAW_LAYOUTS = {
  rgb24: [3, 0, 1, 2],
  bgr24: [3, 2, 1, 0],
  rgba: [4, 0, 1, 2],
  bgra: [4, 2, 1, 0],
} as const

export interface RawFormat extends Size {
  layout: keyof typeof RAW_LAYOUTS
  /** Whether each frame is followed by its depth frame: the same size, 16 bits, little-endian. */
  depth?: boolean
}

function toRgb(bytes: Uint8Array, layout: RawFormat['layout']): Uint8Array {
  if (layout === 'rgb24') return bytes
  const [step, red, green, blue] = RAW_LAYOUTS[layout]
  const rgb = new Uint8Array((bytes.length / step) * 3)
  for (let from = 0, to = 0; from < bytes.length; from += step, to += 3) {
    rgb[to] = bytes[from + red]
    rgb[to + 1] = bytes[from + green]
    rgb[to + 2] = bytes[from + blue]
  }
  return rgb
}

function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const stop = () => resolve(undefined)
    if (signal?.aborted) stop()
    signal?.addEventListener('abort', stop)
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', stop))
  })
}

/** A frame's time is when it was read. The signal ends the frames, also while one is awaited. */
export async function* rawFrames(
  stream: AsyncIterable<Uint8Array>,
  format: RawFormat,
  signal?: AbortSignal,
): AsyncGenerator<Frame> {
  const {layout, depth, ...size} = format
  const colourLength = size.width * size.height * RAW_LAYOUTS[layout][0]
  const length = colourLength + (depth ? 2 * size.width * size.height : 0)
  const read = pieceReader(stream)
  let start: number | undefined
  for (let frame = 0; ; frame++) {
    const bytes = await unlessAborted(read(length), signal)
    if (!bytes) return
    if (bytes.length === 0 && frame === 0) throw new InputError('no input')
    if (bytes.length === 0) return
    if (bytes.length < length) {
      throw new InputError(
        `frame ${frame} ends after ${bytes.length} bytes, but ${layout}:${size.width}x${size.height}${depth ? ' with its depth' : ''} has ${length}\n  Check the size and the layout given to --raw.`,
      )
    }
    start ??= performance.now()
    yield {
      frame,
      time: Math.round(performance.now() - start) / 1000,
      size,
      photo: {...size, data: toRgb(bytes.subarray(0, colourLength), layout)},
      ...(depth && {depth: depthFromBytes(bytes.subarray(colourLength), size)}),
    }
  }
}
