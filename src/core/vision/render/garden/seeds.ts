// A strawberry's skin: seeds (achenes) on a golden spiral, each in its pit.
import {seededRandom} from '../../../base/random.js'
import type {Colour, Fragment} from '../engine/mesh.js'
import {least, most, noise, saturate} from '../engine/noise.js'
import type {Vector} from '../engine/vector.js'

export const SEED_COUNTS = [140, 200, 260, 330, 400, 500]

const GOLDEN_TURN = (3 - Math.sqrt(5)) / 2
const [COLUMNS, ROWS] = [192, 128]
/** A typical fruit's girth at `v`, from calyx to tip, as a multiple of that way's length. */
const girthAt = (v: number) => 2.1 * Math.sin(Math.PI * v ** 0.85) ** 0.85 + 0.02

interface Spiral {
  /** Each seed's u and v. */
  places: Float32Array
  /** The nearest seed to each cell of the skin. */
  nearest: Uint16Array
  /** The distance between seeds, as a share of the way from calyx to tip. */
  spacing: number
}

const GIRTHS = Float32Array.from({length: ROWS + 1}, (_, row) => girthAt(row / ROWS))
const spirals = new Map<number, Spiral>()

function spiralOf(count: number): Spiral {
  const random = seededRandom('seeds', count)
  // Seeds crowd towards the tip, so a row weighs more there than its area.
  const weights = Array.from(GIRTHS, (girth, row) => girth * (0.65 + (0.9 * row) / ROWS))
  const total = weights.reduce((sum, weight) => sum + weight)
  const spacing = Math.sqrt(total / ROWS / count)
  const places = new Float32Array(2 * count)
  const nearest = new Uint16Array(COLUMNS * (ROWS + 1))
  const distances = new Float32Array(nearest.length).fill(Infinity)
  for (let seed = 0, row = 0, above = 0; seed < count; seed++) {
    const wanted = (total * (seed + 0.5)) / count
    while (above + weights[row] < wanted) above += weights[row++]
    const v = (row + (wanted - above) / weights[row]) / ROWS + 0.09 * spacing * random.normal()
    const u = (1 + seed * GOLDEN_TURN + 0.04 * spacing * random.normal()) % 1
    places.set([u, v], 2 * seed)
    const reach = Math.ceil(1.5 * spacing * ROWS)
    for (let y = Math.max(0, row - reach); y <= Math.min(ROWS, row + reach); y++) {
      for (let x = 0; x < COLUMNS; x++) {
        const turn = (x + 0.5) / COLUMNS - u
        const distance = ((turn - Math.round(turn)) * GIRTHS[y]) ** 2 + ((y + 0.5) / ROWS - v) ** 2
        if (distance >= distances[y * COLUMNS + x]) continue
        distances[y * COLUMNS + x] = distance
        nearest[y * COLUMNS + x] = seed
      }
    }
  }
  return {places, nearest, spacing}
}

export interface Seeds {
  /** One of `SEED_COUNTS`. */
  count: number
  colour: Colour
  /** A seed's half width, as a share of the distance between seeds. */
  size: number
  /** The slope of a pit's sides. It is negative where seeds stand out, as on young fruit. */
  pit: number
  /** The colour that the skin takes in a pit, and by how much. */
  halo: Colour
  haloShare: number
}

/** `length` is the way from calyx to tip over the skin, in metres, and `axis` points to the tip. */
export function seedPattern(seeds: Seeds, axis: Vector, length: number): (fragment: Fragment) => void {
  const {count, colour, size, pit, halo, haloShare} = seeds
  const {places, nearest, spacing} = spirals.get(count) ?? (spirals.set(count, spiralOf(count)).get(count) as Spiral)
  const [ax, ay, az] = axis
  return (fragment) => {
    const {u, v, nx, ny, nz} = fragment
    const row = (saturate(v) * ROWS) | 0
    const seed = nearest[row * COLUMNS + ((saturate(u) * (COLUMNS - 0.01)) | 0)]
    const turn = u - places[2 * seed]
    const across = ((turn > 0.5 ? turn - 1 : turn < -0.5 ? turn + 1 : turn) * GIRTHS[row]) / spacing
    const along = (v - places[2 * seed + 1]) / spacing
    const distance = Math.sqrt(across * across + 0.55 * along * along)
    // A seed under a pixel wide spreads and fades, so that its mean effect stays.
    const pixel = least(0.7, fragment.footprint / (spacing * length))
    const reach = most(size, 0.55 * pixel)
    const cover = saturate(0.5 + (reach - distance) / (pixel + 0.03)) * ((size * size) / (reach * reach))
    const depth = saturate(1 - distance / 0.46)
    const sharpness = 1 - pixel

    fragment.tint(halo, haloShare * depth * sharpness)
    fragment.brighten(1 - sharpness * (pit > 0 ? 0.55 * pit * depth : -0.75 * pit * (1 - depth) * (1 - depth)))
    fragment.tint(colour, cover)
    fragment.brighten(1 + 0.12 * sharpness * noise(64 * u, 30 * v))
    fragment.gloss *= 1 - 0.7 * cover
    // The skin slopes along its two tangents: round the axis, and towards the tip.
    const tx = ay * nz - az * ny
    const ty = az * nx - ax * nz
    const tz = ax * ny - ay * nx
    const slope = (-5 * pit * depth * sharpness) / Math.sqrt(tx * tx + ty * ty + tz * tz + 0.01)
    fragment.nx += slope * (across * tx + 0.7 * along * (ny * tz - nz * ty))
    fragment.ny += slope * (across * ty + 0.7 * along * (nz * tx - nx * tz))
    fragment.nz += slope * (across * tz + 0.7 * along * (nx * ty - ny * tx))
  }
}
