// A branch beside a head, which gives each cell's outline, points, visible share and ripeness.
// Nothing else reads it, so it can be cut from the graph when only boxes are wanted.
import * as tf from '#tfjs'
import type {FruitOutputs} from '../../../base/documents/model.js'
import {type FruitOutput, fruitChannels, listFruitOutputs} from '../fruit-outputs.js'
import {outputConv} from '../layers.js'
import type {Scope} from '../scope.js'
import {allCells} from './cells.js'
import type {DistanceHead} from './head.js'

/** Cuts `[batch, channels, cells]` into one tensor for each output. */
export function splitFruit(all: tf.Tensor, outputs: FruitOutput[]): tf.Tensor3D[] {
  const sizes = outputs.map(({channels}) => channels.length)
  return tf.split(all, sizes, 1)
}

/** `tower` is the layers between a level's features and its last convolution. */
export function withFruitBranch(
  head: DistanceHead,
  fruit: FruitOutputs | undefined,
  tower: (scope: Scope, x: tf.Tensor4D) => tf.Tensor4D,
): DistanceHead {
  const outputs = listFruitOutputs(fruit)
  if (outputs.length === 0) return head
  const initial = outputs.flatMap(({channels, initial}) => channels.map(() => initial))
  return {
    ...head,
    fruit,
    maps: (scope, features) => ({
      ...head.maps(scope, features),
      fruit: features.map((x, level) =>
        outputConv(scope.at(level, 'fruit'), tower(scope.at(level, 'fruitTower'), x), fruitChannels(fruit), initial),
      ),
    }),
    decode(maps) {
      const boxes = head.decode(maps)
      const raw = splitFruit(allCells(maps.fruit), outputs)
      const decoded = outputs.map(({name, kind}, at) => [name, kind === 'share' ? raw[at].sigmoid() : raw[at]])
      return {...boxes, ...Object.fromEntries(decoded)}
    },
  }
}
