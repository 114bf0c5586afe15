// Putting the parts together: trusses of touching fruit and flowers, and the leaves around them.
import type {Random} from '../../../base/random.js'
import type {Colour} from '../engine/mesh.js'
import {length, mix, plus, strayed, times, unit, type Vector} from '../engine/vector.js'
import {addBerry, diameterAt, randomVariety, STAGES, type Variety} from './berry.js'
import {addFlower} from './flower.js'
import type {Garden} from './garden.js'
import {bezier, leafGreen, tube} from './greens.js'
import {addLookAlike, type LookAlike} from './look-alikes.js'

/** What the plants of one bed have in common. */
export interface Crop {
  variety: Variety
  leaf: Colour
  /** The share of fruit that is red, and of trusses' places that hold a flower. */
  ripeShare: number
  flowerShare: number
  /** What grows in place of strawberries, if anything. */
  lookAlike?: LookAlike
}

export function randomCrop(random: Random): Crop {
  return {
    variety: randomVariety(random),
    leaf: leafGreen(random),
    ripeShare: random.chance(0.15) ? 0.95 : random.uniform(0, 0.65),
    flowerShare: random.chance(0.12) ? random.uniform(0.5, 1) : random.uniform(0, 0.25),
  }
}

/** Fruit may come this much nearer than their radii allow, as cones fit closer than balls do. */
const SQUEEZE = 0.92

/** Takes the first free place on the way from `centre` along `direction`, where a ball just touches those before it. */
export function settle(garden: Garden, centre: Vector, radius: number, direction: Vector): Vector {
  const near = garden.taken.filter((other) => length(plus(other.centre, centre, -1)) < 12 * (radius + other.radius))
  let place = centre
  while (near.some((other) => length(plus(other.centre, place, -1)) < SQUEEZE * (radius + other.radius))) {
    place = plus(place, direction, 0.2 * radius)
  }
  garden.taken.push({centre: place, radius})
  return place
}

/** One fruit of the crop, near `centre`. It gives way to others along `spread`. */
export function addFruit(
  garden: Garden,
  crop: Crop,
  {centre, spread, axisAt, root}: {centre: Vector; spread: Vector; axisAt(centre: Vector): Vector; root?: Vector},
): void {
  const {random} = garden
  const {variety, lookAlike} = crop
  const age = random.chance(crop.ripeShare)
    ? random.uniform(STAGES.red - 0.03, 1)
    : (STAGES.red - 0.03) * random.uniform() ** 0.85
  const diameter = (lookAlike ? 1.2 * variety.diameter : diameterAt(age, variety)) * random.uniform(0.8, 1.2)
  const settled = settle(garden, centre, diameter / 2, spread)
  const place = {centre: settled, axis: axisAt(settled), root}
  if (lookAlike) addLookAlike(garden, place, {kind: lookAlike, diameter})
  else addBerry(garden, place, {age, variety, diameter})
}

export interface Truss {
  /** Where its fruit gathers. */
  centre: Vector
  /** The direction from the plant to the fruit: down, if it hangs. */
  direction: Vector
  count: number
  /** How far its fruit strays from the centre, in metres. Near 0, all of it touches. */
  looseness: number
  /** How far each fruit's axis strays from its stalk, in radians. */
  disorder: number
}

export function addTruss(garden: Garden, crop: Crop, {centre, direction, count, looseness, disorder}: Truss): void {
  const {random} = garden
  const root = plus(centre, strayed(direction, 0.2, random), -random.uniform(0.05, 0.12))
  const crown = plus(plus(root, strayed(direction, 0.3, random), -random.uniform(0.06, 0.15)), [0, 0, 0.02])
  const stem = bezier(root, plus(root, direction, -0.03), mix(root, crown, 0.7), crown)
  garden.meshes.push(tube(garden, stem, random.uniform(0.002, 0.0035), crop.variety.stalk))
  for (let index = 0; index < count; index++) {
    const spread = unit([random.normal(), random.normal(), 0.45 * random.normal()])
    const at = plus(centre, spread, looseness * random.uniform(0.2, 1.5))
    if (!crop.lookAlike && random.chance(crop.flowerShare)) {
      const axis = strayed(plus(times(direction, random.uniform(0, 1.5)), [0, 0, -0.8]), 0.6, random)
      addFlower(garden, {centre: settle(garden, at, 0.012, spread), axis, root})
    } else {
      const axisAt = (place: Vector) => strayed(unit(plus(unit(plus(place, root, -1)), direction)), disorder, random)
      addFruit(garden, crop, {centre: at, spread, axisAt, root})
    }
  }
}
