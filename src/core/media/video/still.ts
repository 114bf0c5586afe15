import type {Pixels} from '../image/photo.js'
import {decodeFrames} from './decode.js'
import {fileInput} from './ffmpeg.js'
import {probeVideo} from './probe.js'

/** Times are rounded to milliseconds, and a seek that lands just after a frame gives the next. */
const MARGIN = 0.002

/** The frame of a video file at `time` seconds, at most `longSide` long. */
export async function frameAt(path: string, time: number, longSide: number): Promise<Pixels | undefined> {
  const input = ['-ss', Math.max(0, time - MARGIN).toFixed(3), ...fileInput(path)]
  for await (const {photo} of decodeFrames({...(await probeVideo(path)), name: path, input, longSide, threads: 1})) {
    return photo
  }
  return undefined
}
