// Makes the training images. Image number n depends on the seed and n alone, so a run can be resumed at any point.

import {seededRandom} from '../../../base/random.js'
import {quantile} from '../../../base/statistics.js'
import type {Settings} from '../settings.js'
import {cachedPixels, createCache, type PhotoCache} from './cache.js'
import {collage} from './collage.js'
import {placedLabels, withRoomFor, writeLabels} from './labels.js'
import {blankMicroBatch, type MicroBatch, type MicroBatchShape} from './micro-batch.js'
import {mosaic} from './mosaic.js'
import {paint} from './paint.js'
import type {TrainingPhoto} from './photos.js'

const AUGMENTATIONS = {mosaic, collage}

export interface LoaderSetup {
  settings: Settings
  photos: TrainingPhoto[]
  shape: MicroBatchShape
  cache: PhotoCache
}

/** Returns a function that gives the placements and labels of the image with a given number. */
function layouts({seed, size, canvas, recipe}: Settings, photos: TrainingPhoto[]) {
  const augmentation = AUGMENTATIONS[recipe.augmentation]
  let shuffled = {epoch: -1, order: [0]}
  return (number: number) => {
    const epoch = Math.floor(number / photos.length)
    if (epoch !== shuffled.epoch)
      shuffled = {epoch, order: seededRandom('order', seed, epoch).shuffled([...photos.keys()])}
    const scene = {photos, size, canvas, random: seededRandom('image', seed, number)}
    const placements = augmentation.place(scene, shuffled.order[number % photos.length])
    return {placements, labels: placedLabels(photos, placements, augmentation.minVisible)}
  }
}

/** The assigner's time grows with the room for boxes, so there is just enough for 199 images in 200. */
function boxCapacity(settings: Settings, photos: TrainingPhoto[]): number {
  const layOut = layouts(settings, photos)
  const counts = Array.from({length: 400}, (_, number) => layOut(number).labels.targets.length)
  return Math.ceil(quantile(counts, 0.995)) + 2
}

export function loaderSetup(settings: Settings, photos: TrainingPhoto[]): LoaderSetup {
  const {recipe, canvas, network, size} = settings
  const shape = {
    images: recipe.normGroup,
    canvas,
    boxes: boxCapacity(settings, photos),
    classes: network.classes.length,
    outputs: network.outputs,
  }
  const longSides = AUGMENTATIONS[recipe.augmentation].cachedScales.map((scale) => Math.round(scale * size))
  return {settings, photos, shape, cache: createCache(photos, longSides)}
}

/** Returns a function that makes the micro-batch whose first image has the given number. */
export function microBatchComposer({
  settings,
  photos,
  shape,
  cache,
}: LoaderSetup): (first: number) => Promise<MicroBatch> {
  const {canvas} = settings
  const layOut = layouts(settings, photos)

  return async (first) => {
    const batch = blankMicroBatch(shape)
    for (let image = 0; image < shape.images; image++) {
      const {placements, labels} = layOut(first + image)
      writeLabels(batch, shape, image, withRoomFor(shape.boxes, labels))
      const target = new Uint8ClampedArray(batch.images.buffer, image * 3 * canvas ** 2, 3 * canvas ** 2)
      for (const placement of placements) {
        const {photo, frame} = placement
        paint(
          target,
          canvas,
          placement,
          await cachedPixels(cache, photo, photos[photo].path, Math.abs(frame[2] - frame[0])),
        )
      }
    }
    return batch
  }
}
