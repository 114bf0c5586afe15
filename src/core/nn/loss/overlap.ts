// How well boxes overlap. Each side of a box is a tensor of its own, and all broadcast against each other.
import * as tf from '#tfjs'
import type {LossOptions} from './loss-inputs.js'

export type Sides = [left: tf.Tensor, top: tf.Tensor, right: tf.Tensor, bottom: tf.Tensor]

const EPSILON = 1e-7

export function splitSides(boxes: tf.Tensor, axis: number): Sides {
  return tf.split(boxes, 4, axis) as Sides
}

export function sizeOfSides([left, top, right, bottom]: Sides): tf.Tensor[] {
  return [right.sub(left).relu(), bottom.sub(top).relu()]
}

function areaOf(sides: Sides): tf.Tensor {
  const [width, height] = sizeOfSides(sides)
  return width.mul(height)
}

/** Side by side; the gradients of tf.maximum and tf.minimum do not broadcast, so these take equal shapes when one is needed. */
function bounds(a: Sides, b: Sides, near: typeof tf.maximum, far: typeof tf.maximum): Sides {
  return [near(a[0], b[0]), near(a[1], b[1]), far(a[2], b[2]), far(a[3], b[3])]
}

export function intersectionOverUnion(a: Sides, b: Sides): {iou: tf.Tensor; union: tf.Tensor} {
  const shared = areaOf(bounds(a, b, tf.maximum, tf.minimum))
  const union = areaOf(a).add(EPSILON).add(areaOf(b)).sub(shared)
  return {iou: shared.div(union), union}
}

/** GIoU (Rezatofighi et al., 2019) or CIoU (Zheng et al., 2020): 1 for equal boxes, and still sloping when they are apart. */
export function overlap(predicted: Sides, truth: Sides, {boxLoss, detach}: LossOptions): tf.Tensor {
  const {iou, union} = intersectionOverUnion(predicted, truth)
  const [hullWidth, hullHeight] = sizeOfSides(bounds(predicted, truth, tf.minimum, tf.maximum))
  if (boxLoss === 'giou') {
    const hull = hullWidth.mul(hullHeight).add(EPSILON)
    return iou.sub(hull.sub(union).div(hull))
  }
  const centreGap = (axis: number) =>
    predicted[axis]
      .add(predicted[axis + 2])
      .sub(truth[axis].add(truth[axis + 2]))
      .mul(0.5)
  const distance = centreGap(0)
    .square()
    .add(centreGap(1).square())
    .div(hullWidth.square().add(hullHeight.square()).add(EPSILON))
  const [predictedAngle, trueAngle] = [predicted, truth].map((sides) => {
    const [width, height] = sizeOfSides(sides)
    // A wider margin than elsewhere, because the gradient divides by its square.
    return width.div(height.add(1e-4)).atan()
  })
  const aspect = trueAngle
    .sub(predictedAngle)
    .square()
    .mul(4 / Math.PI ** 2)
  const tradeOff = detach(aspect.div(aspect.sub(iou).add(1 + 1e-6)))
  return iou.sub(distance).sub(aspect.mul(tradeOff))
}
