// The training photos as the loader needs them: classes by number, and boxes as shares of the photo.

import {isLabelledFor, type Manifest, photoPath} from '../../../base/documents/manifest.js'
import {area, clip, type Size, type Xyxy} from '../../../base/geometry/box.js'
import {mean} from '../../../base/statistics.js'

export interface Label {
  class: number
  xyxy: Xyxy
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
    const labels = image.boxes.map((box) => ({
      class: classes.indexOf(box.class),
      xyxy: clip(box.xyxy, image).map((value, side) => value / (side % 2 ? height : width)) as Xyxy,
      ignore: box.ignore,
    }))
    return {
      path: photoPath(manifest, image),
      width,
      height,
      labels: labels.filter(({xyxy}) => area(xyxy) > 0),
      unlabelled: [...classes.keys()].filter((index) => !isLabelledFor(image, classes[index])),
    }
  })
}

/** Room for any one photo's boxes, and for four photos that are half as crowded again as the mean. */
export function boxCapacity(photos: TrainingPhoto[]): number {
  const counts = photos.map(({labels}) => labels.filter(({ignore}) => !ignore).length)
  return counts.reduce((most, count) => Math.max(most, count), Math.ceil(6 * mean(counts)) + 8)
}
