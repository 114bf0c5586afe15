// Which of the model's guesses are among the boxes, and what it doubts.
import type {Box} from '../../core/base/documents/manifest.js'
import {type Doubt, doubtsOf, isOnFruitOf} from '../../core/steps/label/doubts.js'
import {keyOf} from '../../core/steps/label/merge.js'
import type {Guess} from '../../core/steps/label/protocol.js'
import {state} from './state.js'

/** The slider's range, in log-odds below the thresholds. */
export const REACH = {min: -2, max: 4, step: 0.5}

/** A box is a guess until someone changes it. Gives each box's margin, or undefined for a person's own. */
export function marginsOf(boxes: Box[], guesses: Guess[]): (number | undefined)[] {
  const margins = new Map(guesses.map(({box, margin}) => [keyOf(box), margin]))
  return boxes.map((box) => margins.get(keyOf(box)))
}

/** The boxes once the slider has moved. A person's own stay, and no fruit gets a second box. */
export function withReach(boxes: Box[], guesses: Guess[], from: number, to: number): Box[] {
  if (to < from) {
    const margins = marginsOf(boxes, guesses)
    return boxes.filter((_, index) => (margins[index] ?? Infinity) >= -to)
  }
  const all = [...boxes]
  for (const {box, margin} of guesses)
    if (margin >= -to && margin < -from && !all.some((other) => isOnFruitOf(box, other))) all.push(box)
  return all
}

/** The slider's place for saved boxes: far enough for the weakest guess among them. */
export function reachOf(boxes: Box[], guesses: Guess[]): number {
  const weakest = Math.min(0, ...marginsOf(boxes, guesses).map((margin) => margin ?? 0))
  return Math.min(REACH.max, Math.ceil(-weakest / REACH.step) * REACH.step)
}

export const doubtKey = ({remove, add}: Doubt) => [remove, add].map((box) => box && keyOf(box)).join()

/** Only those that the photo opened with: what a person has just done is not questioned. */
export function openDoubts(): Doubt[] {
  const {photo, boxes, unanswered} = state
  if (!photo || unanswered.length === 0) return []
  return doubtsOf(boxes, photo.guesses).filter((doubt) => unanswered.includes(doubtKey(doubt)))
}
