// The plain layers that blocks are made of. Activations are NHWC and kernels HWIO.
import * as tf from '#tfjs'
import '../compile/gradients.js'
import type {Scope} from './scope.js'

export interface ConvOptions {
  channels: number
  /** Its side, or at stride 1 its height and width. */
  kernel?: number | [number, number]
  stride?: number
  groups?: number
  /** The step between the kernel's taps, at stride 1. */
  dilation?: number
}

/** The axes of height and width. */
export const PLANE = [1, 2]

export function channelsOf(x: tf.Tensor4D): number {
  return x.shape[3]
}

export function kernelOf(scope: Scope, x: tf.Tensor4D, {channels, kernel = 1, groups = 1}: ConvOptions): tf.Tensor4D {
  const sides = typeof kernel === 'number' ? [kernel, kernel] : kernel
  return scope.weight('kernel', {shape: [...sides, channelsOf(x) / groups, channels], role: 'kernel'})
}

/** The options of a convolution that filters each channel of `x` alone. */
export function depthwise(x: tf.Tensor4D, kernel: ConvOptions['kernel']): ConvOptions {
  return {channels: channelsOf(x), groups: channelsOf(x), kernel}
}

/** Pads evenly on all sides, which TensorFlow's `same` does not at stride 2. A kernel with fewer inputs than `x` works in groups. */
export function convolve(
  x: tf.Tensor4D,
  kernel: tf.Tensor4D,
  stride = 1,
  bias?: tf.Tensor1D,
  dilation = 1,
): tf.Tensor4D {
  if (stride > 1 && dilation > 1) throw new Error('a convolution cannot have both a stride and a dilation')
  const groups = channelsOf(x) / kernel.shape[2]
  if (groups > 1 && groups === channelsOf(x) && groups === kernel.shape[3] && stride === 1) {
    const result = tf.depthwiseConv2d(x, kernel.transpose<tf.Tensor4D>([0, 1, 3, 2]), 1, 'same', 'NHWC', dilation)
    return bias ? result.add(bias) : result
  }
  if (groups > 1) {
    const [inputs, kernels] = [x, kernel].map((whole) => tf.split<tf.Tensor4D>(whole, groups, 3))
    const biases = bias && tf.split<tf.Tensor1D>(bias, groups)
    return join(inputs.map((input, group) => convolve(input, kernels[group], stride, biases?.[group], dilation)))
  }
  const margin = Math.ceil((kernel.shape[0] - stride) / 2)
  const result =
    stride === 1
      ? tf.conv2d(x, kernel, 1, 'same', 'NHWC', dilation)
      : tf.conv2d(padSides(x, margin, margin), kernel, stride, 'valid')
  return bias ? result.add(bias) : result
}

/** Zeros before and after the height and the width. */
export function padSides(x: tf.Tensor4D, before: number, after: number): tf.Tensor4D {
  const sides: [number, number] = [before, after]
  return tf.pad(x, [[0, 0], sides, sides, [0, 0]])
}

export function conv(scope: Scope, x: tf.Tensor4D, options: ConvOptions): tf.Tensor4D {
  return convolve(x, kernelOf(scope, x, options), options.stride, undefined, options.dilation)
}

export function biasedConv(scope: Scope, x: tf.Tensor4D, options: ConvOptions): tf.Tensor4D {
  const bias = scope.weight<tf.Tensor1D>('bias', {shape: [options.channels], role: 'bias', initial: [0]})
  return convolve(x, kernelOf(scope, x, options), options.stride, bias, options.dilation)
}

/** A head's last layer: a 1×1 convolution to named outputs. `initialBias` is repeated to fill them. */
export function outputConv(scope: Scope, x: tf.Tensor4D, outputs: string[], initialBias: number[]): tf.Tensor4D {
  const kernel = scope.weight<tf.Tensor4D>('kernel', {
    shape: [1, 1, channelsOf(x), outputs.length],
    role: 'kernel',
    outputs,
  })
  const bias = scope.weight<tf.Tensor1D>('bias', {shape: [outputs.length], role: 'bias', initial: initialBias, outputs})
  return convolve(x, kernel, 1, bias)
}

/** y = x·σ(x), and dy/dx = y + σ·(1 − y). */
export function silu(input: tf.Tensor4D): tf.Tensor4D {
  return tf.customGrad((...inputs) => {
    const [x, save] = inputs as [tf.Tensor4D, tf.GradSaveFunc]
    const gate = x.sigmoid()
    const value = x.mul<tf.Tensor4D>(gate)
    save([gate, value])
    return {value, gradFunc: (dy, [gate, y]) => tf.sub(1, y).mul(gate).add(y).mul(dy)}
  })(input) as tf.Tensor4D
}

/** The gradient reads the output, which the next layer keeps anyway, so the input can be freed. */
export function relu(input: tf.Tensor4D): tf.Tensor4D {
  return tf.customGrad((...inputs) => {
    const [x, save] = inputs as [tf.Tensor4D, tf.GradSaveFunc]
    const value = x.relu()
    save([value])
    return {value, gradFunc: (dy, [y]) => y.step().mul(dy)}
  })(input) as tf.Tensor4D
}

/** x·Φ(x) (Hendrycks and Gimpel, 2016). */
export function gelu(x: tf.Tensor4D): tf.Tensor4D {
  return x.mul(tf.erf(x.div(Math.SQRT2)).add(1)).mul(0.5)
}

/** x·tanh(softplus(x)) (Misra, 2019). */
export function mish(x: tf.Tensor4D): tf.Tensor4D {
  return x.mul(x.softplus().tanh())
}

/** Normalises each pixel, or each token, over its channels (Ba et al., 2016). */
export function layerNorm<T extends tf.Tensor>(scope: Scope, x: T): T {
  const shape = x.shape.slice(-1)
  const gain = scope.weight('gain', {shape, role: 'gain', initial: [1]})
  const bias = scope.weight('bias', {shape, role: 'bias', initial: [0]})
  const centred = x.sub(x.mean(-1, true))
  return centred.mul(centred.square().mean(-1, true).add(1e-5).rsqrt()).mul(gain).add(bias)
}

export function hardSigmoid(x: tf.Tensor4D): tf.Tensor4D {
  return tf.clipByValue(x.div(6).add<tf.Tensor4D>(0.5), 0, 1)
}

export function hardSwish(x: tf.Tensor4D): tf.Tensor4D {
  return x.mul(hardSigmoid(x))
}

export function maxAndMean(x: tf.Tensor4D, axes: number | number[]): tf.Tensor4D[] {
  return [x.max(axes, true), x.mean(axes, true)]
}

/** From the mean of each channel of each image. */
export function deviations(x: tf.Tensor4D): {centred: tf.Tensor4D; variance: tf.Tensor4D} {
  const centred = x.sub<tf.Tensor4D>(x.mean(PLANE, true))
  return {centred, variance: centred.square().mean(PLANE, true)}
}

export function join(parts: tf.Tensor4D[]): tf.Tensor4D {
  return tf.concat(parts, 3)
}

export function upsample(x: tf.Tensor4D, factor = 2): tf.Tensor4D {
  return tf.image.resizeNearestNeighbor(x, [x.shape[1] * factor, x.shape[2] * factor])
}

/** The same values, through which no gradient flows. */
export function detach<T extends tf.Tensor>(x: T): T {
  return tf.customGrad(() => ({value: x.clone(), gradFunc: () => []}))()
}
