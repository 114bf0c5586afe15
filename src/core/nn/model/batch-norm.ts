// Batch normalisation over the channels of an NHWC tensor.
import * as tf from '#tfjs'
import type {Scope} from './scope.js'

const EPSILON = 1e-3
const PIXELS = [0, 1, 2]

function weightsOf(scope: Scope, channels: number) {
  const shape = [channels]
  return {
    gain: scope.weight<tf.Tensor1D>('gain', {shape, role: 'gain', initial: [1]}),
    bias: scope.weight<tf.Tensor1D>('bias', {shape, role: 'bias', initial: [0]}),
  }
}

/** With stored statistics, the norm is `x · scale + shift`. */
export function normAsAffine(scope: Scope, channels: number): {scale: tf.Tensor1D; shift: tf.Tensor1D} {
  const {gain, bias} = weightsOf(scope, channels)
  const mean = scope.weight('mean', {shape: [channels], role: 'statistic', initial: [0]})
  const variance = scope.weight('variance', {shape: [channels], role: 'statistic', initial: [1]})
  const scale = gain.mul<tf.Tensor1D>(variance.add(EPSILON).rsqrt())
  return {scale, shift: bias.sub(mean.mul(scale))}
}

export function batchNorm(scope: Scope, x: tf.Tensor4D): tf.Tensor4D {
  if (scope.mode === 'training') {
    const {gain, bias} = weightsOf(scope, x.shape[3])
    return normaliseByBatch(scope)(x, gain, bias) as tf.Tensor4D
  }
  const {scale, shift} = normAsAffine(scope, x.shape[3])
  return x.mul(scale).add(shift)
}

/**
 * The gradient is derived by hand, as it then takes a third of the passes over the activations. With x̂ = (x − mean)/σ:
 *   dbias = Σ dy,   dgain = Σ dy·x̂,   dx = gain/σ · (dy − dbias/n − x̂·dgain/n)
 */
function normaliseByBatch(scope: Scope) {
  return tf.customGrad((...inputs) => {
    const [x, gain, bias, save] = inputs as [tf.Tensor, tf.Tensor, tf.Tensor, tf.GradSaveFunc]
    const count = x.size / gain.size
    const mean = x.sum(PIXELS).div(count)
    const variance = x.square().sum(PIXELS).div(count).sub(mean.square()).relu()
    const inverseDeviation = variance.add(EPSILON).rsqrt()
    const scale = gain.mul(inverseDeviation)
    scope.observe('mean', mean)
    scope.observe('variance', variance.mul(count / Math.max(1, count - 1)))
    save([x, mean, inverseDeviation, scale])

    const gradFunc = (dy: tf.Tensor, [x, mean, inverseDeviation, scale]: tf.Tensor[]) => {
      const dBias = dy.sum(PIXELS)
      const dGain = dy.mul(x).sum(PIXELS).sub(mean.mul(dBias)).mul(inverseDeviation)
      const slope = dGain.mul(inverseDeviation).div(-count)
      const offset = dBias.div(-count).sub(mean.mul(slope))
      return [x.mul(slope).add(offset).add(dy).mul(scale), dGain, dBias]
    }
    return {value: x.mul(scale).add(bias.sub(mean.mul(scale))), gradFunc}
  })
}
