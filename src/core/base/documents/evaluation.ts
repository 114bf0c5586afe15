// How well a model's boxes agree with the labels. Every score is a fraction of 1.
import {z} from 'zod'
import {defineDocument} from './document.js'
import {foldSchema, predictedSchema, SPLITS} from './manifest.js'
import {mapFactPaths, modelFactsSchema} from './model.js'

const fraction = z.number().min(0).max(1)
const ap = fraction.nullable()
const interval = z.tuple([fraction, fraction]).nullable()

const classSchema = z.object({
  name: z.string(),
  boxes: z.int().describe('Labelled boxes, less the ignored ones. Without any, the AP is null and left out of mAP'),
  ap50: ap,
  ap75: ap,
  ap,
  precision: fraction,
  recall: fraction,
  curve: z.array(fraction).optional().describe('The precision at IoU 0.5, at recalls of 0, 0.01, and so on up to 1'),
  counting: z.object({
    predicted: z.int().describe('Boxes at or above the threshold'),
    bias: z.number().nullable().describe('The error of the total, as a share of `boxes`; above 0 is an overcount'),
    meanAbsoluteError: z.number().describe('Fruit by which the count of one photo is off, on average'),
  }),
})

const sizeSchema = z.object({
  name: z.enum(['small', 'medium', 'large']).describe("COCO's: up to 32² square pixels, up to 96², and above"),
  boxes: z.int(),
  map50: ap,
  map: ap,
})

const bootstrapSchema = z.object({
  unit: z.enum(['photo', 'group']).describe('What was redrawn'),
  units: z.int(),
  pairing: z.string().describe('Evaluations that agree in this made the same draws'),
  map50: z.array(fraction).describe('In each draw'),
  map: z.array(fraction),
  classes: z
    .array(z.object({name: z.string(), ap50: z.array(ap), ap: z.array(ap)}))
    .optional()
    .describe('The same draws class by class, so that models can be compared on the classes that they share'),
})

const outlinesSchema = z.object({
  boxes: z.int().describe('Labelled boxes that have an outline'),
  map50: ap.describe('As the others, but by the IoU of masks'),
  map75: ap,
  map: ap,
  meanIou: ap.describe('Between the two outlines of each fruit that was found'),
})

const pointSchema = z.object({
  name: z.string(),
  found: z.int().describe('Found fruit whose label has this point'),
  medianPixels: z.number().describe('The median distance from the labelled point'),
  median: z.number().describe("The same in units of the fruit's size, the square root of its box's area"),
  p90: z.number().describe('Nine points in ten are nearer than this, in the same units'),
})

const corners = z.array(z.tuple([z.number(), z.number(), z.number(), z.number()]))

const exampleSchema = z.object({
  path: z.string(),
  width: z.int(),
  height: z.int(),
  hits: corners,
  falseAlarms: corners,
  mistaken: corners.describe('Predictions on a labelled fruit of another class'),
  misses: corners,
})

const evaluationSchema = z.object({
  format: z.literal('strawberry.evaluation'),
  version: z.literal(1),
  model: modelFactsSchema
    .extend({path: z.string(), bytes: z.int().describe("The file's size")})
    .optional()
    .describe('Absent for predictions whose model is not known'),
  predictions: z.string().optional().describe('The file of predictions, if one was scored'),
  labels: z.object({
    path: z.string().optional().describe('Absent if they were piped in'),
    split: z.enum(SPLITS).nullable().describe('Null for photos that belong to no split'),
    fold: foldSchema.optional(),
    photos: z.int().describe('That were scored'),
    boxes: z.int(),
    fingerprint: z.string().describe("A hash of the scored photos' names and boxes"),
    unscored: z.array(z.string()).optional().describe('Labelled classes that the detector lacks'),
  }),
  settings: predictedSchema
    .omit({model: true, threshold: true, thresholds: true, confidences: true})
    .optional()
    .describe('How the predictions were made, if known'),
  map50: ap,
  map75: ap,
  map: ap.describe('Over IoU 0.5 to 0.95'),
  reason: z.string().optional().describe('Why AP is null'),
  precision: fraction.describe('At IoU 0.5 and the threshold, over the boxes of all classes together'),
  recall: fraction,
  f1: fraction,
  threshold: fraction,
  thresholds: z.record(z.string(), fraction).optional().describe('For each class, where they differ'),
  thresholdFrom: z.enum(['option', 'model', 'val', 'default', 'cut-off']),
  intervals: z
    .object({map50: interval, map75: interval, map: interval, precision: interval, recall: interval, f1: interval})
    .optional()
    .describe('95%, by the bootstrap; absent with too few photos or groups'),
  classes: z.array(classSchema),
  sizes: z.array(sizeSchema),
  outlines: outlinesSchema.optional().describe('Present if the labels and the predictions both have outlines'),
  points: z.array(pointSchema).optional().describe('For each point that both have'),
  confusion: z
    .array(z.array(z.int()))
    .describe('A row for each true class and a column for each predicted one, then one of each for no box'),
  missing: z.array(z.object({path: z.string(), error: z.string()})).describe('Photos that could not be scored'),
  seenInTraining: z.array(z.string()).optional().describe('Scored photos that the model or its ancestors learnt from'),
  bootstrap: bootstrapSchema.optional(),
  examples: z
    .array(exampleSchema)
    .optional()
    .describe('What became of each box in a few photos, which the labels alone choose'),
})

export type Evaluation = z.infer<typeof evaluationSchema>

export const evaluationDocument = defineDocument({
  format: 'strawberry.evaluation',
  schema: evaluationSchema,
  mapPaths: ({model, predictions, labels, examples, ...rest}, map) => ({
    ...rest,
    model: model && {...mapFactPaths(model, map), path: map(model.path)},
    predictions: predictions && map(predictions),
    labels: {...labels, path: labels.path && map(labels.path)},
    examples: examples?.map((example) => ({...example, path: map(example.path)})),
  }),
})
