// Makes the training images. Image number n depends on the seed and n alone, so a run can be resumed at any point.

import {seededRandom} from '../../../base/random.js'
import {sizeOf} from '../../../nn/compile/graph.js'
import type {Settings} from '../settings.js'
import {cachedPixels, createCache, type PhotoCache} from './cache.js'
import {collage} from './collage.js'
import {type Group, type GroupShape, groupShapes} from './group.js'
import {placedLabels, writeLabels} from './labels.js'
import {mosaic} from './mosaic.js'
import {paint} from './paint.js'
import {boxCapacity, type TrainingPhoto} from './photos.js'

const AUGMENTATIONS = {mosaic, collage}
const GREY = 114

export interface LoaderSetup {
  settings: Settings
  photos: TrainingPhoto[]
  shape: GroupShape
  cache: PhotoCache
}

export function loaderSetup(settings: Settings, photos: TrainingPhoto[]): LoaderSetup {
  const {recipe, canvas, network, size} = settings
  const shape = {images: recipe.normGroup, canvas, boxes: boxCapacity(photos), classes: network.classes.length}
  const longSides = AUGMENTATIONS[recipe.augmentation].cachedScales.map((scale) => Math.round(scale * size))
  return {settings, photos, shape, cache: createCache(photos, longSides)}
}

/** Returns a function that makes the group of images whose first has the given number. */
export function groupComposer({settings, photos, shape, cache}: LoaderSetup): (first: number) => Promise<Group> {
  const {seed, size, canvas} = settings
  const augmentation = AUGMENTATIONS[settings.recipe.augmentation]
  let shuffled = {epoch: -1, order: [0]}

  function layOut(number: number) {
    const epoch = Math.floor(number / photos.length)
    if (epoch !== shuffled.epoch)
      shuffled = {epoch, order: seededRandom('order', seed, epoch).shuffled([...photos.keys()])}
    const scene = {photos, size, canvas, random: seededRandom('image', seed, number)}
    const attempt = (alone: boolean) => {
      const placements = augmentation.place(scene, shuffled.order[number % photos.length], alone)
      return {placements, labels: placedLabels(photos, placements, augmentation.minVisible)}
    }
    // No box is dropped: if they overflow the graph's room, the photo is shown alone, and then they fit.
    const mixed = attempt(false)
    return mixed.labels.filter(({ignore}) => !ignore).length <= shape.boxes ? mixed : attempt(true)
  }

  return async (first) => {
    const shapes = groupShapes(shape)
    const group = {
      images: new Uint8Array(sizeOf(shapes.images)).fill(GREY),
      boxes: new Float32Array(sizeOf(shapes.boxes)),
      classes: new Float32Array(sizeOf(shapes.classes)),
      known: new Float32Array(sizeOf(shapes.known)).fill(1),
    }
    for (let image = 0; image < shape.images; image++) {
      const {placements, labels} = layOut(first + image)
      writeLabels(group, shape, image, labels)
      const target = new Uint8ClampedArray(group.images.buffer, image * 3 * canvas ** 2, 3 * canvas ** 2)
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
    return group
  }
}
