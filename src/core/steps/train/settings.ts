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
  /** Present if that model is the same network and shares a class, so that it is scored as epoch 0. */
  start: z
    .object({
      threshold: z.number().optional(),
      thresholds: z.record(z.string(), z.number()).optional(),
      /** Whether it can be the result: not if it lacks an output of the run, or was trained on val photos. */
      canKeep: z.boolean(),
    })
    .optional(),
  /** The scenes that are mixed in, and the run's class for each class of rendered fruit. */
  rendered: z.object({scenes: z.int().positive(), classes: z.record(z.string(), z.string())}).optional(),
})

export type Settings = z.infer<typeof settingsSchema>

export const settingsDocument = defineDocument({
  format: 'strawberry.settings',
  schema: settingsSchema,
  mapPaths: (settings, map) => ({...settings, from: settings.from && map(settings.from)}),
})
