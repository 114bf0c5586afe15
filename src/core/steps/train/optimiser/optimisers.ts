// Each optimiser turns the gradient of one role's weights into a direction, which the update scales by the rate.
import * as tf from '#tfjs'
import type {WeightSpec} from '../../../nn/model/scope.js'
import {pack, unpack} from '../../../nn/model/weight-layout.js'
import type {Recipe} from '../recipe.js'

/** The running means of the gradient and of its square. */
export interface Moments {
  m: tf.Tensor
  v: tf.Tensor
}

interface Inputs extends Moments {
  specs: WeightSpec[]
  weights: tf.Tensor
  gradient: tf.Tensor
  weightDecay: number
  momentum: tf.Tensor
  /** This update's number, from 1. */
  updates: tf.Tensor
}

/** It gives back the moments that it uses. */
type Optimiser = (inputs: Inputs) => Partial<Moments> & {direction: tf.Tensor}

const decayed = (x: tf.Tensor, {weights, weightDecay}: Inputs) => (weightDecay ? x.add(weights.mul(weightDecay)) : x)

function nesterov(gradient: tf.Tensor, {m: previous, momentum}: Inputs) {
  const m = previous.mul(momentum).add(gradient)
  return {m, direction: m.mul(momentum).add(gradient)}
}

const sgd: Optimiser = (inputs) => nesterov(decayed(inputs.gradient, inputs), inputs)

const BETA_2 = 0.99

const adamw: Optimiser = (inputs) => {
  const {gradient, momentum, updates} = inputs
  const m = inputs.m.mul(momentum).add(gradient.mul(tf.sub(1, momentum)))
  const v = inputs.v.mul(BETA_2).add(gradient.square().mul(1 - BETA_2))
  const unbiased = (mean: tf.Tensor, decay: tf.Tensor | number) => mean.div(tf.sub(1, tf.pow(decay, updates)))
  const direction = unbiased(m, momentum).div(unbiased(v, BETA_2).sqrt().add(1e-8))
  return {m, v, direction: decayed(direction, inputs)}
}

/** Five Newton-Schulz steps, with Jordan et al.'s (2024) coefficients, bring every singular value near to 1. */
export function orthogonalised(matrix: tf.Tensor): tf.Tensor {
  const isTall = matrix.shape[0] > (matrix.shape[1] ?? 1)
  let x = matrix.div(matrix.square().sum().sqrt().add(1e-12))
  for (let step = 0; step < 5; step++) {
    // Of the two Gram matrices, the smaller one.
    const gram = tf.matMul(x, x, isTall, !isTall)
    const polynomial = gram.mul(-4.775).add(tf.matMul(gram, gram).mul(2.0315))
    x = x.mul(3.4445).add(isTall ? tf.matMul(x, polynomial) : tf.matMul(polynomial, x))
  }
  return x
}

/** Muon moves a kernel equally far in all of its gradient's directions. Scaled as by Liu et al. (2025), it shares AdamW's rate. */
const muon: Optimiser = (inputs) => {
  if (inputs.specs[0].role !== 'kernel') return adamw(inputs)
  const {m, direction} = nesterov(inputs.gradient, inputs)
  const kernels = unpack(direction, inputs.specs).map((kernel) => {
    const matrix = kernel.reshape([-1, kernel.shape[3] ?? 1])
    return orthogonalised(matrix).mul(0.2 * Math.sqrt(Math.max(...matrix.shape)))
  })
  return {m, direction: decayed(pack(kernels), inputs)}
}

export const OPTIMISER_STEPS: Record<Recipe['optimiser'], Optimiser> = {sgd, adamw, muon}
