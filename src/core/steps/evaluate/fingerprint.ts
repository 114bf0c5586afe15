// Hashes that tell whether two evaluations can be compared, wherever their photos were kept.

import {basename} from 'node:path'
import {type ImageEntry, isLabelledFor} from '../../base/documents/manifest.js'
import {shortHash} from '../../base/hash.js'
import type {ScoredPhoto} from '../../vision/metrics/photo.js'

function hash(value: unknown): string {
  return shortHash(JSON.stringify(value).normalize())
}

/** The same for the same file names with the same boxes, to a pixel, in any order, whichever classes were scored. */
export function hashOfLabels(photos: ScoredPhoto[]): string {
  const lines = photos.map(({image}) => {
    const truth = (image.boxes ?? []).filter((box) => isLabelledFor(image, box.class))
    const boxes = truth.map((box) => [box.class, ...box.xyxy.map(Math.round), box.ignore ?? false].join())
    return JSON.stringify([basename(image.path), image.frame, image.labelled?.toSorted(), boxes.sort()]).normalize()
  })
  return hash(lines.sort())
}

export function hashOfUnits(images: ImageEntry[], units: number[][]): string {
  return hash(units.map((unit) => unit.map((photo) => basename(images[photo].path))))
}
