// Makes the training images. Image number n depends on the seed and n alone, so a run can be resumed at any point.

import {InputError} from '../../../base/errors.js'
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
import type {Placement} from './placement.js'

const AUGMENTATIONS = {mosaic, collage}
/** The share of images in which a photo lies among rendered scenes, where a run has any. */
const AMONG_SCENES = 0.6

export interface LoaderSetup {
  settings: Settings
  /** The photos that an epoch passes over, then any rendered scenes. */
  photos: TrainingPhoto[]
  scenes: number
  shape: MicroBatchShape
  cache: PhotoCache
}

/** Returns a function that gives the placements and labels of the image with a given number. */
function layouts({settings, photos, scenes}: Omit<LoaderSetup, 'shape' | 'cache'>) {
  const {seed, size, canvas, recipe} = settings
  const augmentation = AUGMENTATIONS[recipe.augmentation]
  const [own, rendered] = [photos.slice(0, photos.length - scenes), photos.slice(photos.length - scenes)]
  let shuffled = {epoch: -1, order: [0]}
  return (number: number): Placement[] => {
    const epoch = Math.floor(number / own.length)
    if (epoch !== shuffled.epoch)
      shuffled = {epoch, order: seededRandom('order', seed, epoch).shuffled([...own.keys()])}
    const first = shuffled.order[number % own.length]
    const scene = {size, canvas, random: seededRandom('image', seed, number)}
    if (scenes === 0 || !scene.random.chance(AMONG_SCENES)) return augmentation.place({...scene, photos: own}, first)
    return augmentation
      .place({...scene, photos: [own[first], ...rendered]}, 0)
      .map((placement) => ({...placement, photo: placement.photo === 0 ? first : own.length + placement.photo - 1}))
  }
}

function labelsOf({settings, photos}: Pick<LoaderSetup, 'settings' | 'photos'>, placements: Placement[]) {
  return placedLabels(photos, placements, AUGMENTATIONS[settings.recipe.augmentation].minVisible)
}

/** The assigner's time grows with the room for boxes, so there is just enough for 199 images in 200. */
function boxCapacity(setup: Omit<LoaderSetup, 'shape' | 'cache'>): number {
  const layOut = layouts(setup)
  const counts = Array.from({length: 400}, (_, number) => labelsOf(setup, layOut(number)).targets.length)
  return Math.ceil(quantile(counts, 0.995)) + 2
}

export function loaderSetup(settings: Settings, own: TrainingPhoto[], scenes: TrainingPhoto[] = []): LoaderSetup {
  const setup = {settings, photos: [...own, ...scenes], scenes: scenes.length}
  const {recipe, canvas, network, size} = settings
  const shape = {
    images: recipe.normGroup,
    canvas,
    boxes: boxCapacity(setup),
    classes: network.classes.length,
    outputs: network.outputs,
  }
  const longSides = AUGMENTATIONS[recipe.augmentation].cachedScales.map((scale) => Math.round(scale * size))
  return {...setup, shape, cache: createCache(setup.photos, longSides)}
}

export interface Composed {
  batch: MicroBatch
  /** Why photos are missing from it. */
  faults: string[]
}

/** Returns a function that makes the micro-batch whose first image has the given number. */
export function microBatchComposer(setup: LoaderSetup): (first: number) => Promise<Composed> {
  const {photos, shape, cache} = setup
  const {canvas} = shape
  const layOut = layouts(setup)

  return async (first) => {
    const batch = blankMicroBatch(shape)
    const faults: string[] = []
    for (let image = 0; image < shape.images; image++) {
      const target = new Uint8ClampedArray(batch.images.buffer, image * 3 * canvas ** 2, 3 * canvas ** 2)
      const painted: Placement[] = []
      for (const placement of layOut(first + image)) {
        const {photo, frame} = placement
        try {
          paint(
            target,
            canvas,
            placement,
            await cachedPixels(cache, photo, photos[photo].path, Math.abs(frame[2] - frame[0])),
          )
          painted.push(placement)
        } catch (error) {
          // A photo that is cut short has a sound header, so it shows only here. Its tile stays grey.
          if (!(error instanceof InputError)) throw error
          faults.push(error.message)
        }
      }
      writeLabels(batch, shape, image, withRoomFor(shape.boxes, labelsOf(setup, painted)))
    }
    return {batch, faults}
  }
}
