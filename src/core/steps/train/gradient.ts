// The first half of a training step: from one micro-batch to the gradient of its loss.
import * as tf from '#tfjs'
import type {Computation} from '../../nn/compile/trace.js'
import {lossTerms} from '../../nn/loss/loss.js'
import type {Targets} from '../../nn/loss/loss-inputs.js'
import {detach} from '../../nn/model/layers.js'
import {forward, headOf, layoutOf} from '../../nn/model/network.js'
import type {WeightSpec} from '../../nn/model/scope.js'
import {pack, unpack} from '../../nn/model/weight-layout.js'
import {type MicroBatchShape, microBatchFields} from './loader/micro-batch.js'
import type {Settings} from './settings.js'

/**
 * Each of `pieces` names an output and the weights whose gradients it holds, laid out as the weights are. A statistic
 * has no gradient, and the micro-batch's own value takes its place. The other outputs are the terms of the loss.
 */
export function gradientComputation(
  {network, recipe}: Pick<Settings, 'network' | 'recipe'>,
  shape: MicroBatchShape,
  pieces: Record<string, WeightSpec[]> = {gradient: layoutOf(network).specs},
): Computation {
  const layout = layoutOf(network)
  const learnt = layout.withRole('kernel', 'gain', 'bias')
  const byName = (tensors: tf.Tensor[]) => new Map(learnt.map(({name}, at) => [name, tensors[at]]))
  return {
    inputs: {weights: {shape: [layout.size]}, ...microBatchFields(shape)},
    compute({weights, images, ...labels}) {
      const statistics = new Map<string, tf.Tensor>()
      const terms: Record<string, tf.Tensor> = {}
      // TensorFlow.js frees whatever the differentiated function makes, unless it is kept.
      const kept = (value: tf.Tensor) => tf.keep(value.clone())
      const observe = (name: string, value: tf.Tensor) => void statistics.set(name, kept(value))

      const gradientsOf = tf.grads((...tensors) => {
        const named = byName(tensors)
        const get = ({name}: WeightSpec) => named.get(name) as tf.Tensor
        const {outputs} = forward(network, {mode: 'training', get, observe}, images.mul(1 / 255))
        const loss = lossTerms(headOf(network), outputs, labels as unknown as Targets, {...recipe, detach})
        for (const [name, term] of Object.entries(loss)) terms[name] = kept(term)
        return tf.addN(Object.values(loss)).mul(shape.images)
      })
      const gradients = byName(gradientsOf(unpack(weights.slice(0, layout.learntSize), learnt)))
      const resultFor = ({name}: WeightSpec) => (gradients.get(name) ?? statistics.get(name)) as tf.Tensor
      const packed = Object.entries(pieces).map(([name, specs]) => [name, pack(specs.map(resultFor))])
      tf.dispose([...statistics.values()])
      return {...Object.fromEntries(packed), ...terms}
    },
  }
}
