// Frames from ffmpeg: upright, in sRGB, and no larger than they are needed.
import {InputError} from '../../base/errors.js'
import type {Pixels} from '../image/photo.js'
import {pieceReader} from './bytes.js'
import {srgbConverter} from './colour.js'
import {damageOf} from './damage.js'
import {ffmpegBuild, start} from './ffmpeg.js'
import type {Frame} from './frame.js'
import {LOG_OPTIONS, readLog, STAMP_FILTERS, type Stamp} from './log.js'
import type {VideoFacts} from './probe.js'

export interface Decoding extends VideoFacts {
  /** What messages call the source. */
  name: string
  /** ffmpeg's options up to and including `-i`'s. */
  input: string[]
  /** Larger frames are scaled down to this. */
  longSide: number
  /** Or to this share of their own size, if that is more. */
  leastShare?: number
  /** The first frame to give. */
  from?: number
  /** A camera, which ends only if something is wrong. */
  isEndless?: boolean
  /** For a stream, the seconds of silence after which `input` makes ffmpeg give up. */
  patience?: number
  threads?: number
}

/** By default ffmpeg gives two neighbouring pixels one colour, and the network then misses about one fruit in 25. */
const SCALING = 'bilinear+full_chroma_int+accurate_rnd'

function filtersFor({longSide, leastShare = 0, from = 0, isInterlaced}: Decoding): string {
  const long = `round(clip(${longSide},${leastShare}*max(iw,ih),max(iw,ih)))`
  const scale = `scale=w='max(1,round(${long}*min(1,dar)))':h='max(1,round(${long}/max(1,dar)))':flags=${SCALING}`
  return [...STAMP_FILTERS, ...(isInterlaced ? ['yadif'] : []), `trim=start_frame=${from}`, scale].join(',')
}

/** Each is a PPM file: "P6\n640 360\n255\n", then the pixels. */
async function* picturesIn(stream: AsyncIterable<Uint8Array>): AsyncGenerator<Pixels> {
  const read = pieceReader(stream)
  for (;;) {
    let header = ''
    while (header.split('\n').length < 4) {
      const letter = await read(1)
      if (letter.length === 0) return
      header += letter
    }
    const [, width, height] = header.split(/\s/).map(Number)
    const data = await read(width * height * 3)
    if (data.length === width * height * 3) yield {data, width, height}
  }
}

/** ffmpeg waits while its frames are not taken, so memory stays flat. A fault is thrown after the frames before it. */
export async function* decodeFrames(
  decoding: Decoding,
  signal?: AbortSignal,
): AsyncGenerator<Frame & {isLive: boolean}> {
  const {name, input, seconds, patience, from = 0, threads} = decoding
  const {everyFrame} = await ffmpegBuild()
  if (signal?.aborted) return
  const {child, succeeded, stop} = start('ffmpeg', [
    ...['-nostdin', ...LOG_OPTIONS, '-filter_threads', '1', '-threads', String(threads ?? 0), ...input],
    ...['-map', '0:V:0', '-map_metadata', '-1', '-vf', filtersFor(decoding), ...everyFrame],
    ...['-c:v', 'ppm', '-pix_fmt', 'rgb24', '-threads', '1', '-f', 'image2pipe', '-flush_packets', '1', 'pipe:1'],
  ])
  signal?.addEventListener('abort', stop)
  try {
    const log = readLog(child.stderr)
    let [frame, time] = [0, 0]
    let first: Stamp | undefined
    let toSrgb: ReturnType<typeof srgbConverter>
    let [asked, longestWait] = [Infinity, 0]
    const stopWaiting = () => {
      longestWait = Math.max(longestWait, (performance.now() - asked) / 1000)
    }
    for await (const photo of picturesIn(child.stdout)) {
      stopWaiting()
      for (; frame < from; frame++) {
        const {value: skipped} = await log.stamps.next()
        first ??= skipped
      }
      const {value: stamp} = await log.stamps.next()
      if (!stamp || signal?.aborted) break
      // ffmpeg scales any later frames of another size to fit the first.
      first ??= stamp
      if (frame === from) toSrgb = srgbConverter(log)
      toSrgb?.(photo)
      time = Math.round((stamp.microseconds - first.microseconds) / 1000) / 1000 || time
      yield {frame: frame++, time, size: first.size, photo, isLive: log.seconds === undefined}
      asked = performance.now()
    }
    stopWaiting()
    const ok = await succeeded
    if (signal?.aborted) return
    const reason = log.firstFault?.reason ?? (ok ? 'it holds no frames' : 'ffmpeg was stopped')
    if (frame === 0) throw new InputError(`${name} cannot be read as a video: ${reason}`)
    const brokenOff = (why: string) => new InputError(`${name} breaks off after ${time} s: ${why}`)
    // Some formats take a timeout for the end, and say nothing.
    if (patience && longestWait > 0.9 * patience) throw brokenOff(`it sent nothing for ${patience} s`)
    const damage = damageOf({frames: frame, time, seconds, isStream: patience !== undefined}, log)
    if (damage) throw new InputError(`${name} ${damage}`)
    if (!ok) throw brokenOff(log.lastFault?.reason ?? reason)
    if (log.seconds === undefined && (decoding.isEndless || log.format === 'mpjpeg')) throw brokenOff('it sent no more')
  } finally {
    signal?.removeEventListener('abort', stop)
    stop()
  }
}
