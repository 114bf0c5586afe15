// YOLOv5's loss: box and class terms on the matched predictions, and objectness on all of them.
import * as tf from '#tfjs'
import {anchorMultiple, centreOffset} from '../model/heads/anchor-head.js'
import type {AnchorHead} from '../model/heads/head.js'
import {type Matches, matchAnchors} from './anchor-matching.js'
import {crossEntropy} from './cross-entropy.js'
import {knownFor, type LossOptions, type LossTerms, type Targets} from './loss-inputs.js'
import {overlap, type Sides} from './overlap.js'

const LEVEL_WEIGHTS = [4, 1, 0.4]

export function anchorLoss(head: AnchorHead, maps: tf.Tensor4D[], targets: Targets, options: LossOptions): LossTerms {
  const levels = maps.map((map, level) =>
    levelLoss(map, matchAnchors(targets, map, head.strides[level], head.anchors[level]), targets, options),
  )
  const {gains = {objectness: 1, class: 1}} = options
  const size = maps[0].shape[1] * head.strides[0]
  const total = (terms: tf.Tensor[], gain: number) => tf.addN(terms).mul((gain * 3) / levels.length)
  return {
    box: total(
      levels.map(({box}) => box),
      0.05,
    ),
    objectness: total(
      levels.map(({objectness}, level) => objectness.mul(LEVEL_WEIGHTS[level])),
      gains.objectness * (size / 640) ** 2,
    ),
    class: total(
      levels.map((level) => level.class),
      (gains.class * 0.5 * targets.known.shape[3]) / 80,
    ),
  }
}

function levelLoss(map: tf.Tensor4D, matches: Matches, targets: Targets, options: LossOptions) {
  const {rows, matched, truth, anchorSize} = matches
  const classCount = targets.known.shape[3]
  const all = map.reshape([-1, 5 + classCount])
  const picked = all
    .gather(rows.flatten())
    .transpose()
    .reshape([-1, ...rows.shape])
  const [place, classLogits] = [picked.slice(0, 4), picked.slice(5)]
  const [x, y, width, height] = tf.split(place.sigmoid(), 4).map((part) => part.reshape(rows.shape))

  const centre = [x, y].map(centreOffset)
  const half = [width, height].map((side, axis) => anchorMultiple(side).mul(anchorSize[axis].mul(0.5)))
  const predicted: Sides = [
    centre[0].sub(half[0]),
    centre[1].sub(half[1]),
    centre[0].add(half[0]),
    centre[1].add(half[1]),
  ]
  const quality = overlap(predicted, truth, options)
  const meanOverMatches = (loss: tf.Tensor) => loss.mul(matched).sum().div(matched.sum().maximum(1))
  const trueClasses = targets.classes.reshape([-1, classCount]).transpose().reshape([classCount, 1, 1, -1])

  // Where two boxes share a prediction, its objectness aims at the mean of their overlaps.
  const byRow = (values: tf.Tensor) => tf.unsortedSegmentSum(values.flatten(), rows.flatten(), all.shape[0])
  const counts = byRow(matched)
  const objectTargets = byRow(options.detach(quality).relu().mul(matched)).div(counts.maximum(1))
  return {
    box: meanOverMatches(tf.sub(1, quality)),
    class: meanOverMatches(crossEntropy(classLogits, trueClasses, options.focal)).div(classCount),
    objectness: objectnessLoss(all, objectTargets, counts.step(), knownFor(map, targets), options),
  }
}

/** Where only some classes are labelled, a cell may hold an object, but not of those classes: their scores must be low. */
function objectnessLoss(
  all: tf.Tensor,
  targets: tf.Tensor,
  isMatched: tf.Tensor,
  known: tf.Tensor4D,
  {focal}: LossOptions,
) {
  const classCount = known.shape[3]
  const cells = known.size / classCount
  const fields = all
    .reshape([cells, -1])
    .transpose()
    .reshape([-1, 5 + classCount, cells])
  const [objectness, classes] = [fields.slice([0, 4, 0], [-1, 1, -1]), fields.slice([0, 5, 0])]
  const likeObjectness = (byRow: tf.Tensor) => byRow.reshape([cells, -1]).transpose().reshape(objectness.shape)

  const knownClasses = known.reshape([cells, classCount]).transpose()
  const isCertain = likeObjectness(isMatched).maximum(knownClasses.min(0))
  const certain = crossEntropy(objectness, likeObjectness(targets), focal).mul(isCertain)
  const scores = classes
    .sigmoid()
    .mul(objectness.sigmoid())
    .mul(1 - 2e-6)
    .add(1e-6)
  const scoreLogits = scores.div(tf.sub(1, scores)).log()
  const partial = crossEntropy(scoreLogits, tf.scalar(0), focal).mul(tf.sub(1, isCertain).mul(knownClasses))
  return certain.sum().add(partial.sum()).div(objectness.size)
}
