// The anchor-free head: each cell gives its distance to the four sides of a box, and a score for each class.
import * as tf from '#tfjs'
import {detach, outputConv} from '../layers.js'
import type {Scope} from '../scope.js'
import {allCells, cellsOf, joinCells, joinChannels} from './cells.js'
import type {DistanceHead, Maps} from './head.js'

/** The layers between a level's features and its two last convolutions. */
type Towers = (scope: Scope, x: tf.Tensor4D) => {box: tf.Tensor4D; score: tf.Tensor4D}

export interface CellPredictions {
  /** `[batch, 4, cells]`: to the left, top, right and bottom, in strides. */
  distances: tf.Tensor
  /** `[batch, 4, bins, cells]`, where there are bins. */
  logProbabilities?: tf.Tensor
  /** `[batch, classes, cells]` */
  logits: tf.Tensor
  centres: tf.Tensor
  strides: tf.Tensor
}

/** `[bins, 1]`: the distance that each bin stands for. */
export const binDistances = (bins: number) => tf.tensor2d([...Array(bins).keys()], [bins, 1])

export function readCells({bins, strides}: DistanceHead, maps: Maps): CellPredictions {
  const [sides, logits] = [maps.sides, maps.scores].map(allCells)
  const levels = strides.map((stride, level) => cellsOf(maps.sides[level], stride))
  const cells = {
    logits,
    centres: joinCells(levels.map((level) => level.centres)),
    strides: joinCells(levels.map((level) => level.strides)),
  }
  if (bins === 1) return {...cells, distances: sides}
  const binned = sides.reshape([sides.shape[0], 4, bins, -1])
  const shifted = binned.sub(detach(binned).max(2, true))
  const weights = shifted.exp()
  const total = weights.sum(2, true)
  const distances = weights.div(total).mul(binDistances(bins)).sum(2)
  return {...cells, distances, logProbabilities: shifted.sub(total.log())}
}

export function distanceHead(classes: string[], strides: number[], bins: number, towers: Towers): DistanceHead {
  const sides = ['left', 'top', 'right', 'bottom'].flatMap((side) =>
    Array.from({length: bins}, (_, bin) => `${side} ${bin}`),
  )
  const head: DistanceHead = {
    kind: 'distances',
    strides,
    bins,
    maps(scope, features) {
      const levels = features.map((x, level) => {
        const {box, score} = towers(scope.at(level), x)
        // Boxes start four strides wide, and scores at about five objects in an image of 640 px.
        const prior = Math.log(5 / classes.length / (640 / strides[level]) ** 2)
        return {
          sides: outputConv(scope.at(level, 'box'), box, sides, [2]),
          scores: outputConv(scope.at(level, 'score'), score, classes, [prior]),
        }
      })
      return {sides: levels.map((level) => level.sides), scores: levels.map((level) => level.scores)}
    },
    decode(maps) {
      const cells = readCells(head, maps)
      const [before, after] = tf.split(cells.distances.mul(cells.strides), 2, 1)
      const centres = after.sub(before).mul(0.5).add(cells.centres)
      return {output0: joinChannels([centres, before.add(after), cells.logits.sigmoid()])}
    },
  }
  return head
}
