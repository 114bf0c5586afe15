// What the page and the server say to each other. The page imports only the types.
import {z} from 'zod'
import {type Box, imageSchema} from '../../base/documents/manifest.js'
import type {Size} from '../../base/geometry/box.js'

const className = z.string().trim().min(1).max(100)
const boxes = imageSchema.shape.boxes.unwrap()

/** A photo is known by its path in the source. */
const path = z.string()

export const REQUESTS = {
  status: z.object({}),
  photo: z.object({path}),
  /** The next photo that is not reviewed, and not among `passed`. */
  next: z.object({passed: z.array(path)}),
  list: z.object({reviewed: z.boolean(), search: z.string(), count: z.int().positive()}),
  /** `before` is what the tab last knew, so that the server can keep what another tab has changed since. */
  edit: z.object({path, before: boxes, boxes, reviewed: z.boolean().optional()}),
  addClass: z.object({name: className}),
  removeClass: z.object({name: z.string()}),
  confirmLabels: z.object({}),
  train: z.object({minutes: z.number().positive().max(600)}),
  stopTraining: z.object({}),
  finish: z.object({}),
}

export type Action = keyof typeof REQUESTS
export type Request<Name extends Action> = z.infer<(typeof REQUESTS)[Name]>

interface Replies {
  photo: PhotoView
  next: {path?: string}
  list: {paths: string[]; total: number}
}

/** Every other action answers with the status. */
export type Reply<Name extends Action> = Name extends keyof Replies ? Replies[Name] : Status

export interface Guess {
  /** As it would be saved, without a score. */
  box: Box
  /** The log-odds of its score less those of its class's threshold. From 0 up, the model would report it. */
  margin: number
  /** The model does not know the labels' classes, so the guess has only been given the first of them. */
  classless?: boolean
}

export interface PhotoView extends Size {
  path: string
  /** `new`: nothing is saved, and the boxes are the model's. `labelled`: the source's labels, not yet confirmed. */
  state: 'new' | 'draft' | 'labelled' | 'reviewed'
  boxes: Box[]
  guesses: Guess[]
  /** Why the photo cannot be shown. */
  error?: string
}

/** How a training went, for someone who has never heard of mAP. */
export interface Verdict {
  headline: string
  sentences: string[]
  /** For each class, on the photos that training held back. */
  rows: {name: string; targets: number; before: Errors; after: Errors}[]
  warnings: string[]
  /** The run's folder. */
  run: string
}

export interface Errors {
  missed: number
  falseAlarms: number
}

export interface Status {
  /** The same whenever this source is opened with this file. */
  job: string
  out: string
  model: string
  classes: string[]
  photos: number
  reviewed: number
  /** Photos whose labels came with the source, and are not yet confirmed. */
  unconfirmed: number
  /** Photos whose existing labels have yet to be set against the model's guesses. */
  unsurveyed: number
  /** Changes with every save and every new model. */
  revision: number
  /** The number of reviewed photos that training needs. */
  needed: number
  training?: {task: string; share: number}
  verdict?: Verdict
  /** Why the last training, or the model, failed. */
  failure?: string
}
