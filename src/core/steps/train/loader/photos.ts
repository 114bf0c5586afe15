// The training photos as the loader needs them: classes by number, and boxes as shares of the photo.

import {isLabelledFor, type Manifest, photoPath} from '../../../base/documents/manifest.js'
import {area, clip, type Size} from '../../../base/geometry/box.js'
import {moveBox, scaling} from '../../../base/geometry/move.js'
import type {Fruit} from '../../../nn/model/fruit-outputs.js'

export interface Label extends Fruit {
  class: number
  ignore?: boolean
}

export interface TrainingPhoto extends Size {
  path: string
  labels: Label[]
  /** Classes that the photo may show without a box. */
  unlabelled: number[]
}

export function trainingPhotos(manifest: Manifest): TrainingPhoto[] {
  const {classes} = manifest
  return manifest.images.flatMap((image) => {
    if (image.split !== 'train' || !image.boxes) return []
    const {width, height} = image
    const labels = image.boxes.map(({class: name, xyxy, ignore, outline, points, visible, ripeness}) =>
      moveBox(
        {class: classes.indexOf(name), xyxy: clip(xyxy, image), ignore, outline, points, visible, ripeness},
        scaling(image, {width: 1, height: 1}),
      ),
    )
    return {
      path: photoPath(manifest, image),
      width,
      height,
      labels: labels.filter(({xyxy}) => area(xyxy) > 0),
      unlabelled: [...classes.keys()].filter((index) => !isLabelledFor(image, classes[index])),
    }
  })
}
