import * as tf from '#tfjs'
import type {Focal} from './loss-inputs.js'

/**
 * Binary cross-entropy of each logit against a soft target t: softplus(x) − t·x.
 * The focal loss (Lin et al., 2017) multiplies it by αₜ·(1 − pₜ)^γ, where pₜ = t·p + (1 − t)·(1 − p).
 */
export function crossEntropy(logits: tf.Tensor, targets: tf.Tensor, focal?: Focal): tf.Tensor {
  const loss = logits.softplus().sub(logits.mul(targets))
  if (!focal) return loss
  const {alpha, gamma} = focal
  const miss = logits
    .sigmoid()
    .mul(tf.sub(1, targets.mul(2)))
    .add(targets)
  // The power's slope at zero is infinite when γ is below 1.
  const focus = miss.relu().add(1e-12).log().mul(gamma).exp()
  return loss.mul(focus).mul(targets.mul(2 * alpha - 1).add(1 - alpha))
}
