// The green parts: stalks, the star of sepals, and leaves.
import type {Random} from '../../../base/random.js'
import {type Colour, type Material, type Mesh, rgb, surface} from '../engine/mesh.js'
import {most, noise, saturate, smoothstep} from '../engine/noise.js'
import {inWorld, length, mix, type Pose, plus, poseAlong, strayed, times, unit, type Vector} from '../engine/vector.js'
import {type Garden, pick, segmentsFor, varied} from './garden.js'

const LEAF_GREENS = [rgb(52, 105, 45), rgb(75, 130, 50), rgb(45, 90, 58), rgb(105, 155, 55), rgb(85, 130, 95)]
/** Pale undersides, and the yellow, red and brown of old leaves, which are easily taken for fruit. */
const ODD_LEAVES = [rgb(150, 180, 125), rgb(170, 195, 90), rgb(195, 180, 60), rgb(165, 50, 35), rgb(125, 85, 50)]
const STALKS = [rgb(135, 165, 70), rgb(110, 150, 60), rgb(165, 185, 100), rgb(150, 150, 70), rgb(140, 100, 65)]
const MATT: Material = {gloss: 0.08, shininess: 12}

export const leafGreen = (random: Random) => varied(pick(LEAF_GREENS, random), 0.2, random)
export const stalkGreen = (random: Random) => varied(pick(STALKS, random), 0.2, random)

export type Curve = (share: number) => Vector

/** A cubic Bézier curve. */
export function bezier(a: Vector, b: Vector, c: Vector, d: Vector): Curve {
  return (t) => {
    const s = 1 - t
    return plus(plus(plus(times(a, s * s * s), b, 3 * t * s * s), c, 3 * t * t * s), d, t * t * t)
  }
}

export function tube(garden: Garden, curve: Curve, diameter: number, colour: Colour): Mesh {
  const along = Math.ceil(segmentsFor(garden, length(plus(curve(1), curve(0), -1))) / 3)
  const rings = Array.from({length: along + 1}, (_, row) =>
    poseAlong(curve(row / along), unit(plus(curve(row / along + 0.01), curve(row / along), -1)), [0.1, 0.05, 1]),
  )
  return surface(Math.ceil(segmentsFor(garden, diameter, 8) / 2), along, MATT, (u, v) => {
    const angle = 2 * Math.PI * u
    const at = inWorld(
      rings[Math.round(v * along)],
      (diameter / 2) * Math.cos(angle),
      (diameter / 2) * Math.sin(angle),
      0,
    )
    return {at, colour}
  })
}

export interface Whorl {
  count: number
  /** Each blade's, in metres. */
  length: number
  width: number
  /** The angle by which blades lean towards the pose's z axis, at their base and at their tip. */
  lean: [number, number]
  /** How much each blade differs from the next, in radians. */
  disorder: number
  colour: Colour
  /** Rounded like petals, and not pointed like sepals. */
  isRound?: boolean
}

/** Blades that spread from the pose's origin, around its z axis. */
export function whorl(garden: Garden, pose: Pose, shape: Whorl): Mesh[] {
  const {random} = garden
  const {count, lean, disorder, isRound} = shape
  const material = {gloss: isRound ? 0.02 : 0.12, shininess: 14, translucency: 0.5}
  const steps = Math.ceil(segmentsFor(garden, shape.length, 7) / (isRound ? 2 : 3.5))
  const first = random.uniform(0, 2 * Math.PI)
  return Array.from({length: count}, (_, index) => {
    const turn = first + (2 * Math.PI * index) / count + 0.3 * disorder * random.normal()
    const [cos, sin] = [Math.cos(turn), Math.sin(turn)]
    const size = isRound ? random.uniform(0.9, 1.05) : random.uniform(0.7, 1.15)
    const base = lean[0] + 0.3 * disorder * random.normal()
    const tip = lean[1] + disorder * random.normal()
    const colour = varied(shape.colour, isRound ? 0.02 : 0.12, random)
    const twist = 0.5 * disorder * random.normal()
    return surface(2, steps, material, (u, row) => {
      const v = isRound ? Math.sin((Math.PI / 2) * row) : row
      // The chord of an arc has the mean of its two angles.
      const angle = base + ((tip - base) * v) / 2
      const out = size * shape.length * v * Math.cos(angle)
      const half = isRound ? Math.sqrt(Math.abs(Math.sin(Math.PI * v ** 1.35))) : Math.sin(Math.PI * (0.12 + 0.88 * v))
      const side = (u - 0.5) * size * shape.width * (half + 0.02)
      const rise = size * shape.length * v * Math.sin(angle) + twist * side - 0.25 * Math.abs(side)
      const at = inWorld(pose, out * cos - side * sin, out * sin + side * cos, rise)
      return {at, colour: times(colour, isRound ? 0.8 + 0.2 * v : u === 0.5 ? 1.15 : 0.9)}
    })
  })
}

/** `across` is the leaflet's x axis. A leaflet's u and v are in its own lengths, from the base of its midrib. */
function veins({x: across, z: along}: Pose, size: number, random: Random): Material {
  const [pairs, pleat, offset] = [random.uniform(7, 11), random.uniform(0.1, 0.7), random.uniform(0, 99)]
  const paleness = random.uniform(-0.3, 0.7)
  const spot = random.chance(0.12) ? pick([rgb(110, 45, 40), rgb(200, 190, 90), rgb(215, 220, 210)], random) : undefined
  return {
    gloss: random.uniform(0.03, 0.35),
    shininess: random.uniform(6, 30),
    translucency: 0.7,
    pattern(fragment) {
      const {u, v} = fragment
      const side = Math.abs(u)
      const grain = noise(offset + 34 * u, 34 * v)
      const phase = pairs * (v - 1.25 * side + 0.6 * side * side) + 0.06 * grain + 20
      const fromVein = phase - (phase | 0) - 0.5
      const pixel = fragment.footprint / size
      const sharpness = saturate(1.2 - 2.5 * pixel * pairs)
      const vein = most(saturate(1 - Math.abs(fromVein) / (0.06 + pixel * pairs)), saturate(1 - side / (0.012 + pixel)))
      fragment.brighten(1 + sharpness * (paleness * vein + 0.1 * grain))
      const slope = sharpness * pleat * (fromVein > 0 ? 4 * fromVein - 1 : 4 * fromVein + 1) * 0.5
      fragment.tilt(along, slope + 0.12 * sharpness * grain)
      fragment.tilt(across, u > 0 ? -slope : slope)
      if (spot) fragment.tint(spot, smoothstep(0.6, 0.8, noise(offset + 13 * u, offset + 13 * v)))
    },
  }
}

/** A toothed leaflet along the pose's z axis, facing its y axis. */
function leaflet(garden: Garden, pose: Pose, size: number, colour: Colour, edge: Colour): Mesh {
  const {random} = garden
  const pixels = size * garden.pixelsPerMetre
  const hasTeeth = pixels > 45
  const rows = hasTeeth ? 2 * (7 + random.index(pixels > 90 ? 6 : 2)) : 6
  const [width, fold, droop] = [random.uniform(0.33, 0.48), random.uniform(-0.2, 0.7), random.uniform(-0.1, 0.45)]
  const [wave, offset] = [random.uniform(0, 0.1), random.uniform(0, 99)]
  const alongs = Array.from({length: rows + 1}, (_, row) => Math.sin((Math.PI / 2) * (row / rows)) ** 1.15)
  const widths = alongs.map((along) => width * (Math.abs(Math.sin(Math.PI * along ** 1.2)) ** 0.62 + 0.01))
  return surface(pixels > 90 ? 4 : 2, rows, veins(pose, size, random), (u, v) => {
    const row = Math.round(v * rows)
    const isTooth = hasTeeth && (u === 0 || u === 1) && v > 0.2 && row % 2 === 1
    const along = alongs[row]
    const x = (2 * u - 1) * widths[row] * (isTooth ? 1.12 : 1)
    const z = along + (isTooth ? 0.055 : 0)
    const mottle = noise(offset + 4 * x, 4 * z)
    const y = fold * Math.abs(x) * (1 - Math.abs(x)) - droop * z * z + wave * mottle * Math.abs(2 * u - 1)
    const shade = times(mix(colour, edge, (2 * u - 1) * (2 * u - 1) * saturate(0.6 + mottle)), 1 + 0.15 * mottle)
    return {at: inWorld(pose, size * x, size * y, size * z), colour: shade, uv: [x, z]}
  })
}

/** Three leaflets that meet at `at` and face `facing`, on a stalk from `root`. */
export function addLeaf(garden: Garden, at: Vector, facing: Vector, size: number, green: Colour, root?: Vector): void {
  const {random} = garden
  const colour = varied(random.chance(0.1) ? pick(ODD_LEAVES, random) : green, 0.22, random)
  const edge = random.chance(0.08) ? pick(ODD_LEAVES, random) : colour
  const plane = poseAlong(at, facing, strayed(root ? unit(plus(at, root, -1)) : [0, 0, 0], 0.6, random))
  for (const turn of [-1, 0, 1]) {
    const angle = turn * random.uniform(1.1, 1.7)
    const direction = strayed(plus(times(plane.y, Math.cos(angle)), plane.x, Math.sin(angle)), 0.15, random)
    const pose = poseAlong(at, direction, strayed(facing, 0.25, random))
    garden.meshes.push(leaflet(garden, pose, size * random.uniform(0.85, 1.1), colour, edge))
  }
  if (!root) return
  const curve = bezier(at, plus(at, facing, -0.4 * size), mix(at, root, 0.7), root)
  garden.meshes.push(tube(garden, curve, random.uniform(0.002, 0.0035), stalkGreen(random)))
}
