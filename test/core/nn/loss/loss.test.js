// Whole losses: their values by hand, and their gradients by finite differences.

import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {sizeOf} from '#core/nn/compile/graph.js'
import {lossTerms} from '#core/nn/loss/loss.js'
import {detach} from '#core/nn/model/layers.js'
import {unpack} from '#core/nn/model/weight-layout.js'
import * as tf from '#tfjs'
import {assertClose} from '../../../support/assert.js'
import {elementsOf, targetsOf} from '../../../support/targets.js'
import {assertCompilesRight, dot, mapValues, randomValues, slopeAlong} from '../../../support/tensors.js'

const SIZE = 32
const strides = [8, 16]
const anchors = strides.map((stride) => [
  [stride, stride],
  [2 * stride, 3 * stride],
  [5 * stride, 5 * stride],
])
const HEADS = {
  anchors: {kind: 'anchors', strides, anchors},
  distances: {kind: 'distances', strides, bins: 1},
  bins: {kind: 'distances', strides, bins: 4},
}
const PLAIN = {boxLoss: 'ciou', detach}
const FOCAL = {boxLoss: 'giou', focal: {alpha: 0.13, gamma: 1.4}, detach}

const shapesOf = ({kind, strides, bins}, images) =>
  strides.flatMap((stride) =>
    (kind === 'anchors' ? [21] : [4 * bins, 2]).map((channels) => [images, SIZE / stride, SIZE / stride, channels]),
  )

const named = ({kind}, maps) =>
  kind === 'anchors'
    ? {anchors: maps}
    : {sides: maps.filter((_, at) => at % 2 === 0), scores: maps.filter((_, at) => at % 2 === 1)}

/** Two boxes share cells, and the second class is not labelled in the right half of the second image. */
const labels = () =>
  targetsOf(
    [
      [
        [0, 3, 5, 16, 22],
        [1, 5, 3, 19, 17],
      ],
      [[0, 17, 11, 30, 29]],
    ],
    {
      size: SIZE,
      isKnown: (cell) => !(cell.image === 1 && cell.class === 1 && cell.column > 1),
    },
  )

/** The terms as a function of one vector that holds every map, and a point to try them at. */
function problemOf(head) {
  const specs = shapesOf(head, 2).map((shape) => ({shape}))
  const size = specs.reduce((sum, {shape}) => sum + sizeOf(shape), 0)
  return {
    point: randomValues('maps', size, head.bins === 1 ? [0.2, 1.8] : [-1, 1]),
    termsAt: (vector, options, targets = labels()) =>
      lossTerms(head, named(head, unpack(vector, specs)), targets, options),
  }
}

for (const [headName, head] of Object.entries(HEADS)) {
  for (const [optionsName, options] of Object.entries({plain: PLAIN, focal: FOCAL})) {
    const {point, termsAt} = problemOf(head)

    test(`each ${optionsName} term of a head with ${headName} has the slopes of finite differences`, () => {
      const held = []
      const terms = termsAt(tf.tensor(point), {...options, detach: (x) => held[held.push(x) - 1]})
      for (const term of Object.keys(terms)) {
        const valueAt = (values) => {
          const replay = [...held]
          return tf.tidy(() => termsAt(tf.tensor(values), {...options, detach: () => replay.shift()})[term].arraySync())
        }
        const gradient = tf
          .grad((vector) => termsAt(vector, options)[term])(tf.tensor(point))
          .dataSync()
        const length = Math.sqrt(dot(gradient, gradient))
        assert.ok(length > 0, `${term} teaches nothing`)
        // Random directions also find a slope where the gradient has none.
        const directions = [
          gradient.map((value) => value / length),
          ...[1, 2, 3].map((seed) => randomValues(seed, point.length)),
        ]
        for (const direction of directions)
          assertClose(dot(gradient, direction), slopeAlong(valueAt, point, direction, 2e-3), 0.01 * length, term)
      }
    })

    test(`the ${optionsName} loss of a head with ${headName} compiles, also for images without boxes`, async () => {
      const compute = ({maps, ...targets}) => ({
        ...termsAt(maps, options, targets),
        gradient: tf.grad((vector) => tf.addN(Object.values(termsAt(vector, options, targets))))(maps),
      })
      for (const targets of [labels(), targetsOf([[], []], {size: SIZE})]) {
        const inputs = {maps: {shape: [point.length]}, ...mapValues(targets, ({shape}) => ({shape}))}
        await assertCompilesRight({inputs, compute}, {maps: point, ...elementsOf(targets)}, 1e-4)
      }
    })
  }
}

/** The terms for one image on one level of 4×4 cells, whose maps are filled with `fillers`. */
function termsFor(head, fillers, boxes, isKnown) {
  const level = {...head, strides: [8]}
  const maps = shapesOf(level, 1).map((shape, at) => tf.fill(shape, fillers[at]))
  return mapValues(lossTerms(level, named(head, maps), targetsOf([boxes], {size: SIZE, isKnown}), PLAIN), (term) =>
    term.arraySync(),
  )
}
const softplus = (x) => Math.log(1 + Math.exp(x))
const firstClassOnly = (cell) => cell.class === 0

test("YOLOv5's loss of one small box", () => {
  // Every sigmoid is 0.75, so the one match predicts a square of 2.25 cells around (1, 1). The truth is 0 to 0.75.
  const logit = Math.log(3)
  const quality = 0.75 ** 2 / 2.25 ** 2 - 0.625 ** 2 / 2.25 ** 2
  const terms = termsFor(HEADS.anchors, [logit], [[1, 0, 0, 6, 6]])
  assertClose(terms.box, 3 * 0.05 * (1 - quality), 1e-6)
  assertClose(terms.class, (3 * 0.5 * (2 / 80) * (Math.log(4) + Math.log(4 / 3))) / 2, 1e-6)
  assertClose(terms.objectness, 3 * 4 * (SIZE / 640) ** 2 * (Math.log(4) - (quality * logit) / 48), 1e-7)
})

test('where a class is not labelled, only the scores of the others are pushed down', () => {
  const gain = 3 * 4 * (SIZE / 640) ** 2
  assertClose(termsFor(HEADS.anchors, [0], []).objectness, gain * Math.log(2), 1e-7)
  assertClose(termsFor(HEADS.anchors, [0], [], firstClassOnly).objectness, -gain * Math.log(1 - 0.25), 1e-7)
  assertClose(termsFor(HEADS.anchors, [0], [], () => false).objectness, 0, 0)
  assertClose(termsFor(HEADS.distances, [1, 0], []).class, 0.5 * 32 * Math.log(2), 1e-5)
  assertClose(termsFor(HEADS.distances, [1, 0], [], firstClassOnly).class, 0.5 * 16 * Math.log(2), 1e-5)
})

test('the anchor-free loss of one small box', () => {
  // Only the cell at (12, 12) is in reach. It predicts 16 px around itself, where the truth has 8 px: an IoU of 1/4.
  const box = [[1, 8, 8, 16, 16]]
  const terms = termsFor(HEADS.distances, [1, -1], box)
  assertClose(terms.box, 7.5 * 0.25 * (1 - 0.25), 1e-5)
  assertClose(terms.distance, 1.5 * 0.25 * 0.5, 1e-6)
  assertClose(terms.class, 0.5 * (32 * softplus(-1) + 0.25), 1e-5)
  // That cell is known to hold the box, whatever else is.
  assertClose(termsFor(HEADS.distances, [1, -1], box, () => false).class, 0.5 * (2 * softplus(-1) + 0.25), 1e-6)
  // Four equal bins mean 1.5 strides, which is an IoU of 1/9.
  assertClose(termsFor(HEADS.bins, [0, -1], box).distance, (1.5 / 9) * Math.log(4), 1e-6)
})

test('the fruit outputs are learnt where the label has them, and nowhere else', () => {
  // As above, the one cell counts for 1/4. The label has the second point, at (0.5, −0.1), and a ripeness of 0.8.
  const head = {...HEADS.distances, strides: [8], fruit: {points: ['tip', 'cut'], visible: true, ripeness: true}}
  const [sides, scores, fruit] = [4, 2, 6].map((channels, at) => [tf.fill([1, 4, 4, channels], [1, -1, 0.2][at])])
  const ofFirstBox = (values) =>
    tf.tensor([[values]]).pad([
      [0, 0],
      [0, 2],
      [0, 0],
    ])
  const targets = {
    ...targetsOf([[[1, 8, 8, 16, 16]]], {size: SIZE}),
    fruit: ofFirstBox([0, 0, 0.5, -0.1, 0, 0.8]),
    fruitKnown: ofFirstBox([0, 0, 1, 1, 0, 1]),
  }
  const terms = elementsOf(lossTerms(head, {sides, scores, fruit}, targets, PLAIN))
  assertClose(terms.points, (3 * 0.25 * (0.3 + 0.3)) / 4, 1e-6)
  assertClose(terms.visible, 0, 0)
  assertClose(terms.ripeness, 4 * 0.25 * (softplus(0.2) - 0.8 * 0.2), 1e-6)
})

test.run()
