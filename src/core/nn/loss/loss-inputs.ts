// What every loss is given.
import * as tf from '#tfjs'

/** The labels of a micro-batch, padded to a fixed number of boxes. */
export interface Targets {
  /** `[images, boxes, 4]`: left, top, right and bottom in pixels. */
  boxes: tf.Tensor
  /** `[images, boxes, classes]`: one-hot, and all zeros for padding. */
  classes: tf.Tensor
  /** `[images, height, width, classes]`, in cells of 8 px: 1 where the lack of a box means background. */
  known: tf.Tensor4D
  /** `[images, boxes, channels]`: the truth for the channels of the fruit outputs. */
  fruit?: tf.Tensor
  /** Of the same shape: 1 where the label gives that truth. */
  fruitKnown?: tf.Tensor
}

export interface Focal {
  alpha: number
  gamma: number
}

export interface LossOptions {
  boxLoss: 'ciou' | 'giou'
  focal?: Focal
  /** Multiples of YOLOv5's gains, for a head with anchors. */
  gains?: {objectness: number; class: number}
  /** Stops the gradient. Tests pass one that also holds the values fixed. */
  detach<T extends tf.Tensor>(x: T): T
}

/** Each term is a mean for one image, with its gain applied. */
export type LossTerms = Record<string, tf.Tensor>

/** `known` for the cells of a coarser map: a cell is known if all of it is. */
export function knownFor(map: tf.Tensor4D, {known}: Targets): tf.Tensor4D {
  const factor = known.shape[1] / map.shape[1]
  return factor === 1 ? known : tf.maxPool(known.neg(), factor, factor, 'valid').neg()
}
