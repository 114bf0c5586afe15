// How much fruit there is: in all, in each photo or video, and in groups of them.
import {z} from 'zod'
import {defineDocument} from './document.js'

const byClass = z.record(z.string(), z.number())

const itemSchema = z.object({
  path: z.string(),
  frames: z.int().optional().describe('For a video'),
  total: byClass.optional().describe('A fruit that is tracked through photos counts in the first'),
  error: z.string().optional().describe('Why it has no total'),
})

const groupSchema = z.object({
  key: z.record(z.string(), z.string()).describe('Its folder, date or part of the name'),
  photos: z.int().describe('The photos and videos that were counted'),
  missing: z.int().describe('Those that could not be read'),
  total: byClass.optional().describe('Absent if none could be read'),
  mean: byClass.optional().describe('For each photo or video'),
})

const countsSchema = z.object({
  format: z.literal('strawberry.counts'),
  version: z.literal(1),
  classes: z.array(z.string()),
  total: byClass,
  missing: z.int().describe('Photos and videos that could not be read, and are in no total'),
  images: z.array(itemSchema),
  groups: z.array(groupSchema).optional(),
})

export type Counts = z.infer<typeof countsSchema>
export type CountedItem = z.infer<typeof itemSchema>
export type CountedGroup = z.infer<typeof groupSchema>

export const countsDocument = defineDocument({format: 'strawberry.counts', schema: countsSchema})
