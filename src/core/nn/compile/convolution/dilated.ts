// A dilated convolution, as ONNX's own operator on every target. Its gradients are in gradients.ts.
import {backend_util, type Conv2DAttrs} from '#tfjs'
import type {Value} from '../graph.js'
import {type Context, fromNchw, NCHW, shapeOf, stored, type Traced} from '../traced.js'
import type {Shape4} from './geometry.js'

/** `weights` are OIHW, and work in groups if they have fewer inputs than `x`. */
export function dilatedConvolution(
  context: Context,
  x: Traced,
  weights: Value,
  options: Conv2DAttrs,
  bias?: Value,
): Traced {
  const {graph} = context
  const [outputs, inputs, ...sides] = weights.shape
  const [input, kernel] = [shapeOf(x), [...sides, inputs, outputs]] as Shape4[]
  const info = backend_util.computeConv2DInfo(input, kernel, options.strides, options.dilations ?? 1, options.pad)
  const {top, left, bottom, right} = info.padInfo
  const attributes = {
    kernel_shape: sides,
    strides: [info.strideHeight, info.strideWidth],
    dilations: [info.dilationHeight, info.dilationWidth],
    pads: [top, left, bottom, right],
    group: input[3] / inputs,
  }
  const shape = NCHW.map((axis) => info.outShape[axis])
  const value = graph.node('Conv', [stored(graph, x, NCHW), weights, ...(bias ? [bias] : [])], shape, attributes)
  return {
    ...fromNchw(context, value),
    withBias: bias ? undefined : (added) => dilatedConvolution(context, x, weights, options, added),
  }
}
