// Writing a video with its boxes drawn in.
import type {Box} from '../../base/documents/manifest.js'
import {SIGNATURE} from '../../base/files/derived.js'
import type {Size} from '../../base/geometry/box.js'
import {withBoxes} from '../image/draw.js'
import {resizePixels} from '../image/photo.js'
import {type Encoder, startEncoder} from './encode.js'
import type {Frame} from './frame.js'

/** A longer gap between frames is a jump of the source's clock, or a pause that nobody wants to watch. */
const LONGEST_STILL = 2

export interface Recorder {
  add(frame: Omit<Frame, 'frame'>, boxes: Box[]): Promise<void>
  /** The file appears only now, and only if it has a frame. */
  finish(): Promise<void>
}

/** Frames are repeated or left out to keep their times at the file's steady rate. */
export function createRecorder(path: string, classes: string[], framesPerSecond = 30): Recorder {
  const rate = Math.min(framesPerSecond, 120)
  let encoder: Encoder | undefined
  let written = 0
  let shown: Size | undefined
  return {
    async add({photo, size, time}, boxes) {
      // Frames grow when their fruit needs tiles, and a video has one size.
      shown ??= {width: photo.width, height: photo.height}
      encoder ??= await startEncoder(path, {...shown, framesPerSecond: rate, comment: SIGNATURE})
      const due = Math.round(time * rate) + 1
      const copies = Math.min(due - written, Math.ceil(LONGEST_STILL * rate))
      if (copies <= 0) return
      written = due
      const picture = await withBoxes(await resizePixels(photo, shown), boxes, size, classes)
        .removeAlpha()
        .raw()
        .toBuffer()
      for (let copy = 0; copy < copies; copy++) await encoder.write(picture)
    },
    finish: async () => encoder?.finish(),
  }
}
