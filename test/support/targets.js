import * as tf from '#tfjs'
import {mapValues} from './tensors.js'

const BOXES = 3

/** The labels of two classes, padded. Each image is a list of `[class, left, top, right, bottom]`. */
export function targetsOf(images, {size, isKnown = () => true}) {
  const padded = images.map((boxes) => Array.from({length: BOXES}, (_, at) => boxes[at] ?? [-1, 0, 0, 0, 0]))
  const cells = size / 8
  const known = Array.from({length: images.length * cells * cells * 2}, (_, at) =>
    Number(isKnown({class: at % 2, column: (at >> 1) % cells, image: Math.floor(at / (2 * cells * cells))})),
  )
  return {
    boxes: tf.tensor(padded.map((boxes) => boxes.map((box) => box.slice(1)))),
    classes: tf.tensor(padded.map((boxes) => boxes.map(([name]) => [Number(name === 0), Number(name === 1)]))),
    known: tf.tensor(known, [images.length, cells, cells, 2]),
  }
}

export const elementsOf = (tensors) => mapValues(tensors, (tensor) => tensor.dataSync())
