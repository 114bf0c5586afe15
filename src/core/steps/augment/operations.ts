// The offline augmentations, and the two papers' recipes.
import {UsageError} from '../../base/errors.js'

/** Each makes one copy of a photo. */
export type Operation =
  | {kind: 'mirror'}
  /** Clockwise, by 90, 180 or 270 degrees. */
  | {kind: 'rotate'; amount: number}
  /** Saturation and brightness, each times its own random factor from 0.6 to 1.4. */
  | {kind: 'colour'}
  /** Added to every channel, of 255. */
  | {kind: 'brightness'; amount: number}
  /** The share of values that become 0 or 255. */
  | {kind: 'salt-pepper'; amount: number}
  /** The variance of the noise, on a scale from 0 to 1. */
  | {kind: 'gaussian'; amount: number}

export const RECIPE_NAMES = ['rtf', 'straw'] as const
export type RecipeName = (typeof RECIPE_NAMES)[number]

export const RECIPES: Record<RecipeName, Operation[]> = {
  // RTF-YOLO (doi:10.3390/app14104213), section 2.1.
  rtf: [{kind: 'mirror'}, ...[90, 180, 270].map((amount) => ({kind: 'rotate', amount}) as const), {kind: 'colour'}],
  // YOLOv5s-Straw, section 2.2. The density is the default of MATLAB's imnoise.
  straw: [
    ...[20, 40, -20, -40].map((amount) => ({kind: 'brightness', amount}) as const),
    {kind: 'salt-pepper', amount: 0.05},
    {kind: 'gaussian', amount: 0.02},
  ],
}

/** Such as rotate90 or brightness-20. */
export function nameOf(operation: Operation): string {
  return 'amount' in operation ? `${operation.kind}${operation.amount}` : operation.kind
}

/** The recipe's operations and the single ones, each once. With neither, the recipe is `rtf`. */
export function chooseOperations(recipe?: RecipeName, single: readonly Operation[] = []): Operation[] {
  single.forEach(assertAllowed)
  const all = recipe || single.length === 0 ? [...RECIPES[recipe ?? 'rtf'], ...single] : single
  return [...new Map(all.map((operation) => [nameOf(operation), operation])).values()]
}

function assertAllowed(operation: Operation): void {
  if (!('amount' in operation)) return
  const {kind, amount} = operation
  const refuse = (expected: string) => {
    throw new UsageError(`--${kind} takes ${expected}, not ${amount}`)
  }
  if (kind === 'rotate') {
    if (![90, 180, 270].includes(amount)) refuse('90, 180 or 270')
  } else if (kind === 'brightness') {
    if (!Number.isInteger(amount) || amount === 0 || Math.abs(amount) > 255)
      refuse('whole numbers of levels to add, from -255 to 255 but for 0')
  } else if (!(amount > 0 && amount <= 1)) refuse('a number above 0, up to 1')
}
