// The images that go through the network together, with their labels, in the fixed shapes that the gradient graph takes.
import type {FruitOutputs} from '../../../base/documents/model.js'
import {sizeOf} from '../../../nn/compile/graph.js'
import {fruitChannels} from '../../../nn/model/fruit-outputs.js'

export const KNOWN_CELL = 8

export interface MicroBatchShape {
  images: number
  canvas: number
  /** The most boxes in one image. */
  boxes: number
  classes: number
  outputs?: FruitOutputs
}

interface Field {
  shape: number[]
  type?: 'uint8'
  /** What it holds in an image that shows nothing, if not zeros. */
  blank?: number
}

/** The one list of a micro-batch's fields. `Targets` says what the labels mean. */
export function microBatchFields({images, canvas, boxes, classes, outputs}: MicroBatchShape): Record<string, Field> {
  const fruit = {shape: [images, boxes, fruitChannels(outputs).length]}
  return {
    // The grey that detection pads with.
    images: {shape: [images, canvas, canvas, 3], type: 'uint8', blank: 114},
    boxes: {shape: [images, boxes, 4]},
    classes: {shape: [images, boxes, classes]},
    known: {shape: [images, canvas / KNOWN_CELL, canvas / KNOWN_CELL, classes], blank: 1},
    ...(outputs && {fruit, fruitKnown: fruit}),
  }
}

export type MicroBatch = Record<string, Uint8Array | Float32Array>

export const buffersOf = (batch: MicroBatch) => Object.values(batch).map(({buffer}) => buffer as ArrayBuffer)

export function blankMicroBatch(batchShape: MicroBatchShape): MicroBatch {
  const fields = Object.entries(microBatchFields(batchShape)).map(([name, {shape, type, blank = 0}]) => [
    name,
    new (type === 'uint8' ? Uint8Array : Float32Array)(sizeOf(shape)).fill(blank),
  ])
  return Object.fromEntries(fields)
}
