// Which prediction found which fruit, by COCO's rules, at all ten IoU levels at once.
import type {Box} from '../../base/documents/manifest.js'
import {area} from '../../base/geometry/box.js'
import type {Overlap} from './overlaps.js'
import type {Prediction, ScoredPhoto} from './photo.js'

/** 0.5 to 0.95. Computed as NumPy's `linspace` does, so that an IoU on a boundary falls on pycocotools' side. */
export const IOU_LEVELS = Array.from({length: 10}, (_, level) => 0.5 + level * ((0.95 - 0.5) / 9))

export const EVERY_LEVEL = 2 ** IOU_LEVELS.length - 1

/** The smallest and largest area, in square pixels, of the boxes that count. */
export type AreaRange = readonly [number, number]

export const ANY_AREA: AreaRange = [0, Number.POSITIVE_INFINITY]

export interface Match {
  prediction: Prediction
  /** Bit n is set if the prediction found a target at `IOU_LEVELS[n]`. */
  hit: number
  /** Bit n is set if the prediction is neither right nor wrong at that level. */
  excused: number
  /** The target that it found at IoU 0.5. */
  target?: Box
}

function isWithin(box: Box, areas: AreaRange): boolean {
  const size = area(box.xyxy)
  return size >= areas[0] && size <= areas[1]
}

export function isTarget(box: Box, areas = ANY_AREA): boolean {
  return !box.ignore && isWithin(box, areas)
}

function levelsReachedBy(overlap: number): number {
  let levels = 0
  while (levels < IOU_LEVELS.length && overlap >= IOU_LEVELS[levels]) levels++
  return (1 << levels) - 1
}

/**
 * One match for each prediction, in their order. A higher score chooses first, so no threshold changes the result.
 * A prediction takes the free target that it overlaps most; failing that, a label that is no target excuses it.
 */
export function matchPhoto({truth, predictions, overlaps}: ScoredPhoto, areas = ANY_AREA): Match[] {
  const targets = truth.map((box) => isTarget(box, areas))
  const claimed = truth.map(() => 0)

  const claim = (match: Match, candidates: Overlap[], wantsTarget: boolean) => {
    let taken = 0
    for (const {label, amount} of candidates) {
      if (targets[label] !== wantsTarget || truth[label].class !== match.prediction.class) continue
      const won = levelsReachedBy(amount) & ~(match.hit | taken | claimed[label])
      taken |= won
      if (!truth[label].ignore) claimed[label] |= won
      if (wantsTarget && won & 1) match.target = truth[label]
    }
    return taken
  }

  return predictions.map((prediction, index) => {
    const match: Match = {prediction, hit: 0, excused: 0, target: undefined}
    match.hit = claim(match, overlaps[index], true)
    match.excused = claim(match, overlaps[index], false)
    if (!isWithin(prediction, areas)) match.excused = EVERY_LEVEL & ~match.hit
    return match
  })
}
