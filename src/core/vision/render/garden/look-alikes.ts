// Things that are not strawberries, in the same light and places, so that a network must learn what tells them apart.
import type {Random} from '../../../base/random.js'
import {type Colour, type Fragment, type Mesh, rgb, surface} from '../engine/mesh.js'
import {noise, saturate, smoothstep} from '../engine/noise.js'
import {inWorld, mix, plus, poseAlong, strayed, times, type Vector} from '../engine/vector.js'
import {anyColour, type Garden, pick, segmentsFor, varied} from './garden.js'
import {bezier, leafGreen, stalkGreen, tube, whorl} from './greens.js'

/** How much of the marking's colour shows at a place on the skin. `u` goes round the fruit, and `v` along it. */
const MARKINGS = {
  none: () => 0,
  streaks: (u: number, v: number) => saturate(0.4 + 0.7 * noise(70 * u, 3 * v)),
  freckles: (u: number, v: number) => smoothstep(0.68, 0.9, noise(90 * u, 45 * v)),
  pores: (u: number, v: number) => 0.15 + 0.15 * noise(128 * u, 70 * v),
  net: (u: number, v: number) => smoothstep(0.3, 0.05, Math.abs(noise(60 * u, 30 * v))),
  stripes: (u: number, v: number) => smoothstep(-0.3, 0.3, Math.sin(22 * Math.PI * u) + 0.7 * noise(70 * u, 25 * v)),
  blotches: (u: number, v: number) => saturate(0.5 * noise(9 * u, 6 * v) + 0.5 * noise(40 * u, 22 * v)),
}

interface Species {
  colours: Colour[]
  marking: keyof typeof MARKINGS
  marks?: Colour[]
  gloss: number
  /** The range of length ÷ diameter. */
  elongation?: [number, number]
  lobes?: number
  lumps?: number
  hasCalyx?: boolean
  /** A thick stalk with a pale end, which passes for a small green fruit. */
  hasStump?: boolean
}

const [RED, DARK_RED, ORANGE] = [rgb(210, 40, 30), rgb(135, 20, 32), rgb(238, 125, 25)]
const [YELLOW, GREEN, PALE] = [rgb(232, 205, 65), rgb(120, 165, 55), rgb(190, 208, 130)]
const [TAN, BROWN, PURPLE] = [rgb(205, 170, 110), rgb(125, 85, 50), rgb(65, 35, 75)]

const SPECIES: Record<string, Species> = {
  tomato: {
    colours: [RED, RED, ORANGE, GREEN, PALE],
    marking: 'none',
    gloss: 0.9,
    elongation: [0.75, 1.3],
    hasCalyx: true,
  },
  apple: {colours: [RED, DARK_RED], marking: 'streaks', marks: [YELLOW, ORANGE, PALE, DARK_RED], gloss: 0.5},
  pear: {
    colours: [GREEN, PALE, RED, DARK_RED, YELLOW],
    marking: 'freckles',
    marks: [TAN, BROWN],
    gloss: 0.4,
    elongation: [0.9, 1.5],
  },
  citrus: {colours: [ORANGE, YELLOW, GREEN], marking: 'pores', marks: [BROWN], gloss: 0.5, elongation: [0.85, 1.35]},
  melon: {colours: [GREEN, PALE, YELLOW, TAN], marking: 'net', marks: [rgb(220, 210, 170)], gloss: 0.1},
  watermelon: {colours: [GREEN, PALE], marking: 'stripes', marks: [rgb(35, 75, 40)], gloss: 0.4},
  potato: {
    colours: [TAN, BROWN, rgb(175, 95, 85)],
    marking: 'blotches',
    marks: [BROWN],
    gloss: 0.03,
    elongation: [1, 1.7],
    lumps: 0.15,
  },
  pepper: {
    colours: [RED, RED, DARK_RED, GREEN, YELLOW],
    marking: 'none',
    gloss: 1.6,
    elongation: [1, 1.6],
    lobes: 0.1,
    lumps: 0.2,
    hasStump: true,
  },
  plum: {colours: [PURPLE, DARK_RED, RED], marking: 'blotches', marks: [PURPLE, YELLOW], gloss: 0.6},
}

export interface LookAlike extends Species {
  /** How much narrower it is at its tip. A red cone with no seeds is no strawberry. */
  taper: number
  /** The slope of its skin's dents. They break a highlight into many, as seeds do. */
  dents: number
}

export function randomLookAlike(random: Random): LookAlike {
  const species = pick([...Object.values(SPECIES), SPECIES.tomato, SPECIES.pepper], random)
  const colours = random.chance(0.1) ? [anyColour(random)] : [0, 1].map(() => pick(species.colours, random))
  const taper = random.chance(0.25) ? random.uniform(-0.4, 0.5) : 0
  return {...species, colours, taper, dents: random.chance(0.6) ? random.uniform(0.05, 0.35) : 0}
}

export function addLookAlike(
  garden: Garden,
  {centre, axis, root}: {centre: Vector; axis: Vector; root?: Vector},
  {kind, diameter}: {kind: LookAlike; diameter: number},
): void {
  const {random, meshes} = garden
  const {marks, lobes = 0, lumps = 0.03, taper, dents} = kind
  const length = diameter * random.uniform(...(kind.elongation ?? [0.85, 1.1]))
  const pose = poseAlong(centre, axis)
  const [colour, cheek] = [0, 1].map(() => varied(pick(kind.colours, random), 0.15, random))
  const [mark, marking, offset] = [marks && pick(marks, random), MARKINGS[kind.marking], random.uniform(0, 99)]
  const strength = random.uniform(0.4, 1)
  const pattern = (fragment: Fragment) => {
    const {u, v, footprint} = fragment
    const sharpness = saturate(diameter / footprint / 60)
    if (mark) fragment.tint(mark, strength * (sharpness * marking(u, v + offset) + 0.2 * (1 - sharpness)))
    if (dents === 0) return
    fragment.tilt(pose.x, dents * noise(18 * u, 7 * v + offset))
    fragment.tilt(pose.y, dents * noise(18 * u + offset, 7 * v))
  }
  const material = {gloss: kind.gloss * random.uniform(0.4, 1.2), shininess: random.uniform(20, 200), pattern}
  const around = segmentsFor(garden, diameter, 10)
  const skin = surface(around, Math.ceil(0.6 * around), material, (u, v) => {
    const [cos, sin, radius] = [Math.cos(2 * Math.PI * u), Math.sin(2 * Math.PI * u), Math.sin(Math.PI * v) + 1e-3]
    const along = -Math.cos(Math.PI * v) / 2
    const mottle = noise(offset + cos * radius + 2 * along, offset + sin * radius)
    const out = (diameter / 2) * radius * (1 - taper * along + lumps * mottle + lobes * Math.cos(8 * Math.PI * u))
    const dimple = 0.1 * smoothstep(0.2, 0, v)
    return {
      at: inWorld(pose, out * cos, out * sin, length * (along + dimple)),
      colour: mix(colour, cheek, saturate(mottle)),
    }
  })
  meshes.push(skin)

  const top = plus(centre, axis, -0.45 * length)
  if (kind.hasCalyx && random.chance(0.8)) {
    const sepals = {count: 5 + random.index(2), length: 0.42 * diameter, width: 0.09 * diameter, disorder: 0.5}
    meshes.push(...whorl(garden, poseAlong(top, axis), {...sepals, lean: [-0.2, 0.2], colour: leafGreen(random)}))
  }
  if (!root && !kind.hasStump && random.chance(0.5)) return
  const back = strayed(times(axis, -1), kind.hasStump ? 0.5 : 0.2, random)
  const end = root ?? plus(top, back, (kind.hasStump ? 0.5 : 0.25) * diameter)
  const thickness = (kind.hasStump && !root ? 0.14 : 0.06) * diameter
  const stalk = bezier(top, plus(top, back, 0.2 * diameter), mix(top, end, 0.7), end)
  meshes.push(tube(garden, stalk, thickness, stalkGreen(random)))
  if (kind.hasStump && !root) meshes.push(knob(end, 0.7 * thickness, varied(PALE, 0.2, random)))
}

function knob(centre: Vector, radius: number, colour: Colour): Mesh {
  return surface(8, 5, {gloss: 0.1, shininess: 10}, (u, v) => {
    const [turn, out] = [2 * Math.PI * u, Math.sin(Math.PI * v) + 1e-3]
    return {at: plus(centre, [out * Math.cos(turn), out * Math.sin(turn), -Math.cos(Math.PI * v)], radius), colour}
  })
}

const SKINS = [rgb(232, 178, 155), rgb(215, 150, 125), rgb(165, 110, 80), rgb(235, 165, 160), rgb(70, 120, 200)]

/** Four fingers, bare or gloved, that reach to `at` from the direction `from`. */
export function addHand(garden: Garden, at: Vector, from: Vector): void {
  const {random, meshes} = garden
  const colour = varied(pick(SKINS, random), 0.1, random)
  const pose = poseAlong(at, from, [0, 0, 1])
  const around = segmentsFor(garden, 0.018, 8)
  for (let finger = 0; finger < 4; finger++) {
    const [start, splay] = [random.uniform(-0.01, 0.015), random.uniform(1, 1.35)]
    const mesh = surface(around, 14, {gloss: 0.12, shininess: 12}, (u, v) => {
      const along = 0.2 * v ** 3
      const out = 0.009 * Math.sqrt(1 - saturate(1 - along / 0.009) ** 2) * (1 + 4 * along) + 1e-5
      const across = 0.018 * (finger - 1.5) * (splay - (splay - 0.9) * saturate(along / 0.08))
      const [cos, sin] = [Math.cos(2 * Math.PI * u), Math.sin(2 * Math.PI * u)]
      return {
        at: inWorld(pose, across + out * cos, out * sin, start + along),
        colour: times(colour, 1 + 0.1 * noise(150 * along, finger)),
      }
    })
    meshes.push(mesh)
  }
}
