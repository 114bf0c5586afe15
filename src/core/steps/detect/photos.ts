// Detection on photos, each graded, tracked and drawn as it comes. What only some runs need is imported late.
import {pMapIterable} from 'p-map'
import {type ImageEntry, type Manifest, photoPath} from '../../base/documents/manifest.js'
import {defaultThreads} from '../../base/system/threads.js'
import {readPixels, scaledToLongSide} from '../../media/image/photo.js'
import {classesOf, type Detector, detectImages} from '../../vision/detector/detector.js'
import {sequenceOf} from '../../vision/track/sequence.js'
import type {Tracker} from '../../vision/track/tracker.js'

export interface PhotoOptions {
  /** If given, the photos of each folder are joined in the order given, and its tracker is kept here. */
  trackers?: Map<string, Tracker>
  stages?: boolean
  /** The file for each photo's picture, by the photo's path. */
  pictures?: Map<string, string>
  /** Those of the output, which give the pictures their colours. */
  classes: string[]
  threads?: number
}

type Images = AsyncIterable<ImageEntry>

async function* tracked(images: Images, photos: Manifest, trackers: Map<string, Tracker>): Images {
  const [{createTracker}, {FINE_SIDE}] = await Promise.all([
    import('../../vision/track/tracker.js'),
    import('../../vision/track/texture.js'),
  ])
  for await (const image of images) {
    const tracker = trackers.get(sequenceOf(image)) ?? createTracker()
    trackers.set(sequenceOf(image), tracker)
    const pixels = () => readPixels(photoPath(photos, image), scaledToLongSide(image, FINE_SIDE))
    yield image.boxes ? {...image, boxes: tracker.track(await pixels(), image.boxes, image)} : image
  }
}

export async function* detectPhotoEntries(detector: Detector, photos: Manifest, options: PhotoOptions): Images {
  const {trackers, stages, pictures, classes, threads = defaultThreads()} = options
  const each = (images: Images, step: (image: ImageEntry) => Promise<ImageEntry>) =>
    pMapIterable(images, step, {concurrency: threads})
  let images: Images = detectImages(detector, photos, options)
  if (stages) {
    const {gradeManifest} = await import('../../vision/ripeness/stages.js')
    const alone = (image: ImageEntry) => ({...photos, classes: classesOf(detector), images: [image]})
    images = each(images, async (image) => (await gradeManifest(alone(image))).images[0])
  }
  if (trackers) images = tracked(images, photos, trackers)
  if (pictures) {
    const {drawPicture} = await import('../../media/image/draw.js')
    images = each(images, async (image) => {
      const picture = pictures.get(image.path)
      if (picture && !image.error) await drawPicture({root: photos.root, classes}, image, picture)
      return image
    })
  }
  yield* images
}
