// What is known about a model: printed as a document, and stored inside checkpoints and ONNX files.
import {dirname, resolve} from 'node:path'
import {z} from 'zod'
import {asDocument, defineDocument, parseJson, storedForm} from './document.js'

export const fruitOutputsSchema = z.object({
  outline: z.int().min(3).optional().describe('The number of corners of each outline'),
  points: z.array(z.string()).min(1).optional().describe('The names of the points'),
  visible: z.boolean().optional(),
  ripeness: z.boolean().optional(),
})

export type FruitOutputs = z.infer<typeof fruitOutputsSchema>

export const modelFactsSchema = z.object({
  arch: z.string(),
  width: z.number().positive().optional().describe('The width multiple'),
  variant: z.string().optional().describe('How it differs from the plain architecture: "block=c2f attention=se"'),
  training: z.string().optional().describe('Its start, its length and its number of photos'),
  seed: z.int().optional().describe('The seed that it was trained with'),
  classes: z.array(z.string()).min(1),
  size: z.int().positive().describe('The long side, in pixels, that photos are scaled to'),
  precision: z.enum(['fp32', 'int8']),
  parameters: z.int().optional().describe('While training, with batch norms'),
  fusedParameters: z.int().optional(),
  layers: z.int().optional().describe('The convolutions and other products with weights, after fusion'),
  gflops: z.number().optional().describe('Fused, at 640×640'),
  threshold: z.number().min(0).max(1).describe('The best single threshold, for runtimes that take only one'),
  thresholds: z.record(z.string(), z.number().min(0).max(1)).optional().describe('The threshold of each class'),
  secondPass: z.boolean().optional().describe('Whether very large fruit needs a second pass at half scale'),
  outputs: fruitOutputsSchema.optional().describe('What it gives for each fruit, besides a box and a class'),
  valMap50: z.number().optional().describe('mAP50 on val'),
  valMap50Fp32: z.number().optional().describe('For an INT8 model, mAP50 on val before it was quantised'),
  valAp50: z.record(z.string(), z.number()).optional().describe('AP50 on val, of each class that has boxes there'),
  start: z
    .object({
      valMap50: z.number(),
      valAp50: z.record(z.string(), z.number()),
      kept: z.boolean().describe('Whether its weights were kept, because no epoch beat them'),
    })
    .optional()
    .describe('How the model that training started from scored on the same photos'),
  renderedAs: z
    .record(z.string(), z.string())
    .optional()
    .describe('For each class of rendered fruit, its own class. Training it further mixes rendered scenes in'),
  data: z.string().optional().describe('The manifest that it was trained on'),
})

const modelSchema = z.object({
  format: z.literal('strawberry.model'),
  version: z.literal(1),
  path: z.string().optional().describe('Absent for an untrained network'),
  ...modelFactsSchema.shape,
})

/** Inside a model's file, the document also lists the hashes of the photos that it learnt from. */
const storedSchema = modelSchema.extend({trainedOn: z.array(z.string()).optional()})

/** In memory, `data` is absolute. Inside a file it is relative to that file, so that a run can be moved. */
export type ModelFacts = Omit<z.infer<typeof storedSchema>, 'format' | 'version' | 'path'>
export type ModelDocument = z.infer<typeof modelSchema>

/** The threshold of a model that was never fitted on labelled photos. */
export const DEFAULT_THRESHOLD = 0.25

/** The most mAP50 on val that quantising may lose. */
export const DEFAULT_MAX_DROP = 0.01

export function mapFactPaths<Facts extends ModelFacts>(facts: Facts, map: (path: string) => string): Facts {
  return {...facts, data: facts.data && map(facts.data)}
}

export const modelDocument = defineDocument({
  format: 'strawberry.model',
  schema: modelSchema,
  mapPaths: (model, map) => ({...mapFactPaths(model, map), path: model.path && map(model.path)}),
})

export function describeModel(path: string | undefined, {trainedOn, ...facts}: ModelFacts): ModelDocument {
  return {format: 'strawberry.model', version: 1, path, ...facts}
}

/** The facts as they are kept inside the model's file at `path`. */
export function embedFacts(facts: ModelFacts, path: string): string {
  return JSON.stringify({
    ...storedForm(modelDocument, describeModel(undefined, facts), path),
    trainedOn: facts.trainedOn,
  })
}

export function extractFacts(text: string, path: string): ModelFacts {
  const stored = {...modelDocument, schema: storedSchema}
  const {format, version, path: _, ...facts} = asDocument(stored, parseJson(text, path, dirname(resolve(path))))
  // Files from the first release do not say. Those that it trained by its own recipe had learnt from crops.
  const learntFromCrops = facts.seed !== undefined && !facts.variant?.includes('recipe=paper')
  return learntFromCrops ? {secondPass: true, ...facts} : facts
}
