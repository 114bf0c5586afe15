import {basename} from 'node:path'
import type {Manifest} from '../../base/documents/manifest.js'
import {networkChanges} from '../../nn/model/facts.js'
import {type Recipe, recipeFor} from './recipe.js'
import type {Settings} from './settings.js'

const FLAGS = {
  name: 'recipe',
  optimiser: 'optimiser',
  learningRate: 'lr',
  weightDecay: 'weight-decay',
  normGroup: 'norm-group',
  boxLoss: 'box-loss',
  focal: 'focal',
} satisfies Partial<Record<keyof Recipe, string>>

const written = (value: Recipe[keyof typeof FLAGS]) =>
  typeof value === 'object' ? `${value.alpha},${value.gamma}` : value

/** The flags that set a run apart from the plain architecture, so that `compare` does not take it for another seed. */
export function variantOf({
  network,
  recipe,
  batch,
}: Pick<Settings, 'network' | 'recipe' | 'batch'>): string | undefined {
  // Each default follows from the choices before it: the optimiser from the recipe, the rate from the optimiser.
  const chosen: Partial<Recipe> = {}
  const changes = (Object.keys(FLAGS) as (keyof typeof FLAGS)[]).flatMap((field) => {
    const [value, usual] = [recipe, recipeFor(network.arch, batch, chosen)].map((each) => written(each[field]))
    Object.assign(chosen, {[field]: recipe[field]})
    return value === usual ? [] : `${FLAGS[field]}=${value}`
  })
  return [...networkChanges(network), ...changes].join(' ') || undefined
}

/** What else must be equal for two runs to be seeds of one experiment. */
export function trainingOf({from, epochs, minutes, batch}: Settings, {images}: Manifest): string {
  const photos = images.filter(({split}) => split !== 'test').length
  return Object.entries({from: from ? basename(from) : 'scratch', epochs, minutes, batch, photos})
    .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`))
    .join(' ')
}
