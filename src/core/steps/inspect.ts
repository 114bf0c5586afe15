// The facts about a trained model, or about a network that has not been trained.
import type {PathOrJson} from '../base/documents/document.js'
import {describeModel, type ModelDocument} from '../base/documents/model.js'
import {untrainedFacts} from '../nn/model/facts.js'
import {networkSpec, withParts} from '../nn/model/network.js'
import type {ArchName, Parts} from '../nn/model/spec.js'
import {openModel} from '../weights/export/open-model.js'
import {DEFAULT_BATCH as batch} from './train/plan.js'
import {type Recipe, recipeFor} from './train/recipe.js'
import {variantOf} from './train/variant.js'

export async function inspectModel(input: PathOrJson): Promise<ModelDocument> {
  const {path, facts} = await openModel(input)
  return describeModel(path, facts)
}

export interface ArchitectureOptions extends Parts, Partial<Pick<Recipe, 'boxLoss' | 'focal'>> {
  width?: number
}

export function inspectArchitecture(
  arch: ArchName,
  classes: string[],
  options: ArchitectureOptions = {},
): ModelDocument {
  const network = withParts(networkSpec(arch, classes, options.width), options)
  const variant = variantOf({network, recipe: recipeFor(arch, batch, options), batch})
  return describeModel(undefined, {...untrainedFacts(network), variant})
}
