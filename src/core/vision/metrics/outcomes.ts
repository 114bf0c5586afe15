// What became of each box of a photo at its class's threshold: the source of the confusion matrix and of the counts.
import type {Box} from '../../base/documents/manifest.js'
import {type Thresholds, thresholdOf} from '../../base/documents/thresholds.js'
import {isTarget, matchPhoto} from './match.js'
import type {Prediction, ScoredPhoto} from './photo.js'
import type {Tally} from './threshold.js'

/** With both: a fruit that was found, if perhaps as the wrong class. With one: a miss or a false alarm. */
export interface Outcome {
  target?: Box
  prediction?: Prediction
}

/** Boxes of the same class pair off first, exactly as for AP, so that the matrix agrees with precision and recall. */
export function outcomesOf(photo: ScoredPhoto, thresholds: Thresholds | number): Outcome[] {
  const passes = photo.predictions.map((box) => box.score >= thresholdOf(thresholds, box.class))
  const predictions = photo.predictions.filter((_, index) => passes[index])
  const overlaps = photo.overlaps.filter((_, index) => passes[index])
  const matches = matchPhoto({...photo, predictions, overlaps})
  const found = new Set(matches.map(({target}) => target))
  const unfound = new Set(photo.truth.filter((box) => isTarget(box) && !found.has(box)))
  const outcomes = matches.flatMap(({prediction, target, excused}, index) => {
    if (excused & 1) return []
    if (target) return {prediction, target}
    const mistaken = overlaps[index].map(({label}) => photo.truth[label]).find((box) => unfound.has(box))
    if (mistaken) unfound.delete(mistaken)
    return {prediction, target: mistaken}
  })
  return [...outcomes, ...[...unfound].map((target) => ({target}))]
}

/** Of one class, or of all. */
export function tallyOf(outcomes: Outcome[], className?: string): Tally {
  const counts = (box?: Box) => box !== undefined && (className ?? box.class) === box.class
  const tally = {found: 0, predicted: 0, targets: 0}
  for (const {target, prediction} of outcomes) {
    if (counts(target)) tally.targets++
    if (counts(prediction)) tally.predicted++
    if (counts(target) && target?.class === prediction?.class) tally.found++
  }
  return tally
}

/** A row for each true class and a column for each predicted one. The last of each stands for no box at all. */
export function confusionMatrix(outcomes: Outcome[], classes: readonly string[]): number[][] {
  const indices = new Map(classes.map((name, index) => [name, index]))
  const indexOf = (box?: Box) => (box && indices.get(box.class)) ?? classes.length
  const matrix = Array.from({length: classes.length + 1}, () => new Array<number>(classes.length + 1).fill(0))
  for (const {target, prediction} of outcomes) matrix[indexOf(target)][indexOf(prediction)]++
  return matrix
}
