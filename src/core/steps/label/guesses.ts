// The model's boxes as guesses: in the labels' classes, and measured against the model's own thresholds.

import {folded} from '../../base/documents/classes.js'
import type {PathOrJson} from '../../base/documents/document.js'
import type {Box} from '../../base/documents/manifest.js'
import {type Thresholds, thresholdOf} from '../../base/documents/thresholds.js'
import {area, clamp, clip, type Size} from '../../base/geometry/box.js'
import {type DetectOptions, loadDetector} from '../../vision/detector/detector.js'
import {classSpellings} from '../dataset/naming.js'
import type {Guess} from './protocol.js'

/** Below this, boxes are nearly all on leaves and soil. */
const WEAKEST_SCORE = 0.03

/** Boxes with scores, and what is needed to judge them. */
export interface Prediction extends Size {
  boxes: Box[]
  classes: string[]
  thresholds: Thresholds
}

export interface Guesser {
  /** The model's file. */
  path: string
  classes: string[]
  /** The manifest that it was trained on. */
  data?: string
  predict(photo: string): Promise<Prediction>
  /** Waits for the photos that are under way. */
  release(): Promise<void>
}

export async function loadGuesser(model: PathOrJson, options: DetectOptions): Promise<Guesser> {
  const detector = await loadDetector(model, {...options, confidence: WEAKEST_SCORE})
  const {classes} = detector
  const {facts} = detector.network
  const busy = new Set<Promise<unknown>>()
  let last: {photo: string; prediction: Prediction} | undefined
  return {
    path: detector.settings.model,
    classes,
    data: facts.data,
    async predict(photo) {
      // The page asks for its photo again after every change.
      if (last?.photo === photo) return last.prediction
      const detection = detector.detect(photo)
      busy.add(detection)
      last = {
        photo,
        prediction: {...(await detection.finally(() => busy.delete(detection))), classes, thresholds: facts},
      }
      return last.prediction
    },
    release: () => Promise.allSettled(busy).then(() => detector.release()),
  }
}

function logOdds(probability: number): number {
  const safe = clamp(probability, 1e-4, 1 - 1e-4)
  return Math.log(safe / (1 - safe))
}

/**
 * A class that the labels lack is left out. But if the model knows none of theirs, as with another crop or other
 * names, its boxes still save drawing, and all take the first class.
 */
export function guessesOf(prediction: Prediction, classes: string[]): Guess[] {
  const spellings = classSpellings(classes)
  const classless = !prediction.classes.some((name) => spellings.has(folded(name)))
  return prediction.boxes.flatMap(({class: own, score = 1, xyxy, outline, points}) => {
    const name = classless ? classes[0] : spellings.get(folded(own))
    const inside = clip(xyxy, prediction)
    if (name === undefined || area(inside) === 0) return []
    const margin = logOdds(score) - logOdds(thresholdOf(prediction.thresholds, own))
    return {box: {class: name, xyxy: inside, outline, points}, margin, classless}
  })
}

/** Those that the model would report. */
export function sureBoxes(guesses: Guess[]): Box[] {
  return guesses.filter(({margin}) => margin >= 0).map(({box}) => box)
}
