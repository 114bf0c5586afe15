// Task-aligned assignment (Feng et al., 2021): each box is learnt by the cells that already predict it best.
import * as tf from '#tfjs'
import type {Targets} from './loss-inputs.js'
import {intersectionOverUnion, type Sides, sizeOfSides, splitSides} from './overlap.js'

const CELLS_PER_BOX = 10

/** A box narrower than this could lie between the centres of the finest cells, so it reaches this far. */
const MIN_REACH = 12

export interface Assignment {
  /** `[images, classes, cells]`: soft targets, which reach a box's best IoU in its best cell. */
  scores: tf.Tensor
  /** `[images, boxes, cells]`: 1 where the box owns the cell. Equal boxes share it. */
  owners: tf.Tensor
}

/** From values for each box, `[images, boxes, channels]`, to those of each cell's owner or zeros, `[images, channels, cells]`. */
export function ofOwners(values: tf.Tensor, owners: tf.Tensor): tf.Tensor {
  return tf.matMul(values, owners, true)
}

/** `scores` are `[images, classes, cells]`, each side `[images, 1, cells]` and `centres` `[1, 2, cells]`. */
export function assignCells(
  scores: tf.Tensor,
  predicted: Sides,
  centres: tf.Tensor,
  {boxes, classes}: Targets,
): Assignment {
  // From here on, tensors are [images, boxes, cells].
  const truth = splitSides(boxes, 2)
  const [withinX, withinY] = tf.split(centres, 2, 1).map((cell, axis) => {
    const centre = truth[axis].add(truth[axis + 2]).mul(0.5)
    return cell.sub(centre).abs().less(sizeOfSides(truth)[axis].maximum(MIN_REACH).mul(0.5))
  })
  const iou = intersectionOverUnion(predicted, truth).iou.mul(withinX.logicalAnd(withinY).toFloat())
  const alignment = tf.matMul(classes, scores.sqrt()).mul(iou.square().mul(iou).square())

  const cutOff = tf.topk(alignment, CELLS_PER_BOX).values.min(2, true)
  const claims = alignment.greaterEqual(cutOff.maximum(1e-30)).toFloat().mul(iou)
  // A cell that several boxes claim goes to the one that it overlaps most, and is shared if they are the same.
  const wins = claims.greaterEqual(claims.max(1, true).maximum(1e-30)).toFloat()
  const owners = wins.div(wins.sum(1, true).maximum(1))

  const owned = owners.mul(alignment)
  const quality = owned.mul(wins.mul(iou).max(2, true).div(owned.max(2, true).add(1e-30)))
  return {scores: ofOwners(classes, quality), owners}
}
