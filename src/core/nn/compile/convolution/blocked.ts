// ONNX Runtime's direct convolution, which computes output channels in blocks as wide as a vector register. It runs
// near the processor's limit, where its matrix products reach two thirds. The runtime picks it only for constant kernels.
// Given fewer input channels than a block, it reads them as plain planes. So an NHWC image is passed as one plane whose
// rows are `width · channels` long, and needs no reordering.

import type {Graph, Shape, Value} from '../graph.js'
import type {Attributes} from '../proto.js'
import {convAttributes, type Geometry} from './geometry.js'

export const BLOCKED_DOMAIN = 'com.microsoft.nchwc'

export const wholeBlocks = (channels: number, block: number) => Math.ceil(channels / block) * block

/** From NHWC to NCHW in blocks. */
export function inBlocks(graph: Graph, x: Value, block: number): Value {
  const [batch, height, width, channels] = x.shape
  const shape = [batch, wholeBlocks(channels, block), height, width]
  return graph.node(`${BLOCKED_DOMAIN}:ReorderInput`, [x], shape, {channels_last: 1})
}

/** `planes` is NCHW, in blocks unless it has fewer channels than one, and `filters` is OIHW in blocks. The result is NHWC, of the given shape. */
export function correlate(graph: Graph, planes: Value, filters: Value, shape: Shape, attributes: Attributes): Value {
  const [batch, height, width, channels] = shape
  const blocks = [batch, filters.shape[0], height, width]
  const result = graph.node(`${BLOCKED_DOMAIN}:Conv`, [planes, filters], blocks, attributes)
  return graph.node(`${BLOCKED_DOMAIN}:ReorderOutput`, [result], shape, {channels, channels_last: 1})
}

export function blockedConvolution(graph: Graph, x: Value, kernel: Value, geometry: Geometry, block: number): Value {
  const [batch, height, width, inputs] = x.shape
  const [down, across] = geometry
  const outputs = kernel.shape[3]
  const allOutputs = wholeBlocks(outputs, block)

  const whole = graph.pad(kernel, [0, 0, 0, 0], [0, 0, 0, allOutputs - outputs])
  const blocks = graph.reshape(whole, [down.taps * across.taps * inputs, allOutputs / block, block])
  const filters = graph.reshape(graph.transpose(blocks, [1, 0, 2]), [allOutputs, 1, down.taps, across.taps * inputs])

  const {strides, pads} = convAttributes(geometry)
  const inElements = (pixels: number, axis: number) => (axis % 2 ? pixels * inputs : pixels)
  const planes = graph.reshape(x, [batch, 1, height, width * inputs])
  return correlate(graph, planes, filters, [batch, down.output, across.output, outputs], {
    strides: strides.map(inElements),
    pads: pads.map(inElements),
  })
}

/**
 * The gradient by the kernel is a convolution too. The images of `x` are its input channels and `dy` is its kernel,
 * dilated by the stride. Each of its results is one tap and input channel, so they come out as HWIO.
 */
export function blockedKernelGradient(graph: Graph, x: Value, dy: Value, geometry: Geometry, block: number): Value {
  const [[batch, , , inputs], [, , , outputs]] = [x.shape, dy.shape]
  if (batch >= block) {
    const [first, second] = [0, 1].map((half) => {
      const [images, gradients] = [x, dy].map((value) => halves(graph, value)[half])
      return blockedKernelGradient(graph, images, gradients, geometry, block)
    })
    return graph.node('Add', [first, second], first.shape)
  }
  const [down, across] = geometry
  const [height, width] = geometry.map(({output, stride, taps}) => (output - 1) * stride + taps)
  // Padding that is negative cuts off what no output read.
  const after = [0, height - down.before - down.input, width - across.before - across.input, 0]
  const planes = graph.reshape(graph.pad(x, [0, down.before, across.before, 0], after), [
    1,
    batch,
    height,
    width * inputs,
  ])

  const allOutputs = wholeBlocks(outputs, block)
  const whole = graph.pad(dy, [0, 0, 0, 0], [0, 0, 0, allOutputs - outputs])
  const stacked = graph.reshape(whole, [1, batch * down.output, across.output, allOutputs])
  const filters = graph.reshape(inBlocks(graph, stacked, block), [allOutputs, batch, down.output, across.output])

  const taps = correlate(graph, planes, filters, [1, down.taps, across.taps * inputs, outputs], {
    dilations: [down.stride, across.stride * inputs],
  })
  return graph.reshape(taps, [down.taps, across.taps, inputs, outputs])
}

function halves(graph: Graph, images: Value): Value[] {
  const sizes = [Math.floor, Math.ceil].map((round) => round(images.shape[0] / 2))
  const results = sizes.map((size) => ({shape: images.shape.with(0, size)}))
  return graph.nodeWithOutputs('Split', [images, graph.integers(sizes)], results, {axis: 0})
}
