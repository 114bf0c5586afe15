// YOLOv5's matching: a box is learnt in its own cell and the two nearest, by each anchor within a side ratio of 4.
import * as tf from '#tfjs'
import type {Anchors} from '../model/spec.js'
import type {Targets} from './loss-inputs.js'
import {type Sides, sizeOfSides, splitSides} from './overlap.js'

export const MAX_ANCHOR_RATIO = 4

/** Each tensor is `[anchors, 3 cells, boxes of all images]`, or broadcasts to that. Lengths are in strides. */
export interface Matches {
  /** The prediction's row in the map, seen as `[images · height · width · anchors, fields]`. */
  rows: tf.Tensor
  /** 1 for a match, 0 for padding and for anchors that do not fit. */
  matched: tf.Tensor
  /** The box, from the centre of the cell. */
  truth: Sides
  anchorSize: tf.Tensor[]
}

export function matchAnchors(
  {boxes, classes}: Targets,
  map: tf.Tensor4D,
  stride: number,
  anchors: Anchors[number],
): Matches {
  const [images, height, width] = map.shape
  const sides = splitSides(boxes.div(stride).reshape([1, -1, 4]).transpose([2, 0, 1]), 0)
  const anchorSize = [0, 1].map((axis) =>
    tf.tensor(
      anchors.map((anchor) => anchor[axis] / stride),
      [anchors.length, 1, 1],
    ),
  )

  const fits = sizeOfSides(sides).map((side, axis) => {
    const ratio = side.div(anchorSize[axis])
    return ratio.less(MAX_ANCHOR_RATIO).logicalAnd(ratio.greater(1 / MAX_ANCHOR_RATIO))
  })
  const [columns, lines] = [width, height].map((count, axis) => {
    const centre = sides[axis].add(sides[axis + 2]).mul(0.5)
    const own = centre.floor()
    const nearest = own.add(centre.sub(own).greaterEqual(0.5).toFloat().mul(2).sub(1))
    const cells = tf.concat([own, own, own].with(axis + 1, nearest), 1)
    const inside = cells.clipByValue(0, count - 1)
    return {cells: inside, exists: inside.equal(cells)}
  })
  const isBox = classes.sum(2).reshape([1, 1, -1])
  const matched = [...fits, columns.exists, lines.exists]
    .reduce((all, each) => all.logicalAnd(each))
    .toFloat()
    .mul(isBox)

  const image = tf.tensor1d(Array.from({length: isBox.size}, (_, box) => Math.floor((box * images) / isBox.size)))
  const cell = lines.cells.add(image.mul(height)).mul(width).add(columns.cells)
  const rows = cell.mul(anchors.length).add(tf.tensor([...anchors.keys()], [anchors.length, 1, 1]))
  const truth = sides.map((side, index) => side.sub([columns, lines][index % 2].cells.add(0.5)).mul(matched)) as Sides
  return {rows: rows.toInt(), matched, truth, anchorSize}
}
