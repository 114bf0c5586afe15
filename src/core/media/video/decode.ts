// Frames from ffmpeg: upright, in sRGB, and no larger than they are needed.
import {InputError} from '../../base/errors.js'
import type {Size} from '../../base/geometry/box.js'
import type {Pixels} from '../image/photo.js'
import {pieceReader} from './bytes.js'
import {ffmpegBuild, start} from './ffmpeg.js'
import type {Frame} from './frame.js'
import {LOG_OPTIONS, readLog, STAMP_FILTERS} from './log.js'
import type {VideoFacts} from './probe.js'

export interface Decoding extends VideoFacts {
  /** What messages call the source. */
  name: string
  /** ffmpeg's options up to and including `-i`'s. */
  input: string[]
  /** Larger frames are scaled down to this. */
  longSide: number
  /** A camera, which ends only if something is wrong. */
  isEndless?: boolean
  threads?: number
}

/** From PQ or HLG. Paper is white at 203 cd/m² (ITU-R BT.2408), and only the highlights are compressed. */
const TONE_MAPPING = [
  'zscale=t=linear:npl=203',
  'format=gbrpf32le',
  'zscale=p=bt709',
  'tonemap=mobius:param=0.7:desat=0',
  'zscale=t=bt709',
  'format=gbrp',
]
/** By default ffmpeg gives two neighbouring pixels one colour, and the network then misses about one fruit in 25. */
const SCALING = 'bilinear+full_chroma_int+accurate_rnd'
/** A file with faults that ends this many seconds before its stated end was cut short. */
const SHORTFALL = 0.5

function toSrgb({isHdr, wideGamut}: Decoding, hasZimg: boolean): string[] {
  if (isHdr) return ['format=yuv444p10le', ...TONE_MAPPING]
  return wideGamut && hasZimg ? ['format=gbrp', `zscale=tin=bt709:t=bt709:pin=${wideGamut}:p=bt709`, 'format=gbrp'] : []
}

function filtersFor(decoding: Decoding, hasZimg: boolean): string {
  const {longSide, isInterlaced} = decoding
  const long = `min(${longSide},max(iw,ih))`
  const scale = `scale=w='max(1,round(${long}*min(1,dar)))':h='max(1,round(${long}/max(1,dar)))':flags=${SCALING}`
  return [...STAMP_FILTERS, ...(isInterlaced ? ['yadif'] : []), scale, ...toSrgb(decoding, hasZimg)].join(',')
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
  const {name, input, isHdr, isEndless, threads} = decoding
  const {everyFrame, hasZimg} = await ffmpegBuild()
  if (isHdr && !hasZimg) {
    throw new InputError(`${name} is HDR, whose colours this ffmpeg cannot convert\n  Install one built with libzimg.`)
  }
  if (signal?.aborted) return
  const {child, succeeded, stop} = start('ffmpeg', [
    ...['-nostdin', ...LOG_OPTIONS, '-filter_threads', '1', '-threads', String(threads ?? 0), ...input],
    ...['-map', '0:V:0', '-map_metadata', '-1', '-vf', filtersFor(decoding, hasZimg), ...everyFrame],
    ...['-c:v', 'ppm', '-pix_fmt', 'rgb24', '-threads', '1', '-f', 'image2pipe', '-flush_packets', '1', 'pipe:1'],
  ])
  signal?.addEventListener('abort', stop)
  try {
    const log = readLog(child.stderr)
    let [frame, time] = [0, 0]
    let first: {microseconds: number; size: Size} | undefined
    for await (const photo of picturesIn(child.stdout)) {
      const {value: stamp} = await log.stamps.next()
      if (!stamp || signal?.aborted) break
      // ffmpeg scales any later frames of another size to fit the first.
      first ??= stamp
      time = Math.round((stamp.microseconds - first.microseconds) / 1000) / 1000 || time
      yield {frame: frame++, time, size: first.size, photo, isLive: log.seconds === undefined}
    }
    const ok = await succeeded
    if (signal?.aborted) return
    const reason = log.firstError ?? (ok ? 'it holds no frames' : 'ffmpeg was stopped')
    if (frame === 0) throw new InputError(`${name} cannot be read as a video: ${reason}`)
    const seconds = decoding.seconds ?? log.seconds ?? (isEndless ? Infinity : 0)
    if (!ok || ((log.firstError || isEndless) && time + time / frame < seconds - SHORTFALL)) {
      throw new InputError(`${name} breaks off after ${time} s: ${log.firstError ?? (ok ? 'it sent no more' : reason)}`)
    }
  } finally {
    signal?.removeEventListener('abort', stop)
    stop()
  }
}
