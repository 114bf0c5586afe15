// One strawberry, at any stage from petal fall to overripe.
import type {Random} from '../../../base/random.js'
import {type Colour, type Mesh, rgb, surface} from '../engine/mesh.js'
import {noise, smoothstep} from '../engine/noise.js'
import {inWorld, mix, type Pose, plus, poseAlong, strayed, times, type Vector} from '../engine/vector.js'
import {addPetals, stamens} from './flower.js'
import {type Garden, pick, segmentsFor, varied} from './garden.js'
import {bezier, leafGreen, stalkGreen, tube, whorl} from './greens.js'
import {SEED_COUNTS, type Seeds, seedPattern} from './seeds.js'

/** Where each stage begins, on the scale of a fruit's age from 0 to 1. */
export const STAGES = {petalFall: 0, green: 0.12, white: 0.36, turning: 0.48, red: 0.68, overripe: 0.94}

/** What the fruit of one variety has in common. */
export interface Variety {
  /** Of a full-grown fruit, in metres. */
  diameter: number
  /** Length ÷ diameter. */
  elongation: number
  red: Colour
  green: Colour
  white: Colour
  sepal: Colour
  stalk: Colour
  /** How far the sepals are bent back, in radians. */
  reflex: number
  seeds: number
  gloss: number
}

const REDS = [
  rgb(205, 28, 30),
  rgb(185, 18, 30),
  rgb(222, 52, 32),
  rgb(228, 78, 45),
  rgb(210, 35, 55),
  rgb(160, 22, 26),
]
const GREENS = [
  rgb(140, 172, 72),
  rgb(165, 190, 95),
  rgb(115, 155, 62),
  rgb(178, 186, 84),
  rgb(165, 195, 125),
  rgb(170, 180, 45),
  rgb(105, 135, 70),
]
const WHITES = [rgb(225, 225, 165), rgb(232, 226, 195), rgb(205, 218, 145), rgb(228, 215, 130)]
const SEED_COLOURS = {
  green: [rgb(105, 135, 45), rgb(140, 160, 55), rgb(165, 160, 60), rgb(85, 110, 40), rgb(140, 110, 50)],
  white: [rgb(135, 150, 55), rgb(170, 150, 60), rgb(175, 85, 50), rgb(150, 105, 50), rgb(165, 50, 40)],
  turning: [rgb(165, 50, 40), rgb(140, 45, 30), rgb(175, 85, 50), rgb(150, 105, 50), rgb(170, 150, 60)],
  red: [rgb(220, 180, 70), rgb(205, 150, 65), rgb(230, 205, 120), rgb(130, 40, 25), rgb(175, 95, 45)],
}
const ORANGE = rgb(235, 120, 60)
const FADED_SEPALS = [rgb(125, 105, 50), rgb(200, 190, 110), rgb(205, 160, 125)]
const ROT = [rgb(105, 60, 40), rgb(150, 145, 135), rgb(70, 20, 25)]
/** How far up the stalk it is cut, in metres. */
const CUT = 0.01

export function randomVariety(random: Random): Variety {
  return {
    diameter: random.uniform(0.026, 0.038),
    elongation: 0.88 + 0.5 * random.uniform() ** 1.6,
    red: varied(pick(REDS, random), 0.12, random),
    green: varied(pick(GREENS, random), 0.12, random),
    white: varied(pick(WHITES, random), 0.06, random),
    sepal: mix(leafGreen(random), stalkGreen(random), random.uniform(0.1, 0.8)),
    stalk: stalkGreen(random),
    reflex: random.uniform(-0.7, 0.95),
    seeds: random.index(SEED_COUNTS.length),
    gloss: random.uniform(0.15, 1),
  }
}

export function diameterAt(age: number, {diameter}: Variety): number {
  return diameter * (0.26 + 0.74 * Math.min(1, age / STAGES.red) ** 0.85)
}

function seedsAt(age: number, variety: Variety, random: Random): Seeds {
  const growth = smoothstep(0.05, STAGES.turning, age)
  const stage = age < 0.3 ? 'green' : age < STAGES.turning ? 'white' : age < STAGES.red ? 'turning' : 'red'
  const colour = varied(pick(SEED_COLOURS[stage], random), 0.15, random)
  return {
    count: SEED_COUNTS[variety.seeds],
    colour,
    size: (0.33 - 0.22 * growth) * random.uniform(0.75, 1.2),
    pit: (-0.7 + 1.3 * smoothstep(0.1, 0.45, age)) * random.uniform(0.4, 1.6),
    halo: stage === 'red' ? times(variety.red, 0.55) : colour,
    haloShare: random.uniform(0, 0.6),
  }
}

/** The skin's distance from the axis, as a share of the widest, and its place along it, as a share of the length. */
function randomProfile(random: Random): (v: number) => [radius: number, along: number] {
  const [taper, shoulder] = [random.uniform(0.25, 0.78), random.uniform(0.6, 0.95)]
  const neck = random.chance(0.2) ? 0 : random.uniform(0.03, 0.14)
  const raw = (v: number) =>
    Math.abs(Math.sin(Math.PI * v)) ** shoulder * (1 - (taper * (1 - Math.cos(Math.PI * v))) / 2)
  const widest = Math.max(raw(0.35), raw(0.4), raw(0.45), raw(0.5))
  return (v) => [
    raw(v) / widest + 1e-3,
    (1 - Math.cos(Math.PI * v)) / 2 - neck * Math.sin(Math.PI * v) * (1 - v) ** 2 * 2,
  ]
}

/** How red the skin is at each place, from 0 to 1. Colour spreads from the tip, or from the shoulders, and on one side first. */
function randomBlush(age: number, random: Random): (along: number, side: number, mottle: number) => number {
  const progress = (age - STAGES.turning) / (STAGES.red + 0.08 - STAGES.turning)
  if (progress <= 0) return () => 0
  const [fromTip, sunny, soft] = [random.chance(0.75), random.uniform(0, 0.2), random.uniform(0.35, 0.95)]
  const front = 1 + soft - progress * (1 + 2 * soft)
  return (along, side, mottle) =>
    smoothstep(front - soft, front + soft, (fromTip ? along : 1 - along) + sunny * side + 0.1 * mottle)
}

function growSkin(garden: Garden, pose: Pose, age: number, variety: Variety, diameter: number, length: number) {
  const {random} = garden
  const profile = randomProfile(random)
  const blush = randomBlush(age, random)
  const pale = varied(
    mix(variety.green, variety.white, smoothstep(0.2, 0.46, age + 0.05 * random.normal())),
    0.08,
    random,
  )
  const red = times(varied(variety.red, 0.1, random), 1 - 0.65 * smoothstep(0.86, 1, age))
  const halfway = mix(mix(pale, red, 0.7), ORANGE, random.uniform(0, 0.6))
  const rot = age > STAGES.overripe && random.chance(0.5) ? pick(ROT, random) : undefined
  const [lumps, offset] = [random.chance(0.15) ? random.uniform(0.1, 0.25) : 0.05, random.uniform(0, 99)]
  const [flatness, bend] = [random.uniform(0.82, 1), 0.08 * random.normal()]
  const material = {
    gloss: variety.gloss * random.uniform(0.6, 1.3) * (age < STAGES.white ? 0.4 : 1),
    shininess: random.uniform(25, 140),
    pattern: seedPattern(seedsAt(age, variety, random), pose.z, 0.85 * (length + 0.65 * diameter)),
  }
  const around = segmentsFor(garden, diameter, 8)
  let [redArea, area, widest] = [0, 0, 0]
  const skin = surface(around, Math.ceil(0.7 * around), material, (u, v) => {
    const [radius, along] = profile(v)
    const [cos, sin] = [Math.cos(2 * Math.PI * u), Math.sin(2 * Math.PI * u)]
    const mottle = noise(offset + 1.4 * cos * radius + 2 * along, offset + 1.4 * sin * radius)
    const out = (diameter / 2) * radius * (1 + lumps * mottle)
    const redness = blush(along, cos * radius, mottle)
    redArea += radius * redness
    area += radius
    widest = Math.max(widest, 2 * out * Math.abs(cos))
    // The first blush is faint, and the last paleness too.
    const hue = smoothstep(0, 1, redness)
    let colour = hue < 0.5 ? mix(pale, halfway, 2 * hue) : mix(halfway, red, 2 * hue - 1)
    if (rot) colour = mix(colour, rot, smoothstep(0.2, 0.6, mottle))
    const at = inWorld(pose, out * cos + bend * length * along * along, flatness * out * sin, length * along)
    return {at, colour: times(colour, 1 + 0.12 * mottle)}
  })
  return {skin, ripeness: redArea / area, widest, tip: inWorld(pose, bend * length, 0, length)}
}

function growCalyx(garden: Garden, pose: Pose, age: number, variety: Variety, diameter: number): Mesh[] {
  const {random} = garden
  const youth = 1 - smoothstep(0, STAGES.turning, age)
  // Sepals are nearly full size from the flower on, so they dwarf a young fruit and often cup it.
  const length = random.uniform(0.008, 0.013) + 0.25 * diameter * random.uniform(0.3, 1.6)
  const lean = 0.35 * youth - (1 - 0.6 * youth) * variety.reflex + 0.25 * random.normal()
  const base = Math.min(lean, 0.1 + 0.3 * youth) - 0.15
  const colour = random.chance(0.12) ? pick(FADED_SEPALS, random) : varied(variety.sepal, 0.15, random)
  const shape = {length, width: length * random.uniform(0.22, 0.5), disorder: random.uniform(0.15, 0.6), colour}
  const seat = {...pose, origin: plus(pose.origin, pose.z, -0.0008)}
  return whorl(garden, seat, {...shape, count: 8 + random.index(4), lean: [base, lean + random.uniform(-0.3, 1.1)]})
}

/** A fruit whose tip points along `axis`. Its stalk leads to `root`, or is a stub as on picked fruit. */
export function addBerry(
  garden: Garden,
  {centre, axis, root}: {centre: Vector; axis: Vector; root?: Vector},
  {age, variety, diameter}: {age: number; variety: Variety; diameter: number},
): void {
  const {random} = garden
  const length = diameter * variety.elongation * random.uniform(0.85, 1.15)
  const calyx = plus(centre, axis, -length / 2)
  const pose = poseAlong(calyx, axis, strayed([0, 0, 0], 1, random))
  const {skin, ripeness, widest, tip} = growSkin(garden, pose, age, variety, diameter, length)
  const greens = growCalyx(garden, pose, age, variety, diameter)
  if (age < 0.25 && random.chance(0.6)) greens.push(...stamens(garden, pose, diameter, rgb(125, 90, 45)))
  if (age < 0.18 && random.chance(0.3)) addPetals(garden, pose, 1 + random.index(3))

  const back = strayed(times(axis, -1), 0.15, random)
  const end = root ?? plus(calyx, back, random.uniform(CUT, 2 * CUT))
  const reach = Math.min(0.04, 0.4 * Math.hypot(...plus(end, calyx, -1)))
  const stalk = bezier(calyx, plus(calyx, back, reach), plus(mix(calyx, end, 0.6), back, 0.4 * reach), end)
  const thickness = random.uniform(0.0009, 0.0016) + 0.02 * diameter
  greens.push(tube(garden, stalk, thickness, varied(variety.stalk, 0.15, random)))
  let share = 0
  while (share < 1 && Math.hypot(...plus(stalk(share), calyx, -1)) < CUT) share += 0.005
  const points = {tip, calyx, cut: stalk(share)}
  garden.fruit.push({skin, greens, centre: mix(calyx, tip, 0.5), points, diameter: widest, ripeness})
}
