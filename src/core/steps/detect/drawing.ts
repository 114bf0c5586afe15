// The last step of the pipeline: a picture of each photo, and a video of each video, with the boxes drawn in.
import type {ImageEntry} from '../../base/documents/manifest.js'
import {defaultThreads} from '../../base/system/threads.js'
import {drawPicture} from '../../media/image/draw.js'
import {isPixels, type Photo} from '../../media/image/letterbox.js'
import {createRecorder, type Recorder} from '../../media/video/record.js'

export interface Drawing {
  add(image: ImageEntry, photo: Photo): Promise<void>
  finish(): Promise<void>
}

/** For one source. `pictures` has the file to draw into, by the path of the photo or video. */
export function createDrawing(pictures: Map<string, string>, classes: string[], framesPerSecond?: number): Drawing {
  let recorder: Recorder | undefined
  const underWay: Promise<void>[] = []
  return {
    async add(image, photo) {
      const path = pictures.get(image.path)
      if (!path) return
      if (isPixels(photo)) {
        recorder ??= createRecorder(path, classes, framesPerSecond)
        return recorder.add({photo, size: image, time: image.time ?? 0}, image.boxes ?? [])
      }
      const picture = drawPicture(photo, image, classes, path)
      // Its failure is thrown when it is awaited, below.
      picture.catch(() => {})
      if (underWay.push(picture) >= defaultThreads()) await underWay.shift()
    },
    async finish() {
      await Promise.all([...underWay, recorder?.finish()])
    },
  }
}
