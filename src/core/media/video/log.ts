// What ffmpeg logs while it decodes. Raw frames carry no time, so that comes from here.
import {createInterface} from 'node:readline'
import {PassThrough, type Readable} from 'node:stream'
import type {Size} from '../../base/geometry/box.js'
import {reasonIn} from './ffmpeg.js'

export interface Stamp {
  /** Not a number if the frame has none. */
  microseconds: number
  size: Size
}

export const LOG_OPTIONS = ['-nostats', '-loglevel', 'level+info']
/** The filters that log a stamp for each frame. */
export const STAMP_FILTERS = ['settb=AVTB', 'showinfo=checksum=0']

const STAMP = /\bn: *\d+ pts: *(\S+) pts_time:.* s:(\d+)x(\d+) /

const DURATION = /^\[info\] {3}Duration: (\d+):(\d+):([\d.]+)/

function secondsIn(line: string): number {
  const [, hours, minutes, seconds] = (DURATION.exec(line) ?? []).map(Number)
  return 3600 * hours + 60 * minutes + seconds
}

export function readLog(stderr: Readable) {
  const stamps = new PassThrough({objectMode: true})
  const log = {
    stamps: stamps[Symbol.asyncIterator]() as AsyncIterator<Stamp, undefined>,
    firstError: undefined as string | undefined,
    /** A file on a web server has a length, and a camera has none. */
    seconds: undefined as number | undefined,
  }
  // Until then the log repeats the file's own tags, which may say anything.
  let hasBegun = false
  createInterface({input: stderr})
    .on('line', (line) => {
      const [, time, width, height] = (hasBegun && STAMP.exec(line)) || []
      if (time) stamps.write({microseconds: Number(time), size: {width: Number(width), height: Number(height)}})
      else if (line.startsWith('[info] Stream mapping:')) hasBegun = true
      else if (DURATION.test(line)) log.seconds = secondsIn(line)
      else if (/^(\[[^\]]*\] )*\[(error|fatal)\] /.test(line)) log.firstError ??= reasonIn(line)
    })
    .on('close', () => stamps.end())
  return log
}
