// The loss of the fruit outputs. A cell learns them from the box that owns it, as far as that box's label has them.
import type * as tf from '#tfjs'
import type {FruitOutputs} from '../../base/documents/model.js'
import {listFruitOutputs} from '../model/fruit-outputs.js'
import {allCells} from '../model/heads/cells.js'
import {splitFruit} from '../model/heads/fruit-branch.js'
import {crossEntropy} from './cross-entropy.js'
import type {LossTerms, Targets} from './loss-inputs.js'
import {ofOwners} from './task-aligned.js'

/** `owners` is as in `Assignment`, and `weights`, `[images, 1, cells]`, is each cell's share of the loss. */
export function fruitLoss(
  fruit: FruitOutputs,
  maps: tf.Tensor4D[],
  targets: Required<Targets>,
  {owners, weights}: {owners: tf.Tensor; weights: tf.Tensor},
): LossTerms {
  const outputs = listFruitOutputs(fruit)
  const [predicted, truth, counted] = [
    allCells(maps),
    ofOwners(targets.fruit, owners),
    ofOwners(targets.fruitKnown, owners).mul(weights),
  ].map((all) => splitFruit(all, outputs))
  const terms = outputs.map(({name, kind, channels, gain}, at) => {
    const error = kind === 'share' ? crossEntropy(predicted[at], truth[at]) : predicted[at].sub(truth[at]).abs()
    const total = error.mul(counted[at]).sum()
    return [name, total.mul(gain / channels.length)]
  })
  return Object.fromEntries(terms)
}
