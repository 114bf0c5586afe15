// The last step of the pipeline: a picture of each photo, and a video of each video, with the boxes drawn in.
import type {ImageEntry} from '../../base/documents/manifest.js'
import {messageOf} from '../../base/errors.js'
import {defaultThreads} from '../../base/system/threads.js'
import {drawPicture} from '../../media/image/draw.js'
import {isPixels, type Photo} from '../../media/image/letterbox.js'
import {createRecorder, type Recorder} from '../../media/video/record.js'

export interface Drawing {
  add(image: ImageEntry, photo: Photo): Promise<void>
  finish(): Promise<void>
}

export interface DrawingOptions {
  /** Those of the output, which give the boxes their colours. */
  classes: string[]
  /** Told of each picture or video that could not be written. The predictions go on without it. */
  onDrawingFault(message: string): void
}

/** For one source. `pictures` has the file to draw into, by the path of the photo or video. */
export function createDrawing(
  pictures: Map<string, string>,
  {classes, onDrawingFault}: DrawingOptions,
  framesPerSecond?: number,
): Drawing {
  let video: {path: string; recorder: Recorder; hasFailed?: boolean} | undefined
  const underWay: Promise<void>[] = []
  const reporting = (path: string) => (error: unknown) => {
    if (video) video.hasFailed = true
    onDrawingFault(`${path} cannot be drawn: ${messageOf(error)}`)
  }
  return {
    async add(image, photo) {
      const path = pictures.get(image.path)
      if (!path || video?.hasFailed) return
      if (isPixels(photo)) {
        video ??= {path, recorder: createRecorder(path, classes, framesPerSecond)}
        return video.recorder.add({photo, size: image, time: image.time ?? 0}, image.boxes ?? []).catch(reporting(path))
      }
      underWay.push(drawPicture(photo, image, classes, path).catch(reporting(path)))
      if (underWay.length >= defaultThreads()) await underWay.shift()
    },
    async finish() {
      await Promise.all([...underWay, video?.recorder.finish().catch(reporting(video.path))])
    },
  }
}
