// What every metric starts from: a photo's labels beside the predictions for it.
import {type Box, type ImageEntry, isLabelledFor} from '../../base/documents/manifest.js'
import {findOverlaps, type Overlap} from './overlaps.js'

/** AP is taken over scores down to this. */
export const LOWEST_SCORE = 0.001

export type Prediction = Box & {score: number}

export interface ScoredPhoto {
  /** The photo's entry in the labels. */
  image: ImageEntry
  truth: Box[]
  /** The highest score first; equal scores stay in the order given. */
  predictions: Prediction[]
  /** For each prediction. */
  overlaps: Overlap[][]
}

/** Keeps what can be judged: the boxes of those `classes` that the photo is labelled for. */
export function scoredPhoto(image: ImageEntry, predicted: Box[], classes: readonly string[]): ScoredPhoto {
  const judged = new Set(classes.filter((name) => isLabelledFor(image, name)))
  const truth = (image.boxes ?? []).filter((box) => judged.has(box.class))
  const predictions = predicted
    .filter((box): box is Prediction => judged.has(box.class) && (box.score ?? 0) >= LOWEST_SCORE)
    .sort((a, b) => b.score - a.score)
  return {image, truth, predictions, overlaps: findOverlaps(predictions, truth)}
}
