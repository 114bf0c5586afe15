// Writing frames as an MP4 file, whole or not at all.
import {rmSync} from 'node:fs'
import {rm} from 'node:fs/promises'
import {basename, dirname, join, resolve} from 'node:path'
import {text} from 'node:stream/consumers'
import {onExit} from 'signal-exit'
import {InputError} from '../../base/errors.js'
import {makeFolder, moveFile} from '../../base/files/write.js'
import type {Size} from '../../base/geometry/box.js'
import {ffmpegBuild, reasonIn, start} from './ffmpeg.js'

export interface Encoding extends Size {
  framesPerSecond: number
  comment?: string
}

export interface Encoder {
  /** Takes RGB pixels, and waits until ffmpeg has room for them. */
  write(frame: Uint8Array): Promise<void>
  /** The file appears only now. */
  finish(): Promise<void>
}

export async function startEncoder(
  path: string,
  {width, height, framesPerSecond, comment}: Encoding,
): Promise<Encoder> {
  const {hasX264} = await ffmpegBuild()
  await makeFolder(dirname(path))
  const partial = join(dirname(path), `.${basename(path)}.${process.pid}`)
  const codec = hasX264 ? ['libx264', '-preset', 'veryfast', '-crf', '21'] : ['mpeg4', '-q:v', '3']
  const {child, succeeded, stop} = start('ffmpeg', [
    ...['-loglevel', 'error', '-f', 'rawvideo', '-pixel_format', 'rgb24', '-video_size', `${width}x${height}`],
    ...['-framerate', String(framesPerSecond), '-i', 'pipe:0'],
    // Players need even sides and 4:2:0.
    ...['-vf', 'pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p', '-colorspace', 'bt709'],
    ...['-c:v', ...codec, ...(comment ? ['-metadata', `comment=${comment}`] : [])],
    ...['-f', 'mp4', '-y', `file:${resolve(partial)}`],
  ])
  // Ctrl-C ends the process without `finish`.
  const forget = onExit(() => {
    stop()
    rmSync(partial, {force: true, maxRetries: 3})
  })
  const log = text(child.stderr)
  return {
    write: (frame) => new Promise((resolve) => child.stdin.write(frame, () => resolve())),
    async finish() {
      child.stdin.end()
      try {
        if (!(await succeeded)) throw new InputError(`ffmpeg failed: ${reasonIn((await log).split('\n')[0])}`)
        await moveFile(partial, path)
      } finally {
        await rm(partial, {force: true})
        forget()
      }
    },
  }
}
