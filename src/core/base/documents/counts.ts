// How much fruit there is: in all, in each photo or video, and in groups of them.
import {z} from 'zod'
import {defineDocument} from './document.js'
import {boxSchema, imageSchema} from './manifest.js'

const byClass = z.record(z.string(), z.number())

const estimates = z
  .record(
    z.string(),
    z.object({
      value: z.number(),
      low: z.number().describe('Of the 95% interval'),
      high: z.number(),
      known: z.boolean().optional().describe('Whether it is the true figure from the table'),
    }),
  )
  .optional()
  .describe('With --calibrate, by column of the table. A row with a file that could not be read has only known figures')

const calibrationSchema = z.object({
  column: z.string(),
  classes: z.array(z.string()).describe('Whose fruit it is estimated from'),
  bySize: z.boolean().describe('Whether a fruit counted by the cube of its diameter, with the mean fruit as 1'),
  estimator: z.enum(['ratio', 'regression']),
  slope: z.number(),
  intercept: z.number(),
  known: z.int().describe('The rows that it was fitted on'),
  correlation: z.number(),
  error: z
    .number()
    .describe('The absolute errors when each known row is left out in turn, as a share of their figures'),
})

const fruitSchema = z.object({
  path: z.string().describe('The photo or video in which it scored highest'),
  key: z.record(z.string(), z.string()).optional().describe('Its row of --by'),
  ...imageSchema.pick({taken: true, gps: true, frame: true, time: true}).shape,
  ...boxSchema.pick({id: true, class: true, score: true, ripeness: true, xyxy: true, diameterMm: true, xyz: true})
    .shape,
})

const itemSchema = z.object({
  path: z.string(),
  frames: z.int().optional().describe('For a video'),
  leftOut: z.int().optional().describe('Tracks that were found too briefly to count'),
  total: byClass.optional().describe('A fruit that is tracked through photos counts in the first'),
  error: z.string().optional().describe('Why it has no total'),
  estimate: estimates,
})

const groupSchema = z.object({
  key: z.record(z.string(), z.string()).describe('Its folder, date or part of the name'),
  photos: z.int().describe('The photos and videos that were counted'),
  missing: z.int().describe('Those that could not be read'),
  total: byClass.optional().describe('Absent if none could be read'),
  mean: byClass.optional().describe('For each photo or video'),
  estimate: estimates,
})

const countsSchema = z.object({
  format: z.literal('strawberry.counts'),
  version: z.literal(1),
  classes: z.array(z.string()),
  total: byClass,
  missing: z.int().describe('Photos and videos that could not be read, and are in no total'),
  leftOut: z.int().optional().describe('Tracks that were found too briefly to count, and are in no total'),
  estimate: estimates,
  calibration: z.array(calibrationSchema).optional().describe('How each column of the table was estimated'),
  images: z.array(itemSchema),
  groups: z.array(groupSchema).optional(),
  fruit: z.array(fruitSchema).optional().describe('With --each'),
})

export type Counts = z.infer<typeof countsSchema>
export type Estimates = NonNullable<z.infer<typeof estimates>>
export type CountedFruit = z.infer<typeof fruitSchema>
export type CountedItem = z.infer<typeof itemSchema>
export type CountedGroup = z.infer<typeof groupSchema>

export const countsDocument = defineDocument({format: 'strawberry.counts', schema: countsSchema})
