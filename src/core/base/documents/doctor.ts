// What works on one machine.
import {z} from 'zod'
import {DEVICES} from '../system/devices.js'
import {hardwareSchema} from './benchmark.js'
import {defineDocument} from './document.js'

const deviceSchema = z.object({
  name: z.enum(DEVICES),
  works: z.boolean(),
  gpu: z.boolean().describe('Whether the machine has a GPU that it could use. Without one, auto never takes it'),
  fault: z.string().optional(),
  remedy: z.string().optional(),
})

const doctorSchema = z.object({
  format: z.literal('strawberry.doctor'),
  version: z.literal(1),
  hardware: hardwareSchema,
  devices: z.array(deviceSchema),
  ffmpeg: z.string().nullable().describe('Its version, or null if it is not on the PATH'),
})

export type Diagnosis = z.infer<typeof doctorSchema>

export const doctorDocument = defineDocument({
  format: 'strawberry.doctor',
  schema: doctorSchema,
})
