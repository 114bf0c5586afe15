// The first half of a training step: from one group of images to the gradient of its loss.
import * as tf from '@tensorflow/tfjs'
import type {Computation} from '../../nn/compile/trace.js'
import {lossTerms} from '../../nn/loss/loss.js'
import {detach} from '../../nn/model/layers.js'
import {forward, headOf, layoutOf} from '../../nn/model/network.js'
import {type Group, type GroupShape, groupShapes} from './loader/group.js'
import type {Settings} from './settings.js'

export type GradientInput = keyof Group | 'weights'

/**
 * Its output `gradient` is laid out as the weights are, and holds the group's own values in place of the statistics.
 * The other outputs are the terms of the loss.
 */
export function gradientComputation(
  {network, recipe}: Pick<Settings, 'network' | 'recipe'>,
  shape: GroupShape,
): Computation<GradientInput> {
  const layout = layoutOf(network)
  const {images: imagesShape, boxes, classes, known} = groupShapes(shape)
  return {
    inputs: {
      weights: {shape: [layout.size]},
      images: {shape: imagesShape, type: 'uint8'},
      boxes: {shape: boxes},
      classes: {shape: classes},
      known: {shape: known},
    },
    compute({weights, images, ...labels}) {
      const targets = {...labels, known: labels.known as tf.Tensor4D}
      const statistics = new Map<string, tf.Tensor>()
      const terms: Record<string, tf.Tensor> = {}
      // TensorFlow.js frees whatever the differentiated function makes, unless it is kept.
      const kept = (value: tf.Tensor) => tf.keep(value.clone())
      const observe = (name: string, value: tf.Tensor) => void statistics.set(name, kept(value))

      const gradient = tf.grad((vector) => {
        const maps = forward(network, {...layout.store(vector, 'training'), observe}, images.mul(1 / 255))
        const loss = lossTerms(headOf(network), maps, targets, {...recipe, detach})
        for (const [name, term] of Object.entries(loss)) terms[name] = kept(term)
        return tf.addN(Object.values(loss)).mul(shape.images)
      })
      const learnt = gradient(weights.slice(0, layout.learntSize))
      const observed = layout.withRole('statistic').map(({name}) => statistics.get(name) as tf.Tensor)
      const all = tf.concat([learnt, ...observed])
      tf.dispose(observed)
      return {gradient: all, ...terms}
    },
  }
}
