// Writing a video with its boxes drawn in.
import {rmSync} from 'node:fs'
import {rm} from 'node:fs/promises'
import {basename, dirname, join, resolve} from 'node:path'
import {text} from 'node:stream/consumers'
import {onExit} from 'signal-exit'
import type {Box} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {SIGNATURE} from '../../base/files/derived.js'
import {makeFolder, moveFile} from '../../base/files/write.js'
import type {Size} from '../../base/geometry/box.js'
import {withBoxes} from '../image/draw.js'
import {ffmpegBuild, reasonIn, start} from './ffmpeg.js'
import type {Frame} from './frame.js'

/** A longer gap between frames is a jump of the source's clock, or a pause that nobody wants to watch. */
const LONGEST_STILL = 2

export interface Recorder {
  add(frame: Omit<Frame, 'frame'>, boxes: Box[]): Promise<void>
  /** The file appears only now, and only if it has a frame. */
  finish(): Promise<void>
}

async function startEncoder(path: string, {width, height}: Size, rate: number) {
  await makeFolder(dirname(path))
  const {hasX264} = await ffmpegBuild()
  const codec = hasX264 ? ['libx264', '-preset', 'veryfast', '-crf', '21'] : ['mpeg4', '-q:v', '3']
  const {child, succeeded, stop} = start('ffmpeg', [
    ...['-loglevel', 'error', '-f', 'rawvideo', '-pixel_format', 'rgb24', '-video_size', `${width}x${height}`],
    ...['-framerate', String(rate), '-i', 'pipe:0'],
    // Players need even sides and 4:2:0.
    ...['-vf', 'pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p', '-colorspace', 'bt709'],
    ...['-c:v', ...codec, '-metadata', `comment=${SIGNATURE}`, '-f', 'mp4', '-y', `file:${resolve(path)}`],
  ])
  // Ctrl-C ends the process without `finish`.
  const forget = onExit(() => {
    stop()
    rmSync(path, {force: true, maxRetries: 3})
  })
  succeeded.then(forget, forget)
  return {input: child.stdin, succeeded, log: text(child.stderr)}
}

/** Frames are repeated or left out to keep their times at the file's steady rate. */
export function createRecorder(path: string, classes: string[], framesPerSecond = 30): Recorder {
  const rate = Math.min(framesPerSecond, 120)
  const partial = join(dirname(path), `.${basename(path)}.${process.pid}`)
  let encoder: Awaited<ReturnType<typeof startEncoder>> | undefined
  let written = 0
  return {
    async add({photo, size, time}, boxes) {
      encoder ??= await startEncoder(partial, photo, rate)
      const {input} = encoder
      const due = Math.round(time * rate) + 1
      const copies = Math.min(due - written, Math.ceil(LONGEST_STILL * rate))
      if (copies <= 0 || input.destroyed) return
      written = due
      const picture = await withBoxes(photo, boxes, size, classes).removeAlpha().raw().toBuffer()
      for (let copy = 0; copy < copies; copy++) {
        await new Promise((resolve) => input.write(picture, resolve))
      }
    },
    async finish() {
      if (!encoder) return
      encoder.input.end()
      if (await encoder.succeeded) return moveFile(partial, path)
      await rm(partial, {force: true})
      throw new InputError(reasonIn((await encoder.log).split('\n')[0]))
    },
  }
}
