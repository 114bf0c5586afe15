import type {Tensor4D} from '@tensorflow/tfjs'
import {deviations} from '../layers.js'
import type {Scope} from '../scope.js'

const LAMBDA = 1e-4

/** SimAM (Yang et al., 2021) has no weights: a value's gate is σ((x − mean)² / 4(variance + λ) + ½), within its channel. */
export function simAm(_: Scope, x: Tensor4D): Tensor4D {
  const {centred, variance} = deviations(x)
  return x.mul(centred.square().div(variance.add(LAMBDA).mul(4)).add(0.5).sigmoid())
}
