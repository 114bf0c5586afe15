// A garden is all that a camera may see: meshes, and the true facts of each fruit among them.
import type {Random} from '../../../base/random.js'
import type {Colour, Mesh} from '../engine/mesh.js'
import type {Vector} from '../engine/vector.js'

export const POINT_NAMES = ['tip', 'calyx', 'cut'] as const

export interface Fruit {
  skin: Mesh
  /** Its calyx and stalk. They are not part of its outline, and do not count as hiding it. */
  greens: Mesh[]
  centre: Vector
  points: Record<(typeof POINT_NAMES)[number], Vector>
  /** In metres. */
  diameter: number
  /** The red share of its skin. */
  ripeness: number
}

export interface Garden {
  /** A fruit's place here, plus 1, is its id. */
  fruit: Fruit[]
  /** All else. */
  meshes: Mesh[]
  /** The space that fruit has taken. */
  taken: {centre: Vector; radius: number}[]
  /** How many pixels a metre will cover, which sets how fine the meshes are. */
  pixelsPerMetre: number
  random: Random
}

export function emptyGarden(pixelsPerMetre: number, random: Random): Garden {
  return {fruit: [], meshes: [], taken: [], pixelsPerMetre, random}
}

/** How many segments a circle of this diameter needs to stray from round by under half a pixel. */
export function segmentsFor({pixelsPerMetre}: Garden, diameter: number, least = 6): number {
  return Math.max(least, Math.min(48, Math.ceil(2.4 * Math.sqrt(diameter * pixelsPerMetre))))
}

export const pick = <T>(items: readonly T[], random: Random): T => items[random.index(items.length)]

export const logUniform = (low: number, high: number, random: Random) => low * (high / low) ** random.uniform()

/** The colour, a little lighter or darker and a little off in hue. */
export function varied([red, green, blue]: Colour, amount: number, random: Random): Colour {
  const shift = () => Math.exp(0.6 * amount * random.normal())
  const light = Math.exp(amount * random.normal())
  return [red * light * shift(), green * light, blue * light * shift()]
}

export function anyColour(random: Random): Colour {
  return [random.uniform() ** 2, random.uniform() ** 2, random.uniform() ** 2]
}
