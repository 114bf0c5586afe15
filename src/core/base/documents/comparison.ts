// Several models side by side, with the seeds of one architecture in one row.
import {z} from 'zod'
import {defineDocument} from './document.js'
import {SPLITS} from './manifest.js'
import {modelFactsSchema} from './model.js'

const spread = z
  .object({
    mean: z.number(),
    deviation: z.number().nullable().describe('The standard deviation over seeds, or over folds'),
  })
  .nullable()

const testSchema = z.object({
  standardError: z.number(),
  p: z.number().describe('The chance of a difference this large, either way, between equals'),
  real: z.boolean().describe('Whether p is under 0.05'),
})

const differenceSchema = z.object({
  difference: z.number().describe("This row's mean less the baseline's"),
  models: testSchema.nullable().describe('Whether these very weights differ, on other photos of the same kind'),
  architectures: testSchema.nullable().describe('Whether it would survive training again. Null from one seed'),
  reason: z.string().optional().describe('Why there is no test at all'),
})

const rowSchema = z.object({
  name: z.string(),
  ...modelFactsSchema
    .pick({arch: true, width: true, variant: true, size: true, precision: true, gflops: true})
    .partial().shape,
  models: z.array(z.string()).describe('The paths of its models, or of its predictions'),
  seeds: z.array(z.int()),
  scores: z.object({precision: spread, recall: spread, map50: spread, map75: spread, map: spread}).optional(),
  classes: z.array(
    z.object({
      name: z.string(),
      ap50: spread,
      ap: spread,
      precision: spread.optional(),
      recall: spread.optional(),
      boxes: z.int().optional().describe('Labelled'),
      predicted: z.number().optional().describe('Boxes that reach the threshold'),
    }),
  ),
  parameters: z.int().optional().describe('Fused, where that is known'),
  layers: modelFactsSchema.shape.layers,
  bytes: z.number().optional().describe("The size of the model's file"),
  networkFps: z.number().optional(),
  fps: z.number().optional(),
  againstBaseline: z.object({map50: differenceSchema.nullable(), map: differenceSchema.nullable()}).optional(),
})

const comparisonSchema = z.object({
  format: z.literal('strawberry.comparison'),
  version: z.literal(1),
  labels: z
    .object({
      split: z.enum(SPLITS).nullable(),
      folds: z
        .int()
        .optional()
        .describe('In a cross-validation, how many are compared. Photos and boxes are their sums'),
      photos: z.int(),
      boxes: z.int(),
      classes: z.array(z.string()).optional().describe('Those that the models share, if some have more'),
      missing: z.int().describe('Photos that could not be scored'),
    })
    .optional()
    .describe('Absent if only benchmarks are compared'),
  rows: z.array(rowSchema).describe('The first is the baseline'),
})

export type Spread = z.infer<typeof spread>
export type Test = z.infer<typeof testSchema>
export type Difference = z.infer<typeof differenceSchema>
export type ComparisonRow = z.infer<typeof rowSchema>
export type Comparison = z.infer<typeof comparisonSchema>

export const comparisonDocument = defineDocument({
  format: 'strawberry.comparison',
  schema: comparisonSchema,
  mapPaths: (comparison, map) => ({
    ...comparison,
    rows: comparison.rows.map((row) => ({...row, models: row.models.map(map)})),
  }),
})
