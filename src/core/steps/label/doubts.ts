// Where existing labels deserve a second look. The page uses this file too.
import type {Box} from '../../base/documents/manifest.js'
import {area, intersectionArea, iou} from '../../base/geometry/box.js'
import {oddLabels} from '../../vision/metrics/odd-labels.js'
import type {Guess} from './protocol.js'

/** Either may be right where the model and a label disagree, so each doubt is a question. */
export interface Doubt {
  question: string
  /** What to do if the answer is yes: the label to remove, the box to add, or both. */
  remove?: Box
  add?: Box
  /** From 0 to 1. */
  weight: number
}

/** Boxes that overlap this much are taken to be on one fruit. It is below NMS's 0.5, as labels are often loose. */
const SAME_FRUIT = 0.35

export function isOnFruitOf(box: Box, label: Box): boolean {
  if (label.ignore) return intersectionArea(box.xyxy, label.xyxy) >= area(box.xyxy) / 2
  return iou(box.xyxy, label.xyxy) >= SAME_FRUIT
}

/** The weightiest first. */
export function doubtsOf(labels: Box[], guesses: Guess[]): Doubt[] {
  const odd = oddLabels(labels).map(({box, why}) => ({
    question: `Delete this ${box.class} box? It is ${why}.`,
    remove: box,
    weight: 1,
  }))
  const disputed = guesses.flatMap(({box, margin, classless}): Doubt | [] => {
    if (margin < 0) return []
    const weight = Math.tanh(margin / 2)
    const near = labels.filter((label) => isOnFruitOf(box, label))
    if (near.length === 0)
      return {question: `Add a box here? The model sees ${classless ? 'a fruit' : box.class}.`, add: box, weight}
    if (classless || near.some((label) => label.ignore || label.class === box.class)) return []
    const question = `Change this box from ${near[0].class} to ${box.class}, as the model suggests?`
    return {question, remove: near[0], add: {...near[0], class: box.class}, weight}
  })
  return [...odd, ...disputed].sort((a, b) => b.weight - a.weight)
}
