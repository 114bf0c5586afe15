import {split, type Tensor4D} from '@tensorflow/tfjs'
import {deviations, join, PLANE} from '../layers.js'
import type {Scope} from '../scope.js'

/** The most that divide the channels at every width. */
const GROUPS = 8
const EPSILON = 1e-5

/** Spatial group-wise enhance (Li et al., 2019): in each group of channels, pixels count more if they are like the mean. */
export function sge(scope: Scope, x: Tensor4D): Tensor4D {
  const groupsOf = (whole: Tensor4D) => split<Tensor4D>(whole, GROUPS, 3)
  const likeness = join(groupsOf(x.mul(x.mean(PLANE, true))).map((group) => group.sum(3, true)))
  const {centred, variance} = deviations(likeness)
  const gain = scope.weight('gain', {shape: [GROUPS], role: 'gain', initial: [0]})
  const bias = scope.weight('bias', {shape: [GROUPS], role: 'bias', initial: [1]})
  const gates = groupsOf(centred.mul(variance.add(EPSILON).rsqrt()).mul(gain).add<Tensor4D>(bias).sigmoid())
  return join(groupsOf(x).map((group, index) => group.mul(gates[index])))
}
