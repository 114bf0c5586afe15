// From what the user asked for to a run's settings and first weights.

import type {PathOrJson} from '../../base/documents/document.js'
import type {Manifest} from '../../base/documents/manifest.js'
import {InputError, UsageError} from '../../base/errors.js'
import type {Reporter} from '../../base/reporter.js'
import {ARCHITECTURES} from '../../nn/model/architectures/registry.js'
import {layoutOf, networkSpec, withParts} from '../../nn/model/network.js'
import {type ArchName, DEFAULT_ARCH, DEFAULT_SIZE, type Parts} from '../../nn/model/spec.js'
import {readTrainable} from '../../weights/checkpoint/open.js'
import {transferWeights} from '../../weights/checkpoint/transfer.js'
import {BUNDLED} from '../../weights/runs/bundled.js'
import {trainedOnAfter} from '../../weights/runs/trained-on.js'
import {boxSides, fitAnchors} from './anchors.js'
import {outputsFor} from './fruit-outputs.js'
import {trainingPhotos} from './loader/photos.js'
import {defaultLength, type Recipe, recipeFor} from './recipe.js'
import {chooseSize, collageCanvas} from './scale.js'
import type {Settings} from './settings.js'
import {assertTraceable} from './traceable.js'

export interface PlanOptions
  extends Parts,
    Partial<Pick<Settings, 'size' | 'batch' | 'epochs' | 'minutes' | 'patience' | 'seed'>> {
  arch?: ArchName
  width?: number
  /** A model whose weights to start from, or `scratch`. */
  from?: PathOrJson
  recipe?: Partial<Recipe>
}

export const DEFAULT_BATCH = 16

function assertLearnable({classes, images}: Manifest, reporter: Reporter): void {
  const boxes = images.flatMap(({split, boxes = []}) => (split === 'train' ? boxes.filter(({ignore}) => !ignore) : []))
  if (boxes.length === 0) throw new InputError('the training photos have no boxes, so there is nothing to learn')
  const present = new Set(boxes.map((box) => box.class))
  const absent = classes.filter((name) => !present.has(name))
  if (absent.length > 0)
    reporter.warn(`no training photo has a box of ${absent.join(', ')}, so the model will not find any`)
}

async function startingModel({from, arch = DEFAULT_ARCH, width = ARCHITECTURES[arch].width}: PlanOptions) {
  const isBundledNetwork = arch === 'berry' && width === ARCHITECTURES.berry.width
  const start = from ?? (isBundledNetwork ? BUNDLED.checkpoint : 'scratch')
  return start === 'scratch' ? undefined : readTrainable(start)
}

export async function planRun(
  manifest: Manifest,
  options: PlanOptions,
  reporter: Reporter,
): Promise<{settings: Settings; weights: Float32Array; trainedOn: string[]}> {
  assertLearnable(manifest, reporter)
  const source = await startingModel(options)
  const arch = options.arch ?? source?.spec.arch ?? DEFAULT_ARCH
  const inherited = source?.spec.arch === arch ? source : undefined
  const {batch = DEFAULT_BATCH, seed = 0} = options

  const recipe = recipeFor(arch, batch, options.recipe ?? {})
  if (batch % recipe.normGroup !== 0)
    throw new UsageError(`--norm-group ${recipe.normGroup} does not divide --batch ${batch}`)

  const photos = trainingPhotos(manifest)
  const isCollage = recipe.augmentation === 'collage'
  const usualSize = options.size ?? inherited?.facts.size ?? DEFAULT_SIZE
  const size = chooseSize(photos, usualSize, isCollage && !options.size, reporter)

  const network = {
    ...withParts(networkSpec(arch, manifest.classes, options.width ?? inherited?.spec.width), options, inherited?.spec),
    depth: inherited?.spec.depth,
    outputs: ARCHITECTURES[arch].hasFruitBranch ? outputsFor(photos, inherited?.spec.outputs) : undefined,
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
  }
  assertTraceable(settings)
  const weights = layoutOf(network).initial(seed)
  if (source) {
    const share = transferWeights(source, {spec: network, weights})
    if (share === 0)
      throw new InputError(
        `nothing in ${source.path} fits ${arch} at width ${network.width}\n  Choose the same --arch and --width, or --from scratch.`,
      )
    reporter.note(`Starting from ${source.path}, which gives ${Math.floor(1000 * share) / 10}% of the weights.`)
  }
  return {settings, weights, trainedOn: await trainedOnAfter(manifest, source?.facts.trainedOn)}
}
