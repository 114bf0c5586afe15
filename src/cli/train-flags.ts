// The flags that decide what a run learns.
import {Flags, type Interfaces} from '@oclif/core'
import type {PlanOptions} from '../core/steps/train/plan.js'
import {OPTIMISERS, RECIPE_NAMES} from '../core/steps/train/recipe.js'
import {numberWhere, positiveFlag, sizeFlag} from './flags.js'
import {networkFlags} from './network-flags.js'

const helpGroup = 'RECIPE'

export const settingFlags = {
  ...networkFlags,
  from: Flags.string({
    description: 'a model whose weights to start from, or `scratch` [default: the bundled model for berry]',
  }),
  size: sizeFlag({
    description: 'the long side, in pixels, that photos are scaled to [default: 640, or more for small fruit]',
  }),
  epochs: Flags.integer({
    description: "passes over the photos [default: 30 to 300, by their number; or the paper's]",
    min: 1,
  }),
  minutes: positiveFlag({description: 'fit the whole schedule into this much time'}),
  patience: Flags.integer({description: 'stop after this many epochs without a gain on val', min: 1}),
  seed: Flags.integer({description: 'seed of the random choices [default: 0]'}),
  recipe: Flags.option({options: RECIPE_NAMES})({
    description: "ours, or that of the network's paper [default: quick]",
    helpGroup,
  }),
  rendered: Flags.integer({
    description:
      "rendered scenes to mix in, so that the bundled model does not forget; 0 for none [default: by the run's length]",
    min: 0,
    max: 100_000,
    helpGroup,
  }),
  batch: Flags.integer({description: 'images in a batch [default: 16]', min: 1, max: 1024, helpGroup}),
  optimiser: Flags.option({options: OPTIMISERS})({description: '[default: muon, or sgd in the papers]', helpGroup}),
  lr: positiveFlag({description: 'the highest learning rate [default: 0.01, or 0.003 for adamw]', helpGroup}),
  'weight-decay': numberWhere(
    (value) => value >= 0,
    'a number from 0 up',
  )({description: "[default: the optimiser's]", helpGroup}),
  'norm-group': Flags.integer({description: 'images that share batch norm statistics [default: 4]', min: 1, helpGroup}),
}

export function planOptions(flags: Interfaces.InferredFlags<typeof settingFlags>): PlanOptions {
  const {arch, width, block, attention, asff, from, size, epochs, minutes, patience, seed, batch, optimiser, focal} =
    flags
  const recipe = {
    ...{name: flags.recipe, optimiser, learningRate: flags.lr, weightDecay: flags['weight-decay']},
    ...{normGroup: flags['norm-group'], boxLoss: flags['box-loss'], focal},
  }
  return {
    arch,
    width,
    block,
    attention,
    asff,
    from,
    size,
    epochs,
    minutes,
    patience,
    seed,
    batch,
    recipe,
    rendered: flags.rendered,
  }
}
