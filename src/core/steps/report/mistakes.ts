// The boxes most worth a look, at any threshold.
import type {Box} from '../../base/documents/manifest.js'
import {area, iou} from '../../base/geometry/box.js'
import {isTarget, matchPhoto} from '../../vision/metrics/match.js'
import {oddLabels} from '../../vision/metrics/odd-labels.js'
import {LEAST_IOU} from '../../vision/metrics/overlaps.js'
import type {Prediction, ScoredPhoto} from '../../vision/metrics/photo.js'

export interface Mistake {
  photo: ScoredPhoto
  /** The box to show. */
  box: Box
  /** The prediction to draw. */
  prediction?: Prediction
  text: string
  /** It is a mistake at thresholds over `above`, up to and including `upTo`. */
  above: number
  upTo: number
}

export type Mistakes = Record<'misses' | 'falseAlarms' | 'suspects', Mistake[]>

const WORST_SHOWN = 18
const SCORE_BANDS = 20
/** Boxes that overlap less than this are on different things. */
const APART = 0.1

function nearest<T extends Box>(boxes: T[], box: Box): {box?: T; overlap: number} {
  let best: {box?: T; overlap: number} = {overlap: APART}
  for (const other of boxes) {
    const overlap = iou(other.xyxy, box.xyxy)
    if (other !== box && overlap >= best.overlap) best = {box: other, overlap}
  }
  return best
}

const scored = (prediction: Prediction) => `${prediction.class} ${prediction.score.toPrecision(2)}`
const tooLittle = (overlap: number) => `IoU only ${(Math.floor(overlap * 100) / 100).toFixed(2)}`

function miss(photo: ScoredPhoto, box: Box, found?: Prediction): Mistake {
  const explained = (why: string, prediction?: Prediction) => {
    return {photo, box, prediction, text: `${box.class}, ${why}`, above: found?.score ?? -1, upTo: 1}
  }
  if (found) return explained(`scored ${found.score.toPrecision(2)}`, found)
  const {box: near, overlap} = nearest(photo.predictions, box)
  if (!near) return explained('not seen at all')
  if (overlap < LEAST_IOU) return explained(tooLittle(overlap), near)
  return explained(near.class === box.class ? 'merged with a neighbour' : `taken for ${scored(near)}`, near)
}

function falseAlarm(photo: ScoredPhoto, prediction: Prediction): Mistake {
  const {box: label, overlap} = nearest(photo.truth, prediction)
  const explained = (why: string) => {
    return {
      photo,
      box: prediction,
      prediction,
      text: `${scored(prediction)}, ${why}`,
      above: -1,
      upTo: prediction.score,
    }
  }
  if (!label) return explained('no label')
  if (overlap < LEAST_IOU) return explained(tooLittle(overlap))
  return explained(label.class === prediction.class ? 'found twice' : `labelled ${label.class}`)
}

/** The first few, then one from each further band of scores, so that moving the threshold shows what it would cost. */
function worstOf<T>(sorted: T[], scoreOf: (item: T) => number): T[] {
  const bandOf = (item: T) => Math.floor(scoreOf(item) * SCORE_BANDS)
  return sorted.filter((item, rank) => rank < WORST_SHOWN || bandOf(item) !== bandOf(sorted[rank - 1]))
}

/** The worst first. A model is often sure of a logo or a flower, so its disagreement is never held against a label. */
export function findMistakes(photos: ScoredPhoto[]): Mistakes {
  const matched = photos.map((photo) => ({photo, matches: matchPhoto(photo)}))
  const targets = matched
    .flatMap(({photo, matches}) => {
      const finders = new Map(matches.map(({target, prediction}) => [target, prediction]))
      const boxes = photo.truth.filter((box) => isTarget(box))
      return boxes.map((box) => ({photo, box, found: finders.get(box), score: finders.get(box)?.score ?? 0}))
    })
    .sort((a, b) => a.score - b.score || area(b.box.xyxy) - area(a.box.xyxy))
  const alarms = matched
    .flatMap(({photo, matches}) =>
      matches.flatMap(({prediction, hit, excused}) => ((hit | excused) & 1 ? [] : falseAlarm(photo, prediction))),
    )
    .sort((a, b) => b.upTo - a.upTo)
  const suspects = photos.flatMap((photo) =>
    oddLabels(photo.truth).map(({box, why}) => ({photo, box, text: `${box.class}, ${why}`, above: -1, upTo: 1})),
  )
  return {
    misses: worstOf(targets, ({score}) => score).map(({photo, box, found}) => miss(photo, box, found)),
    falseAlarms: worstOf(alarms, ({upTo}) => upTo),
    suspects: suspects.slice(0, WORST_SHOWN),
  }
}
