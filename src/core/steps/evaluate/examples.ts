// A few photos with their hits and errors, for `compare --report`. Chosen by the labels alone, they are the same for every model.
import {basename} from 'node:path'
import type {Evaluation} from '../../base/documents/evaluation.js'
import {photoPath} from '../../base/documents/manifest.js'
import type {Thresholds} from '../../base/documents/thresholds.js'
import {orderByName} from '../../base/files/order.js'
import {outcomesOf} from '../../vision/metrics/outcomes.js'
import type {ScoredPhoto} from '../../vision/metrics/photo.js'

/** Places in the order of the photos by their number of labels. Crowded photos tell models apart best. */
const QUANTILES = [0.95, 0.85, 0.7, 0.5]

export function examplesOf(photos: ScoredPhoto[], thresholds: Thresholds, root: string): Evaluation['examples'] {
  const stills = photos.filter(({image}) => image.frame === undefined && image.boxes?.length)
  const labelsOf = ({image}: ScoredPhoto) => image.boxes?.length ?? 0
  const order = orderByName(stills.map((photo) => `${labelsOf(photo)} ${basename(photo.image.path)}`))
  const chosen = new Set(QUANTILES.flatMap((share) => stills[order[Math.floor(share * order.length)]] ?? []))
  return [...chosen].map((photo) => {
    const outcomes = outcomesOf(photo, thresholds)
    const paired = (isRight: boolean) =>
      outcomes.flatMap(({target, prediction}) =>
        target && prediction && (target.class === prediction.class) === isRight ? [prediction.xyxy] : [],
      )
    return {
      path: photoPath({root}, photo.image),
      width: photo.image.width,
      height: photo.image.height,
      hits: paired(true),
      falseAlarms: outcomes.flatMap(({target, prediction}) => (prediction && !target ? [prediction.xyxy] : [])),
      mistaken: paired(false),
      misses: outcomes.flatMap(({target, prediction}) => (target && !prediction ? [target.xyxy] : [])),
    }
  })
}
