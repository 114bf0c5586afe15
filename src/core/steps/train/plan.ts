// From what the user asked for to a run's settings and first weights.

import type {PathOrJson} from '../../base/documents/document.js'
import {type Manifest, onlySplit} from '../../base/documents/manifest.js'
import {thresholdOf} from '../../base/documents/thresholds.js'
import {InputError, UsageError} from '../../base/errors.js'
import type {Reporter} from '../../base/reporter.js'
import {counted} from '../../base/wording.js'
import {ARCHITECTURES} from '../../nn/model/architectures/registry.js'
import {networkChanges} from '../../nn/model/facts.js'
import {layoutOf, networkSpec, withParts} from '../../nn/model/network.js'
import {type ArchName, DEFAULT_ARCH, DEFAULT_SIZE, type NetworkSpec, type Parts} from '../../nn/model/spec.js'
import {readTrainable} from '../../weights/checkpoint/open.js'
import {transferWeights} from '../../weights/checkpoint/transfer.js'
import {BUNDLED} from '../../weights/runs/bundled.js'
import {seenInTraining, trainedOnAfter} from '../../weights/runs/trained-on.js'
import {boxSides, fitAnchors} from './anchors.js'
import {trainingPhotos} from './loader/photos.js'
import {defaultLength, type Recipe, recipeFor} from './recipe.js'
import {chooseSize, collageCanvas} from './scale.js'
import type {Settings} from './settings.js'
import {type Inheritance, inherit, type Start} from './start/inherit.js'
import {lackedBy, outputsOf, trainingBoxes} from './start/outputs.js'
import {sceneCount} from './start/scenes.js'
import {assertTraceable} from './traceable.js'
import {variantOf} from './variant.js'

export interface PlanOptions
  extends Parts,
    Partial<Pick<Settings, 'size' | 'batch' | 'epochs' | 'minutes' | 'patience' | 'seed'>> {
  arch?: ArchName
  width?: number
  /** A model whose weights to start from, or `scratch`. */
  from?: PathOrJson
  recipe?: Partial<Recipe>
  /** How many rendered scenes to mix in. By default, a run that goes on teaching strawberries to the bundled model has some. */
  rendered?: number
  threads?: number
}

export interface Plan extends Pick<Inheritance, 'manifest' | 'guesses'> {
  settings: Settings
  variant?: string
  weights: Float32Array
  trainedOn: string[]
}

export const DEFAULT_BATCH = 16

/** Of the usual learning rate, for a model that finds the fruit already. The full rate makes it forget other farms. */
const GENTLE_RATE = 0.2

function warnOfAbsentClasses({manifest, renderedAs = {}}: Inheritance, reporter: Reporter): void {
  const taught = new Set([...trainingBoxes(manifest).map((box) => box.class), ...Object.values(renderedAs)])
  const absent = manifest.classes.filter((name) => !taught.has(name))
  if (absent.length > 0)
    reporter.warn(`no training photo has a box of ${absent.join(', ')}, so the model will not find any`)
}

/** How the starting model takes part as epoch 0, if it does. */
function startOf({spec, facts}: Start, network: NetworkSpec, heirs: Map<string, string>): Settings['start'] {
  const [before, after] = [spec, network].map((each) => String([each.arch, each.width, networkChanges(each)]))
  if (before !== after || heirs.size === 0) return undefined
  const thresholds = Object.fromEntries([...heirs].map(([name, heir]) => [heir, thresholdOf(facts, name)]))
  return {
    // A model without a score on val has only the default.
    ...(facts.valMap50 !== undefined && {threshold: facts.threshold, thresholds}),
    canKeep: lackedBy(spec.outputs, network.outputs).length === 0,
  }
}

async function startingModel({from, arch = DEFAULT_ARCH, width = ARCHITECTURES[arch].width}: PlanOptions) {
  const isBundledNetwork = arch === 'berry' && width === ARCHITECTURES.berry.width
  const start = from ?? (isBundledNetwork ? BUNDLED.checkpoint : 'scratch')
  return start === 'scratch' ? undefined : readTrainable(start)
}

export async function planRun(labels: Manifest, options: PlanOptions, reporter: Reporter): Promise<Plan> {
  const boxes = trainingBoxes(labels)
  if (boxes.length === 0) throw new InputError('the training photos have no boxes, so there is nothing to learn')
  const source = await startingModel(options)
  const arch = options.arch ?? source?.spec.arch ?? DEFAULT_ARCH
  const inherited = source?.spec.arch === arch ? source : undefined
  const {batch = DEFAULT_BATCH, seed = 0} = options

  const recipe = recipeFor(arch, batch, options.recipe ?? {})
  if (batch % recipe.normGroup !== 0)
    throw new UsageError(`--norm-group ${recipe.normGroup} does not divide --batch ${batch}`)

  const photos = trainingPhotos(labels)
  const isCollage = recipe.augmentation === 'collage'
  const usualSize = options.size ?? inherited?.facts.size ?? DEFAULT_SIZE
  const size = chooseSize(photos, usualSize, isCollage && !options.size, reporter)

  // The papers' recipe is run as they describe it.
  const rendered = options.rendered ?? (recipe.name === 'paper' || !inherited ? 0 : undefined)
  const inheritance: Inheritance = source
    ? await inherit(source, labels, {rendered, size, threads: options.threads, reporter})
    : {manifest: labels, heirs: new Map(), outputs: outputsOf(boxes)}
  const {manifest, heirs, guesses, outputs, renderedAs} = inheritance
  if (rendered && !renderedAs)
    throw new UsageError(
      '--rendered needs a starting model and labels with a class of strawberries, such as ripe or unripe',
    )
  warnOfAbsentClasses(inheritance, reporter)

  const network = {
    ...withParts(networkSpec(arch, manifest.classes, options.width ?? inherited?.spec.width), options, inherited?.spec),
    depth: inherited?.spec.depth,
    outputs: ARCHITECTURES[arch].hasFruitBranch ? outputs : undefined,
  }
  if (network.anchors) {
    const given = source?.spec.anchors?.length === network.anchors.length ? source.spec.anchors : network.anchors
    network.anchors = fitAnchors(given, boxSides(photos, size))
    if (network.anchors !== given) reporter.note('The anchors did not cover these boxes, so they were refitted.')
  }

  const length = options.epochs || options.minutes ? options : defaultLength(arch, recipe.name, photos.length)
  const settings: Settings = {
    ...{format: 'strawberry.settings', version: 1, network, recipe, size, batch, seed},
    canvas: isCollage ? collageCanvas(size) : size,
    epochs: length.epochs,
    minutes: options.minutes,
    patience: options.patience ?? length.patience,
    from: source?.path,
    start: source && startOf(source, network, heirs),
  }
  const seen =
    source && settings.start ? await seenInTraining(source.facts, manifest.root, onlySplit(manifest, 'val').images) : []
  if (settings.start && seen.length > 0) {
    settings.start.canKeep = false
    reporter.warn(
      `the starting model was trained on ${counted(seen.length, 'val photo')}, such as ${seen[0]}, so the scores on val are too good`,
    )
  }
  const variant = variantOf(settings)
  if (renderedAs) settings.rendered = {scenes: rendered ?? sceneCount(settings, photos.length), classes: renderedAs}
  if (renderedAs && settings.start && inheritance.knowsAll && !options.recipe?.learningRate)
    settings.recipe = {...recipe, learningRate: GENTLE_RATE * recipe.learningRate}
  assertTraceable(settings)
  const weights = layoutOf(network).initial(seed)
  if (source) {
    const renamed = {...source.spec, classes: source.spec.classes.map((name) => heirs.get(name) ?? '')}
    const share = transferWeights({...source, spec: renamed}, {spec: network, weights})
    if (share === 0)
      throw new InputError(
        `nothing in ${source.path} fits ${arch} at width ${network.width}\n  Choose the same --arch and --width, or --from scratch.`,
      )
    reporter.note(`Starting from ${source.path}, which gives ${Math.floor(1000 * share) / 10}% of the weights.`)
  }
  const trainedOn = await trainedOnAfter(manifest, source?.facts.trainedOn)
  return {manifest, guesses, settings, variant, weights, trainedOn}
}
