// YOLOv5's head: three anchors in each cell, each with a box, an objectness and classes.
import * as tf from '#tfjs'
import {outputConv} from '../layers.js'
import type {Anchors} from '../spec.js'
import {cellsOf, flattened, joinCells, joinChannels} from './cells.js'
import type {AnchorHead} from './head.js'

/** From the centre of the cell, in strides: up to one each way, so that a neighbouring cell can reach the box. */
export const centreOffset = (sigmoid: tf.Tensor) => sigmoid.mul(2).sub(1)

/** From 0 to 4 times the anchor. */
export const anchorMultiple = (sigmoid: tf.Tensor) => sigmoid.mul(2).square()

/** About eight objects in an image of 640 px, of any class. */
function priors(classCount: number, stride: number): number[] {
  const objectness = Math.log(8 / (640 / stride) ** 2)
  return [0, 0, 0, 0, objectness, ...Array(classCount).fill(Math.log(0.6 / (classCount - 0.99)))]
}

export function anchorHead(classNames: string[], strides: number[], anchors: Anchors): AnchorHead {
  const classCount = classNames.length
  const fields = ['x', 'y', 'width', 'height', 'objectness', ...classNames.map((name) => `class ${name}`)]
  return {
    kind: 'anchors',
    strides,
    anchors,
    maps: (scope, features) => ({
      anchors: features.map((x, level) => {
        const outputs = anchors[level].flatMap((_, anchor) => fields.map((field) => `${anchor} ${field}`))
        return outputConv(scope.at(level), x, outputs, priors(classCount, strides[level]))
      }),
    }),
    decode(maps) {
      const slots = maps.anchors.flatMap((map, level) => {
        const cells = cellsOf(map, strides[level])
        return tf.split(flattened(map), anchors[level].length, 1).map((raw, anchor) => {
          const inStrides = anchors[level][anchor].map((side) => side / strides[level])
          return {raw, ...cells, sizes: cells.strides.mul(tf.tensor3d(inStrides, [1, 2, 1]))}
        })
      })
      const all = (key: keyof (typeof slots)[number]) => joinCells(slots.map((slot) => slot[key]))
      const [offsets, sizes, objectness, classes] = tf.split(all('raw').sigmoid(), [2, 2, 1, classCount], 1)
      const centres = centreOffset(offsets).mul(all('strides')).add(all('centres'))
      return {output0: joinChannels([centres, anchorMultiple(sizes).mul(all('sizes')), classes.mul(objectness)])}
    },
  }
}
