// Gradients that TensorFlow.js lacks (dilated convolutions) or gets wrong (average pooling at a padded border, and
// bilinear resizing with half-pixel centres). They are written in its own operations, so they hold on every backend.
import * as tf from '#tfjs'
import {isDilated} from './convolution/geometry.js'
import {axesUpTo} from './traced.js'

type Attributes = tf.Conv2DAttrs & tf.AvgPoolAttrs & tf.ResizeBilinearAttrs
type Gradient = (dy: tf.Tensor4D, inputs: tf.Tensor4D[], attributes: Attributes) => ReturnType<tf.GradFunc> | undefined

/** Where `gradient` gives nothing, TensorFlow.js's own applies. */
function override(kernelName: string, gradient: Gradient): void {
  const own = tf.getGradient(kernelName)
  const gradFunc: tf.GradFunc = (dy, saved, attributes) =>
    gradient(dy as tf.Tensor4D, saved as tf.Tensor4D[], attributes as never) ?? own.gradFunc(dy, saved, attributes)
  tf.registerGradient({...own, gradFunc})
}

/**
 * Of y[i, j] = Σ down(i, a) · across(j, b) · x[a, b], which is what pooling and resizing are: dx = downᵀ · dy · across.
 * `weightOf` gives the share of input `from` in output `to`, along the height (axis 0) or the width.
 */
function separableGradient(
  dy: tf.Tensor4D,
  x: tf.Tensor4D,
  weightOf: (axis: number, to: number, from: number) => number,
) {
  const [batch, height, width, channels] = x.shape
  const [down, across] = [0, 1].map((axis) => {
    const [inputs, outputs] = [x, dy].map(({shape}) => axesUpTo(shape[axis + 1]))
    return tf.tensor3d([inputs.map((from) => outputs.map((to) => weightOf(axis, to, from)))])
  })
  const rows = tf.matMul(down, dy.reshape([batch, dy.shape[1], -1]))
  return tf.matMul(across, rows.reshape([batch * height, -1, channels])).reshape([batch, height, width, channels])
}

override(tf.AvgPool, (dy, [x], {filterSize, strides, pad, dimRoundingMode}) => {
  const info = tf.backend_util.computePool2DInfo(x.shape, filterSize, strides, 1, pad, dimRoundingMode)
  const axes = [
    [info.strideHeight, info.padInfo.top, info.filterHeight],
    [info.strideWidth, info.padInfo.left, info.filterWidth],
  ]
  const weightOf = (axis: number, to: number, from: number) => {
    const [stride, before, taps] = axes[axis]
    const [start, end] = [Math.max(0, to * stride - before), Math.min(x.shape[axis + 1], to * stride - before + taps)]
    return from >= start && from < end ? 1 / (end - start) : 0
  }
  return {x: () => separableGradient(dy, x, weightOf)}
})

override(tf.ResizeBilinear, (dy, [x], {alignCorners, halfPixelCenters}) => {
  const weightOf = (axis: number, to: number, from: number) => {
    const [inputs, outputs] = [x.shape[axis + 1], dy.shape[axis + 1]]
    const step = alignCorners && outputs > 1 ? (inputs - 1) / (outputs - 1) : inputs / outputs
    const place = halfPixelCenters ? (to + 0.5) * step - 0.5 : to * step
    return Math.max(0, 1 - Math.abs(Math.min(Math.max(place, 0), inputs - 1) - from))
  }
  return {images: () => separableGradient(dy, x, weightOf)}
})

/** dx is the same convolution of dy with the kernel turned round, and each tap's gradient pairs dy with a shifted x. */
function dilatedGradient(isDepthwise: boolean): Gradient {
  return (dy, [x, filter], attributes) => {
    if (!isDilated(attributes)) return undefined
    const {dilations = 1, pad} = attributes
    const info = tf.backend_util.computeConv2DInfo(x.shape, filter.shape, 1, dilations, pad)
    const {top, bottom, left, right} = info.padInfo
    const [rows, columns, inputs] = filter.shape
    const padded = (map: tf.Tensor4D, down: [number, number], across: [number, number]) =>
      tf.pad(map, [[0, 0], down, across, [0, 0]])
    return {
      x() {
        const [high, wide] = [info.effectiveFilterHeight - 1, info.effectiveFilterWidth - 1]
        const spread = padded(dy, [high - top, high - bottom], [wide - left, wide - right])
        const turned = filter.gather(axesUpTo(rows).reverse(), 0).gather(axesUpTo(columns).reverse(), 1)
        return isDepthwise
          ? tf.depthwiseConv2d(spread, turned, 1, 'valid', 'NHWC', dilations)
          : tf.conv2d(spread, turned.transpose<tf.Tensor4D>([0, 1, 3, 2]), 1, 'valid', 'NHWC', dilations)
      },
      filter() {
        const [source, outputs] = [padded(x, [top, bottom], [left, right]), dy.reshape([-1, dy.shape[3]])]
        const taps = axesUpTo(rows * columns).map((tap) => {
          const corner = [0, Math.floor(tap / columns) * info.dilationHeight, (tap % columns) * info.dilationWidth, 0]
          const read = source.slice(corner, [-1, dy.shape[1], dy.shape[2], -1]).reshape([-1, inputs])
          return isDepthwise ? read.mul(outputs).sum(0) : tf.matMul(read, outputs, true)
        })
        return tf.concat(taps).reshape(filter.shape)
      },
    }
  }
}

override(tf.Conv2D, dilatedGradient(false))
override(tf.DepthwiseConv2dNative, dilatedGradient(true))
