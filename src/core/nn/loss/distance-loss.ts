// The loss of an anchor-free head, with YOLOv8's gains.
import * as tf from '#tfjs'
import {allCells} from '../model/heads/cells.js'
import {binDistances, type CellPredictions, readCells} from '../model/heads/distance-head.js'
import type {DistanceHead, Maps} from '../model/heads/head.js'
import {crossEntropy} from './cross-entropy.js'
import {fruitLoss} from './fruit-loss.js'
import {knownFor, type LossOptions, type LossTerms, type Targets} from './loss-inputs.js'
import {overlap, splitSides} from './overlap.js'
import {assignCells, ofOwners} from './task-aligned.js'

export function distanceLoss(head: DistanceHead, maps: Maps, targets: Targets, options: LossOptions): LossTerms {
  const {detach, focal} = options
  const cells = readCells(head, maps)
  const outwards = tf.tensor([-1, -1, 1, 1], [4, 1])
  const origins = tf.concat([cells.centres, cells.centres], 1)
  const boxes = cells.distances.mul(cells.strides.mul(outwards)).add(origins)
  const {scores, owners} = assignCells(
    detach(cells.logits).sigmoid(),
    splitSides(detach(boxes), 1),
    cells.centres,
    targets,
  )

  const weights = scores.sum(1, true)
  const total = weights.sum().maximum(1)
  const weighted = (loss: tf.Tensor) => loss.mul(weights).sum().div(total)
  const known = allCells(maps.scores.map((map) => knownFor(map, targets)))
  const trueBoxes = ofOwners(targets.boxes, owners)
  const trueDistances = trueBoxes.sub(origins).div(cells.strides.mul(outwards))
  // The fruit branch's terms would crowd the class out of the features that they share.
  const classGain = head.fruit ? 1 : 0.5
  return {
    box: weighted(tf.sub(1, overlap(splitSides(boxes, 1), splitSides(trueBoxes, 1), options))).mul(7.5),
    class: crossEntropy(cells.logits, scores, focal).mul(known.maximum(weights.step())).sum().div(total).mul(classGain),
    distance: weighted(distanceError(cells, trueDistances, head.bins)).mul(1.5 / 4),
    ...(head.fruit &&
      fruitLoss(head.fruit, maps.fruit, targets as Required<Targets>, {owners, weights: weights.div(total)})),
  }
}

/** With bins, the distribution focal loss (Li et al., 2020): cross-entropy against the two bins around the truth. */
function distanceError({distances, logProbabilities}: CellPredictions, truth: tf.Tensor, bins: number): tf.Tensor {
  if (!logProbabilities) return distances.sub(truth).abs()
  const shares = tf
    .sub(
      1,
      truth
        .clipByValue(0, bins - 1.01)
        .expandDims(2)
        .sub(binDistances(bins))
        .abs(),
    )
    .relu()
  return logProbabilities.mul(shares).sum(2).neg()
}
