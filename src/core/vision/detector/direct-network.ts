// A checkpoint's network as TensorFlow.js functions, with no ONNX graph between.
import * as tf from '#tfjs'
import {forward, headOf, layoutOf} from '../../nn/model/network.js'
import type {Checkpoint} from '../../weights/checkpoint/checkpoint.js'
import type {Network} from './network.js'

export function directNetwork({spec, facts, weights}: Pick<Checkpoint, 'spec' | 'facts' | 'weights'>): Network {
  const layout = layoutOf(spec)
  const views = [...layout.views(weights)]
  const tensors = new Map(views.map(([name, {shape, data}]) => [name, tf.tensor(data, [...shape])]))
  const get = ({name}: {name: string}) => tensors.get(name) as tf.Tensor
  return {
    facts,
    device: 'tensorflow',
    async run(input, {width, height}) {
      const decoded = tf.tidy(() => {
        const images = tf.tensor4d(input, [1, 3, height, width]).transpose<tf.Tensor4D>([0, 2, 3, 1])
        return headOf(spec).decode(forward(spec, {mode: 'fused', get}, images).outputs)
      })
      const {output0, ...named} = Object.fromEntries(
        Object.entries(decoded).map(([name, tensor]) => [
          name,
          {data: tensor.dataSync<'float32'>(), dims: tensor.shape},
        ]),
      )
      tf.dispose(decoded)
      return {...output0, named}
    },
    release: async () => tf.dispose([...tensors.values()]),
  }
}
