// The attentions of the RTF paper. Each multiplies a map by gates that it computes from that map.
import {concat, split, type Tensor4D} from '#tfjs'
import {batchNorm} from '../batch-norm.js'
import {biasedConv, channelsOf, conv, deviations, hardSwish, join, maxAndMean, PLANE, relu} from '../layers.js'
import type {Scope} from '../scope.js'
import {convBlock, convNorm} from './conv-block.js'

/** From one number for each channel, through a narrow layer, to a logit for each. */
export function excite(scope: Scope, pooled: Tensor4D, reduction = 16): Tensor4D {
  const channels = channelsOf(pooled)
  const narrow = relu(biasedConv(scope.at('narrow'), pooled, {channels: Math.ceil(channels / reduction)}))
  return biasedConv(scope.at('widen'), narrow, {channels})
}

/** Squeeze and excitation (Hu et al., 2018): each channel is weighed by what the means of all channels say. */
export function squeezeExcitation(scope: Scope, x: Tensor4D): Tensor4D {
  return x.mul(excite(scope, x.mean(PLANE, true)).sigmoid())
}

/** CBAM (Woo et al., 2018) weighs the channels and then the pixels, each by their maxima and their means. */
export function cbam(scope: Scope, x: Tensor4D): Tensor4D {
  const [ofMaxima, ofMeans] = maxAndMean(x, PLANE).map((pooled) => excite(scope, pooled))
  const weighed = x.mul<Tensor4D>(ofMaxima.add(ofMeans).sigmoid())
  return weighed.mul(conv(scope.at('pixels'), join(maxAndMean(weighed, 3)), {channels: 1, kernel: 7}).sigmoid())
}

const swapSides = (x: Tensor4D) => x.transpose<Tensor4D>([0, 2, 1, 3])

/** Coordinate attention (Hou et al., 2021): each channel has a gate for every row and one for every column. */
export function coordinateAttention(scope: Scope, x: Tensor4D): Tensor4D {
  const channels = channelsOf(x)
  const narrow = (strip: Tensor4D) =>
    convBlock(scope.at('shared'), strip, {channels: Math.max(8, Math.ceil(channels / 32))}, hardSwish)
  const gate = (name: string, strip: Tensor4D) => biasedConv(scope.at(name), strip, {channels}).sigmoid<Tensor4D>()

  const strips = [x.mean<Tensor4D>(2, true), swapSides(x.mean(1, true))]
  // Only the batch's statistics need the strips joined. Cutting them apart again would fix an export's size.
  const [rows, columns] =
    scope.mode === 'training' ? split<Tensor4D>(narrow(concat(strips, 1)), x.shape.slice(1, 3), 1) : strips.map(narrow)
  return x.mul(gate('rows', rows)).mul(swapSides(gate('columns', columns)))
}

/** Pools one axis away, and weighs each position of the plane that the other two span. */
function tripletGate(scope: Scope, x: Tensor4D, axis: number): Tensor4D {
  // Swapping the pooled axis with the channels is its own inverse.
  const swapped = (tensor: Tensor4D) => tensor.transpose<Tensor4D>([0, 1, 2, 3].with(axis, 3).with(3, axis))
  const pooled = maxAndMean(x, axis).map(swapped)
  return swapped(convNorm(scope, join(pooled), {channels: 1, kernel: 7}).sigmoid())
}

/** Triplet attention (Misra et al., 2021): the input times the mean of three gates. */
export function tripletAttention(scope: Scope, x: Tensor4D): Tensor4D {
  const gates = ['height', 'width', 'channels'].map((name, index) =>
    tripletGate(scope.at(name), x, index + 1).mul(1 / 3),
  )
  return x.mul(gates.reduce((sum, each) => sum.add(each)))
}

/**
 * NAM (Liu et al., 2021) weighs each channel by its share of a batch norm's gains.
 * Its spatial half has a weight for each pixel, which would fix the image's size, and is left out.
 */
export function nam(scope: Scope, x: Tensor4D): Tensor4D {
  const norm = scope.at('norm')
  const gains = norm.weight('gain', {shape: [channelsOf(x)], role: 'gain', initial: [1]}).abs()
  return x.mul(batchNorm(norm, x).mul(gains.div(gains.sum())).sigmoid())
}

/** The most that divide the channels at every width. */
const SGE_GROUPS = 8
const SGE_EPSILON = 1e-5

/** Spatial group-wise enhance (Li et al., 2019): in each group of channels, pixels count more if they are like the mean. */
export function sge(scope: Scope, x: Tensor4D): Tensor4D {
  const groupsOf = (whole: Tensor4D) => split<Tensor4D>(whole, SGE_GROUPS, 3)
  const likeness = join(groupsOf(x.mul(x.mean(PLANE, true))).map((group) => group.sum(3, true)))
  const {centred, variance} = deviations(likeness)
  const gain = scope.weight('gain', {shape: [SGE_GROUPS], role: 'gain', initial: [0]})
  const bias = scope.weight('bias', {shape: [SGE_GROUPS], role: 'bias', initial: [1]})
  const gates = groupsOf(centred.mul(variance.add(SGE_EPSILON).rsqrt()).mul(gain).add<Tensor4D>(bias).sigmoid())
  return join(groupsOf(x).map((group, index) => group.mul(gates[index])))
}

const SIMAM_LAMBDA = 1e-4

/** SimAM (Yang et al., 2021) has no weights: a value's gate is σ((x − mean)² / 4(variance + λ) + ½), within its channel. */
export function simAm(_: Scope, x: Tensor4D): Tensor4D {
  const {centred, variance} = deviations(x)
  return x.mul(centred.square().div(variance.add(SIMAM_LAMBDA).mul(4)).add(0.5).sigmoid())
}
