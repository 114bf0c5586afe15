// The second half of a training step: from the micro-batches' summed gradients to new weights.
import * as tf from '#tfjs'
import type {Computation} from '../../../nn/compile/trace.js'
import type {WeightLayout, WeightPart} from '../../../nn/model/weight-layout.js'
import type {Recipe} from '../recipe.js'
import {UPDATE_SCALARS, type UpdateScalar, VECTORS, type VectorName} from '../steps.js'
import {OPTIMISER_STEPS} from './optimisers.js'

const MAX_GRADIENT_NORM = 10

type Optimising = Pick<Recipe, 'optimiser' | 'weightDecay'>
export type PartInput = VectorName | UpdateScalar | 'gradient' | 'gradientNorm'

const towards = (from: tf.Tensor, to: tf.Tensor, share: tf.Tensor) => from.add(to.sub(from).mul(share))

const shaped = <Name extends string>(names: readonly Name[], shape: number[]) =>
  Object.fromEntries(names.map((name) => [name, {shape}])) as Record<Name, {shape: number[]}>

function stepped({specs}: WeightPart, recipe: Optimising, inputs: Record<PartInput, tf.Tensor>) {
  const [{role}] = specs
  if (role === 'statistic')
    return {weights: towards(inputs.weights, inputs.gradient.div(inputs.microBatches), inputs.statisticRate)}
  const {direction, ...moments} = OPTIMISER_STEPS[recipe.optimiser]({
    ...inputs,
    specs,
    gradient: inputs.gradient.mul(tf.div(MAX_GRADIENT_NORM, inputs.gradientNorm.maximum(MAX_GRADIENT_NORM))),
    weightDecay: role === 'kernel' ? recipe.weightDecay : 0,
  })
  return {...moments, weights: inputs.weights.sub(direction.mul(role === 'bias' ? inputs.biasRate : inputs.rate))}
}

/** The update of one part, given the norm of the whole gradient. It gives only the vectors that change. */
export function partUpdate(part: WeightPart, recipe: Optimising): Computation<PartInput> {
  return {
    inputs: {...shaped([...VECTORS, 'gradient'], [part.size]), ...shaped([...UPDATE_SCALARS, 'gradientNorm'], [])},
    compute(inputs) {
      const next = stepped(part, recipe, inputs)
      return {...next, ema: towards(next.weights, inputs.ema, inputs.emaDecay)}
    },
  }
}

/** The update of all weights in one graph. */
export function updateComputation(
  layout: WeightLayout,
  recipe: Optimising,
): Computation<Exclude<PartInput, 'gradientNorm'>, VectorName | 'gradientNorm'> {
  const parts = layout.parts()
  return {
    inputs: {
      ...shaped(['weights', 'ema', 'gradient'], [layout.size]),
      ...shaped(['m', 'v'], [layout.learntSize]),
      ...shaped(UPDATE_SCALARS, []),
    },
    compute(inputs) {
      const gradientNorm = inputs.gradient.slice(0, layout.learntSize).square().sum().sqrt()
      const updated = parts.map((part) => {
        // The moments end where the statistics begin.
        const reaching = [...VECTORS, 'gradient' as const].filter((name) => part.start < inputs[name].size)
        const own = Object.fromEntries(reaching.map((name) => [name, inputs[name].slice(part.start, part.size)]))
        return {...own, ...partUpdate(part, recipe).compute({...inputs, ...own, gradientNorm})}
      })
      const joined = VECTORS.map((name) => [name, tf.concat(updated.flatMap((vectors) => vectors[name] ?? []))])
      return {...Object.fromEntries(joined), gradientNorm}
    },
  }
}
