// How fast models run on one machine.
import {z} from 'zod'
import {DEVICES} from '../system/devices.js'
import {defineDocument} from './document.js'
import {modelFactsSchema} from './model.js'

const resultSchema = z.object({
  model: z.string().describe("The model's path"),
  ...modelFactsSchema.pick({arch: true, precision: true, size: true}).shape,
  device: z.enum(DEVICES).optional(),
  latencyMs: z.object({p50: z.number(), p95: z.number()}).describe('The network alone, on one square input'),
  networkFps: z.number(),
  fps: z.number().optional().describe('Photos a second from file to boxes, with several under way at once'),
  stagesMs: z
    .object({decode: z.number(), network: z.number(), boxes: z.number()})
    .describe('Medians for one photo at a time: reading and scaling it, the network, and suppression'),
})

export const hardwareSchema = z.object({
  cpu: z.string(),
  threads: z.int(),
  vnni: z.boolean().optional().describe('Whether an x86 CPU has the instructions that make INT8 fastest, if known'),
  platform: z.string(),
  node: z.string(),
  onnxruntime: z.string(),
})

const benchmarkSchema = z.object({
  format: z.literal('strawberry.benchmark'),
  version: z.literal(1),
  hardware: hardwareSchema,
  photos: z.string().describe('What was read for fps and stagesMs'),
  results: z.array(resultSchema),
})

export type BenchmarkResult = z.infer<typeof resultSchema>
export type Hardware = z.infer<typeof hardwareSchema>
export type Benchmark = z.infer<typeof benchmarkSchema>

export const benchmarkDocument = defineDocument({
  format: 'strawberry.benchmark',
  schema: benchmarkSchema,
  mapPaths: (benchmark, map) => ({
    ...benchmark,
    results: benchmark.results.map((result) => ({...result, model: map(result.model)})),
  }),
})
