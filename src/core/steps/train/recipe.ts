// How a network is trained: the papers' own recipes, and ours for a few hundred photos and a short budget.
import {z} from 'zod'
import {clamp} from '../../base/geometry/box.js'
import type {ArchName} from '../../nn/model/spec.js'

export const RECIPE_NAMES = ['quick', 'paper'] as const
export const OPTIMISERS = ['muon', 'adamw', 'sgd'] as const
export const BOX_LOSSES = ['ciou', 'giou'] as const

export const recipeSchema = z.object({
  name: z.enum(RECIPE_NAMES),
  optimiser: z.enum(OPTIMISERS),
  learningRate: z.number().positive(),
  weightDecay: z.number().nonnegative(),
  /** Gradients are summed over batches until they cover this many images. */
  nominalBatch: z.int().positive(),
  /** How many images share their batch norm statistics, whatever the device and the number of threads. */
  normGroup: z.int().positive(),
  augmentation: z.enum(['mosaic', 'collage']),
  boxLoss: z.enum(BOX_LOSSES),
  focal: z.object({alpha: z.number(), gamma: z.number()}).optional(),
  /** Multiples of YOLOv5's gains, for a head with anchors. */
  gains: z.object({objectness: z.number(), class: z.number()}).optional(),
})

export type Recipe = z.infer<typeof recipeSchema>
export type RecipeName = Recipe['name']

const RTF_FOCAL = {alpha: 0.13, gamma: 1.4}
/** About ten minutes of berry on two cores. */
const QUICK_IMAGES = 40_000
const STRAW_PAPER: ArchName[] = ['yolov5s-straw', 'yolov5s-c2f', 'yolov3-tiny', 'yolov8s']

const OPTIMISER_DEFAULTS = {
  muon: {learningRate: 0.01, weightDecay: 0.05},
  adamw: {learningRate: 0.003, weightDecay: 0.02},
  sgd: {learningRate: 0.01, weightDecay: 5e-4},
}

/** The smallest even share of the batch that gives steady statistics. Small groups stay in the cache, and spread over cores. */
function smallGroup(batch: number): number {
  let group = Math.min(4, batch)
  while (batch % group !== 0) group++
  return group
}

/** Each field that is given replaces the named recipe's. */
export function recipeFor(arch: ArchName, batch: number, given: Partial<Recipe>): Recipe {
  const isPaper = given.name === 'paper'
  const optimiser = given.optimiser ?? (isPaper ? 'sgd' : 'muon')
  const focal = given.focal ?? (arch === 'rtf-yolo' ? RTF_FOCAL : undefined)
  // YOLOv5's class gain is made for 80 classes, and the focal loss shrinks both terms. In a short run neither is learnt.
  const quickGains = focal ? {objectness: 4, class: 20} : {objectness: 1, class: 5}
  return {
    name: given.name ?? 'quick',
    optimiser,
    learningRate: given.learningRate ?? OPTIMISER_DEFAULTS[optimiser].learningRate,
    weightDecay: given.weightDecay ?? OPTIMISER_DEFAULTS[optimiser].weightDecay,
    nominalBatch: given.nominalBatch ?? (isPaper ? 64 : batch),
    normGroup: given.normGroup ?? smallGroup(batch),
    augmentation: given.augmentation ?? (isPaper ? 'mosaic' : 'collage'),
    boxLoss: given.boxLoss ?? 'ciou',
    focal,
    gains: given.gains ?? (isPaper ? undefined : quickGains),
  }
}

/** How long to train when the user names neither epochs nor minutes. */
export function defaultLength(arch: ArchName, recipe: RecipeName, photos: number): {epochs: number; patience?: number} {
  if (recipe === 'quick') return {epochs: clamp(Math.round(QUICK_IMAGES / photos), 30, 300)}
  return STRAW_PAPER.includes(arch) ? {epochs: 100, patience: 20} : {epochs: 300}
}
