// Everything that decides what a run learns. The number of threads and the device are not part of it.
import {z} from 'zod'
import {defineDocument} from '../../base/documents/document.js'
import {networkSpecSchema} from '../../nn/model/spec.js'
import {recipeSchema} from './recipe.js'

export const settingsSchema = z.object({
  format: z.literal('strawberry.settings'),
  version: z.literal(1),
  network: networkSpecSchema,
  recipe: recipeSchema,
  /** The long side that photos are scaled to. */
  size: z.int().positive(),
  /** The side of the square images that the network is trained on. */
  canvas: z.int().positive(),
  batch: z.int().positive(),
  epochs: z.int().positive().optional(),
  minutes: z.number().positive().optional(),
  patience: z.int().positive().optional(),
  seed: z.int(),
  /** The model that training started from. */
  from: z.string().optional(),
})

export type Settings = z.infer<typeof settingsSchema>

export const settingsDocument = defineDocument({
  format: 'strawberry.settings',
  schema: settingsSchema,
  mapPaths: (settings, map) => ({...settings, from: settings.from && map(settings.from)}),
})
