// Starts one network from another's weights.
import {layoutOf} from '../../nn/model/network.js'
import type {Checkpoint} from './checkpoint.js'

type Weights = Pick<Checkpoint, 'spec' | 'weights'>

/**
 * Copies each weight that has the same name and shape, and a head's outputs one by one where they mean the same.
 * Returns the share of the target that was filled.
 */
export function transferWeights(source: Weights, target: Weights): number {
  const [from, to] = [layoutOf(source.spec), layoutOf(target.spec)]
  const [sourceViews, targetViews] = [from.views(source.weights), to.views(target.weights)]
  const sourceSpecs = new Map(from.specs.map((spec) => [spec.name, spec]))
  let copied = 0

  for (const {name, shape, outputs} of to.specs) {
    const [given, wanted] = [sourceViews.get(name), targetViews.get(name)]
    if (!given || !wanted) continue
    const givenOutputs = sourceSpecs.get(name)?.outputs
    if (outputs && givenOutputs && String(shape.slice(0, -1)) === String(given.shape.slice(0, -1))) {
      const columns = outputs.map((output) => givenOutputs.indexOf(output))
      for (let index = 0; index < wanted.data.length; index++) {
        const column = columns[index % outputs.length]
        if (column < 0) continue
        wanted.data[index] = given.data[Math.floor(index / outputs.length) * givenOutputs.length + column]
        copied++
      }
    } else if (String(shape) === String(given.shape)) {
      wanted.data.set(given.data)
      copied += given.data.length
    }
  }
  return copied / to.size
}
