// Which photos calibrate a model and which judge it. Test photos do neither.

import {type ImageEntry, type Manifest, onlySplit, photoPath} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {seededRandom} from '../../base/random.js'
import type {Reporter} from '../../base/reporter.js'
import {toPlanes} from '../../media/image/letterbox.js'
import {Tensor} from '../../runtime/onnx/binding.js'
import type {Detector} from '../../vision/detector/detector.js'

/** Up to `count` inputs of the network, the same ones each time. */
export type Samples = (count: number, task: string) => AsyncIterable<Tensor>

export function choosePhotos(labels: Manifest, classes: string[], reporter: Reporter) {
  const usable = {...labels, images: labels.images.filter(({split}) => split !== 'test')}
  if (usable.images.length === 0) {
    throw new InputError(
      'the data has no train or val photos\n  Quantising never looks at test photos: give it others.',
    )
  }
  const [train, val] = [onlySplit(usable, 'train'), onlySplit(usable, 'val')]
  const validation = val.images.length > 0 ? val : usable
  if (validation === usable)
    reporter.note(`The data has no val split: checking on ${usable.images.length} photos outside test.`)
  if (!validation.images.some(({boxes}) => boxes?.some((box) => !box.ignore && classes.includes(box.class)))) {
    throw new InputError(
      `the validation photos have no box of the model's classes, so the loss cannot be measured\n  The model has ${classes.join(', ')}; the data has ${labels.classes.join(', ') || 'none'}.`,
    )
  }
  return {calibration: train.images.length > 0 ? train : usable, validation}
}

/** Fruit gives the strongest activations, and augmented copies give ones that no camera will. */
function rankOf({boxes, original}: ImageEntry): number {
  return (boxes?.length ? 0 : 2) + (original ? 1 : 0)
}

export function samplesOf(photos: Manifest, detector: Pick<Detector, 'prepare'>, reporter: Reporter): Samples {
  const images = seededRandom('calibration')
    .shuffled(photos.images)
    .sort((a, b) => rankOf(a) - rankOf(b))
  return async function* (count, task) {
    const total = Math.min(count, images.length)
    let done = 0
    for (const image of images) {
      reporter.progress(task, done, total)
      const prepared = await detector.prepare(photoPath(photos, image)).catch((error) => {
        if (!(error instanceof InputError)) throw error
        reporter.warn(`left out of calibration: ${error.message}`)
      })
      if (!prepared) continue
      yield new Tensor(toPlanes(prepared.pixels), [1, 3, prepared.pixels.height, prepared.pixels.width])
      if (++done === total) break
    }
    reporter.progress(task, total, total)
    if (done === 0) throw new InputError('none of the training photos can be read')
  }
}
