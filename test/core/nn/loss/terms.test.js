// The parts of the losses, against numbers worked by hand.

import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {matchAnchors} from '#core/nn/loss/anchor-matching.js'
import {crossEntropy} from '#core/nn/loss/cross-entropy.js'
import {knownFor} from '#core/nn/loss/loss-inputs.js'
import {overlap} from '#core/nn/loss/overlap.js'
import {assignCells, ofOwners} from '#core/nn/loss/task-aligned.js'
import * as tf from '#tfjs'
import {assertClose} from '../../../support/assert.js'
import {targetsOf} from '../../../support/targets.js'

const overlapOf = (boxLoss, ...boxes) =>
  overlap(...boxes.map((box) => box.map((side) => tf.scalar(side))), {boxLoss, detach: (x) => x}).dataSync()

test('GIoU and CIoU', () => {
  // They share 1 of 4 + 8 − 1 = 11, in a hull of 5×3. Their centres are (2, 1) apart.
  const [square, wide] = [
    [0, 0, 2, 2],
    [1, 1, 5, 3],
  ]
  assertClose(overlapOf('giou', square, wide), 1 / 11 - (15 - 11) / 15, 1e-6)
  const aspect = (4 / Math.PI ** 2) * (Math.atan(2) - Math.PI / 4) ** 2
  assertClose(overlapOf('ciou', square, wide), 1 / 11 - 5 / 34 - aspect ** 2 / (aspect + 10 / 11), 1e-6)
  assertClose(overlapOf('giou', square, [4, 0, 6, 2]), -4 / 12, 1e-6)
  assertClose(overlapOf('ciou', square, [4, 0, 6, 2]), -16 / 40, 1e-6)
  for (const kind of ['giou', 'ciou']) assertClose(overlapOf(kind, wide, wide), 1, 1e-6)
})

test('cross-entropy, plain and focal, with hard and soft targets', () => {
  // p = 0.75
  const [logits, targets] = [tf.fill([3], Math.log(3)), tf.tensor([1, 0, 0.4])]
  const plain = [-Math.log(0.75), -Math.log(0.25), -0.4 * Math.log(0.75) - 0.6 * Math.log(0.25)]
  assertClose(crossEntropy(logits, targets).dataSync(), plain, 1e-6)
  const focal = [0.13 * 0.25 ** 1.4, 0.87 * 0.75 ** 1.4, 0.574 * 0.55 ** 1.4].map((factor, at) => factor * plain[at])
  assertClose(crossEntropy(logits, targets, {alpha: 0.13, gamma: 1.4}).dataSync(), focal, 1e-6)
})

test('the focal loss has a finite slope at logits that are sure', () => {
  const slope = tf.grad((logits) => crossEntropy(logits, tf.tensor([1, 0, 0, 1]), {alpha: 0.25, gamma: 0.5}))
  assertClose(slope(tf.tensor([60, -60, 60, -60])).dataSync(), [0, 0, 0.75, -0.25], 1e-5)
})

/** `image row column anchor: the box from that cell's centre` for each match, on 4×4 cells of 8 px. */
function matchesOf(images) {
  const anchors = [
    [8, 8],
    [16, 40],
    [64, 64],
  ]
  const {rows, matched, truth} = matchAnchors(
    targetsOf(images, {size: 32}),
    tf.zeros([images.length, 4, 4, 21]),
    8,
    anchors,
  )
  const sides = truth.map((side) => side.dataSync())
  const place = (row) => [row / 48, (row / 12) % 4, (row / 3) % 4, row % 3].map(Math.floor).join(' ')
  return [...rows.dataSync()]
    .flatMap((row, at) => (matched.dataSync()[at] ? `${place(row)}: ${sides.map((side) => side[at])}` : []))
    .sort()
}

test('a box is matched in its own cell and the two nearest, by the anchors that fit', () => {
  // Its centre is at (1.25, 2.75) cells. 8 px is a fifth of the second anchor's height, so only the first fits.
  assert.equal(matchesOf([[], [[0, 6, 18, 14, 26]]]), [
    '1 2 0 0: 0.25,-0.25,1.25,0.75',
    '1 2 1 0: -0.75,-0.25,0.25,0.75',
    '1 3 1 0: -0.75,-1.25,0.25,-0.25',
  ])
})

test('a box in a corner has no neighbours outside the map, and padding matches nothing', () => {
  assert.equal(matchesOf([[[1, 0, 0, 6, 6]], []]), ['0 0 0 0: -0.5,-0.5,0.25,0.25'])
  const anchorsOf = (matches) => [...new Set(matches.map((match) => match[6]))]
  assert.equal(anchorsOf(matchesOf([[[1, 2, 2, 22, 22]]])), ['0', '1', '2'])
  assert.equal(anchorsOf(matchesOf([[[1, 0, 0, 32, 16]]])), ['1'])
})

/** Twelve cells in a row, at x = 4, 12, …, each predicting its box of `predicted` with a score of 0.25. */
function assigned(boxes, predicted) {
  const centres = tf.tensor([[predicted.map((_, cell) => 4 + 8 * cell), predicted.map(() => 4)]])
  const sides = tf.split(tf.tensor([predicted]).transpose([0, 2, 1]), 4, 1)
  const targets = targetsOf([boxes], {size: 96})
  const {scores, owners} = assignCells(tf.fill([1, 2, 12], 0.25), sides, centres, targets)
  return {scores: scores.arraySync()[0], boxes: ofOwners(targets.boxes, owners).transpose([0, 2, 1]).arraySync()[0]}
}
const twelve = (make) => Array.from({length: 12}, (_, cell) => make(cell))

test('a box gets its ten best cells, with scores that fall as the sixth power of IoU', () => {
  const iou = (cell) => (cell + 9) / 24
  const {scores, boxes} = assigned(
    [[1, 0, 0, 96, 8]],
    twelve((cell) => [0, 0, 96 * iou(cell), 8]),
  )
  assertClose(
    scores[1],
    twelve((cell) => (cell < 2 ? 0 : iou(11) * (iou(cell) / iou(11)) ** 6)),
    1e-6,
  )
  assert.equal(
    scores[0],
    twelve(() => 0),
  )
  assert.equal(
    boxes,
    twelve((cell) => (cell < 2 ? [0, 0, 0, 0] : [0, 0, 96, 8])),
  )
})

test('a cell outside a box is not its, and a cell in two goes to the one that it overlaps more', () => {
  const {scores, boxes} = assigned(
    [
      [0, 0, 0, 24, 8],
      [1, 16, 0, 32, 8],
    ],
    twelve(() => [8, 0, 32, 8]),
  )
  assertClose(
    scores[0],
    twelve((cell) => (cell < 2 ? 16 / 32 : 0)),
    1e-6,
  )
  assertClose(
    scores[1],
    twelve((cell) => (cell === 2 || cell === 3 ? 16 / 24 : 0)),
    1e-6,
  )
  assert.equal(boxes[2], [16, 0, 32, 8])
})

test('a box between the centres of cells is still learnt', () => {
  const {scores} = assigned(
    [[0, 6, 2, 10, 6]],
    twelve(() => [4, 0, 12, 8]),
  )
  assertClose(
    scores[0],
    twelve((cell) => (cell < 2 ? 16 / 64 : 0)),
    1e-6,
  )
})

test('a coarse cell is known only if all of it is', () => {
  const known = tf.tensor([1, 1, 1, 1, 1, 1, 0, 1], [1, 2, 4, 1])
  assert.equal([...knownFor(tf.zeros([1, 1, 2, 7]), {known}).dataSync()], [1, 0])
})

test.run()
