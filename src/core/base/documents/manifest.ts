// The manifest: photos with their boxes. It holds labels and, when the boxes have scores, predictions.
import {resolve} from 'node:path'
import {z} from 'zod'
import {defineDocument} from './document.js'

export const SPLITS = ['train', 'val', 'test'] as const
export type Split = (typeof SPLITS)[number]

const xyzSchema = z.tuple([z.number(), z.number(), z.number()])

export const boxSchema = z.object({
  class: z.string(),
  xyxy: z
    .tuple([z.number(), z.number(), z.number(), z.number()])
    .describe('Left, top, right and bottom, in pixels of the upright photo'),
  score: z.number().min(0).max(1).optional().describe('Present on predictions only'),
  ignore: z.boolean().optional().describe('Neither a target nor a miss'),
  id: z.int().optional().describe('The track that the box belongs to'),
  ripeness: z.number().min(0).max(1).optional().describe("The red share of the fruit's surface"),
  outline: z
    .array(z.array(z.number()))
    .optional()
    .describe('The visible skin, without calyx and stalk: rings, each [x, y, x, y, ...]'),
  points: z
    .record(z.string(), z.tuple([z.number(), z.number()]))
    .optional()
    .describe('By name, each [x, y]'),
  visible: z.number().min(0).max(1).optional().describe('The share of the fruit that nothing hides'),
  xyz: xyzSchema.optional().describe("The fruit's centre, in metres from the camera: x right, y down, z ahead"),
  cutXyz: xyzSchema.optional().describe('Its cut point, in the same way'),
  diameterMm: z.number().positive().optional().describe('Its greatest width across its axis'),
  attributes: z.record(z.string(), z.unknown()).optional().describe('Whatever else the labelling tool stored'),
})

export const imageSchema = z.object({
  path: z.string().describe('Relative to root, with /'),
  width: z.int().nonnegative(),
  height: z.int().nonnegative(),
  split: z.enum(SPLITS).optional(),
  group: z.string().optional().describe('Photos of one group stay in one split'),
  original: z.string().optional().describe('For an augmented copy, the path of the photo that it was made from'),
  labelled: z.array(z.string()).optional().describe('The classes that the photo is labelled for, if not all'),
  taken: z.string().optional().describe('When the photo was taken, in ISO 8601'),
  gps: z.tuple([z.number(), z.number()]).optional().describe('Latitude and longitude, in degrees'),
  reviewed: z.boolean().optional().describe('Whether a person has confirmed its boxes, which are then labels'),
  prelabelled: z.boolean().optional().describe("Whether its boxes are a model's pre-labels that nobody has changed"),
  frame: z.int().nonnegative().optional().describe('The number of the frame in a video'),
  time: z.number().optional().describe('Seconds from the start of the video'),
  motion: z
    .tuple([z.number(), z.number(), z.number()])
    .optional()
    .describe(
      'How far fruit at the centre moved since the frame before, right and down in pixels, and by what factor it grew',
    ),
  cut: z.boolean().optional().describe('Whether the frame has nothing in common with the one before'),
  tiles: z.int().optional().describe('How many tiles the photo was detected on, if any'),
  boxes: z.array(boxSchema).optional(),
  error: z.string().optional().describe('Why the photo has no boxes'),
})

export const predictedSchema = z.object({
  model: z.string().describe("The model's path"),
  confidence: z.number().describe('Boxes that scored below this were left out'),
  confidences: z.record(z.string(), z.number()).optional().describe('The same for each class, where they differ'),
  threshold: z.number().optional().describe("The model's own threshold, fitted on val"),
  thresholds: z.record(z.string(), z.number()).optional().describe("The model's own for each class"),
  size: z.int(),
  nmsIou: z.number(),
  nmsPerClass: z.boolean(),
  tile: z
    .boolean()
    .optional()
    .describe('Whether every photo was tiled, or none. If absent, those with small fruit were'),
})

const shardSchema = z.object({
  index: z.int().positive().describe('From 1 to count'),
  count: z.int().positive(),
  input: z.string().describe('A hash of the paths of all the photos that were shared out'),
  model: z.string().optional().describe("A hash of the model's file"),
  positions: z.array(z.int().nonnegative()).describe("Each image's place among those photos"),
})

const splittingSchema = z.object({
  ratios: z.tuple([z.number(), z.number(), z.number()]).optional().describe('Shares of train, val and test'),
  seed: z.number(),
  groupBy: z.string().optional(),
})

export const foldSchema = z.object({
  index: z.int().positive().describe('The fold that is held out for test, from 1 to count'),
  count: z.int().min(2),
})

const manifestSchema = z.object({
  format: z.literal('strawberry.manifest'),
  version: z.literal(1),
  root: z.string().describe("If relative, to the manifest's own file"),
  classes: z.array(z.string()),
  predicted: predictedSchema.optional().describe('How the predictions were made'),
  shard: shardSchema.optional().describe('Present if this is one share of a larger input'),
  fold: foldSchema.optional().describe('Present if the splits are one round of a cross-validation'),
  splitting: splittingSchema.optional().describe('The settings that `split` ran with'),
  digest: z
    .string()
    .optional()
    .describe('Of the classes and images as a step saved them. The step replaces the file only while they match'),
  images: z.array(imageSchema),
})

/** The one type for a fruit in a photo, whether it was labelled, rendered, predicted or tracked. */
export type Box = z.infer<typeof boxSchema>
/** A box that a model found. */
export type ScoredBox = Box & {score: number}
export type ImageEntry = z.infer<typeof imageSchema>
/** A photo or a video that is named, and may not have been opened yet. */
export type Listed = Pick<ImageEntry, 'path'> & Partial<ImageEntry>
/** In memory, `root` is always absolute. */
export type Manifest = z.infer<typeof manifestSchema>

/** The photos and videos that a step is to work on. */
export type Listing = Pick<Manifest, 'root' | 'shard'> & {images: Listed[]}

export const manifestDocument = defineDocument({
  format: 'strawberry.manifest',
  schema: manifestSchema,
  mapPaths: (manifest, map) => ({
    ...manifest,
    root: map(manifest.root),
    ...(manifest.predicted && {predicted: {...manifest.predicted, model: map(manifest.predicted.model)}}),
  }),
})

export function createManifest(fields: Omit<Manifest, 'format' | 'version'>): Manifest {
  return {format: 'strawberry.manifest', version: 1, ...fields}
}

export function photoPath(manifest: Pick<Manifest, 'root'>, image: Pick<ImageEntry, 'path'>): string {
  return resolve(manifest.root, image.path)
}

/** An entry without its labels, or what an earlier run found. */
export function withoutBoxes({
  boxes,
  labelled,
  reviewed,
  prelabelled,
  tiles,
  motion,
  cut,
  error,
  ...entry
}: Listed): Listed {
  return entry
}

/** A document gives a size to every entry, so what could not be opened has 0×0. */
export function withSize(entry: Listed): ImageEntry {
  const {error, ...known} = entry
  return {...known, width: entry.width ?? 0, height: entry.height ?? 0, ...(error !== undefined && {error})}
}

export function allBoxes(images: ImageEntry[]): Box[] {
  return images.flatMap(({boxes = []}) => boxes)
}

export function onlySplit(manifest: Manifest, split: Split): Manifest {
  return {...manifest, images: manifest.images.filter((image) => image.split === split)}
}

/** Whether a missing box of this class means that the photo shows none. */
export function isLabelledFor(image: Pick<ImageEntry, 'labelled'>, className: string): boolean {
  return image.labelled?.includes(className) ?? true
}
