// Keys of a manifest that are nearly right. Reading would drop them, and their boxes or splits with them.
import {distance} from 'fastest-levenshtein'
import type {z} from 'zod'
import {boxSchema, imageSchema} from '../../../base/documents/manifest.js'
import {fieldsOf, quoted} from './values.js'

const sorted = (word: string) => [...word].sort().join('')

/** Other capitals, swapped letters, or a slip for every four letters. */
function isNear(typed: string, known: string): boolean {
  const [a, b] = [typed.replace(/[\s_-]/g, ''), known].map((key) => key.toLowerCase())
  const slips = Math.min(2, Math.floor(b.length / 4))
  return Math.abs(a.length - b.length) <= slips && (sorted(a) === sorted(b) || distance(a, b) <= slips)
}

/** `reviewer: "Ana"` is somebody's own key, as its value is not of the kind that `reviewed` takes. */
function isOfKind(schema: z.ZodType, value: unknown): boolean {
  return !schema.safeParse(value).error?.issues.some(({code, path}) => code === 'invalid_type' && path.length === 0)
}

function slipsIn(value: unknown, shape: Record<string, z.ZodType>, place: string): string[] {
  const fields = fieldsOf(value)
  return Object.keys(fields).flatMap((key) => {
    if (Object.hasOwn(shape, key)) return []
    const isMeant = (known: string) => !(known in fields) && isNear(key, known) && isOfKind(shape[known], fields[key])
    const meant = Object.keys(shape).find(isMeant)
    return meant ? `${place}the key ${quoted(key)} is unknown: is it meant to be "${meant}"?` : []
  })
}

/** Of one image as it was written. */
export function misspeltKeys(image: unknown): string[] {
  const {boxes} = fieldsOf(image)
  const ofBoxes = Array.isArray(boxes)
    ? boxes.flatMap((box, at) => slipsIn(box, boxSchema.shape, `boxes[${at}]: `))
    : []
  return [...slipsIn(image, imageSchema.shape, ''), ...ofBoxes]
}
