// What ffmpeg logs while it decodes. Raw frames carry no time, so that comes from here, and so do a stream's facts.
import {createInterface} from 'node:readline'
import {PassThrough, type Readable} from 'node:stream'
import type {Size} from '../../base/geometry/box.js'
import type {ColourTags} from './colour.js'
import {reasonIn} from './ffmpeg.js'

export interface Stamp {
  /** Not a number if the frame has none. */
  microseconds: number
  size: Size
}

export interface Fault {
  reason: string
  /** How many frames had been decoded by then. */
  frame: number
}

export interface Log extends ColourTags {
  stamps: AsyncIterator<Stamp, undefined>
  /** ffmpeg's name for the container. */
  format?: string
  /** A file on a web server has a length, and a camera has none. */
  seconds?: number
  framesPerSecond?: number
  firstFault?: Fault
  lastFault?: Fault
}

export const LOG_OPTIONS = ['-nostats', '-loglevel', 'level+info']
/** The filters that log a stamp for each frame. */
export const STAMP_FILTERS = ['settb=AVTB', 'showinfo=checksum=0']

const STAMP = /\bn: *\d+ pts: *(\S+) pts_time:.* s:(\d+)x(\d+) /
const FAULT = /^(\[[^\]]*\] )*(\[(error|fatal)\] |\[warning\] .*corrupt)/
/** ffmpeg writes some lines in pieces. An error from another thread may land among them, and then lacks its level. */
const STRAY_FAULT = /(error|corrupt|invalid|overread|\S+ damaged|File ended|Stream ends|Packet mismatch).*/i
/** Errors about a camera's private data, or about our own output, cost no frame. */
const HARMLESS = /APP fields|\bSEI\b|image2pipe/

/** Takes a line of what ffmpeg says of its input, such as "Stream #0:0: Video: hevc, yuv420p10le(tv, bt2020nc/bt2020/smpte2084), 30 fps". */
function readFacts(line: string, log: Log): void {
  log.format ??= /^\[info\] Input #0, ([^ ]+), from/.exec(line)?.[1]
  const duration = /^\[info\] {3}Duration: (\d+):(\d+):([\d.]+)/.exec(line)?.map(Number)
  if (duration) log.seconds = 3600 * duration[1] + 60 * duration[2] + duration[3]
  if (log.transfer !== undefined || !/^\[info\] +Stream #0:\S+ Video: (?!.*attached pic)/.test(line)) return
  const [, primaries, transfer = ''] = /[( ][\w-]+\/([\w-]+)\/([\w-]+)[,)]/.exec(line) ?? []
  Object.assign(log, {primaries, transfer, framesPerSecond: Number(/, ([\d.]+) fps/.exec(line)?.[1]) || undefined})
}

export function readLog(stderr: Readable): Log {
  const stamps = new PassThrough({objectMode: true})
  const log: Log = {stamps: stamps[Symbol.asyncIterator]()}
  // Until then the log repeats the file's own tags, which may say anything.
  let hasBegun = false
  let frame = 0
  createInterface({input: stderr})
    .on('line', (line) => {
      const [, time, width, height] = (hasBegun && STAMP.exec(line)) || []
      if (time) {
        stamps.write({microseconds: Number(time), size: {width: Number(width), height: Number(height)}})
        frame++
      } else if (line.startsWith('[info] Stream mapping:')) hasBegun = true
      else if (!hasBegun) readFacts(line, log)
      const fault = FAULT.test(line) ? line : hasBegun && STRAY_FAULT.exec(line)?.[0]
      if (!fault || HARMLESS.test(line)) return
      log.lastFault = {reason: reasonIn(fault), frame}
      log.firstFault ??= log.lastFault
    })
    .on('close', () => stamps.end())
  return log
}
