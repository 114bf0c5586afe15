// Flowers and buds. They are not fruit until the petals fall and the centre swells.
import {type Colour, type Material, type Mesh, rgb, surface} from '../engine/mesh.js'
import {inWorld, mix, type Pose, plus, poseAlong, type Vector} from '../engine/vector.js'
import {type Garden, pick, segmentsFor, varied} from './garden.js'
import {bezier, leafGreen, stalkGreen, tube, whorl} from './greens.js'
import {seedPattern} from './seeds.js'

const PETALS = [rgb(245, 245, 238), rgb(245, 245, 238), rgb(232, 238, 245), rgb(242, 240, 215), rgb(240, 190, 205)]
const CENTRES = [rgb(225, 200, 45), rgb(200, 200, 60), rgb(235, 205, 25), rgb(180, 185, 65)]
const MATT: Material = {gloss: 0.05, shininess: 10}

function ball(garden: Garden, pose: Pose, diameter: number, colour: Colour, material = MATT): Mesh {
  const around = segmentsFor(garden, diameter, 4)
  return surface(around, Math.ceil(around / 2), material, (u, v) => {
    const out = (diameter / 2) * Math.sin(Math.PI * v) + 1e-6
    const [cos, sin] = [Math.cos(2 * Math.PI * u), Math.sin(2 * Math.PI * u)]
    return {at: inWorld(pose, out * cos, out * sin, (-diameter / 2) * Math.cos(Math.PI * v)), colour}
  })
}

/** A ring of anthers around a centre of this diameter. There are none where they would be under a pixel. */
export function stamens(garden: Garden, pose: Pose, diameter: number, colour: Colour): Mesh[] {
  const {random} = garden
  const anther = 0.0013
  return Array.from({length: anther * garden.pixelsPerMetre < 1.2 ? 0 : 18}, () => {
    const [turn, out] = [random.uniform(0, 2 * Math.PI), diameter / 2 + random.uniform(0.0005, 0.003)]
    const origin = inWorld(pose, out * Math.cos(turn), out * Math.sin(turn), random.uniform(0.0015, 0.004))
    return ball(garden, {...pose, origin}, anther, varied(colour, 0.2, random))
  })
}

/** `count` petals, of the five or six that a flower has. */
export function addPetals(garden: Garden, pose: Pose, count: number): void {
  const {random} = garden
  const length = random.uniform(0.009, 0.015)
  const cup = random.chance(0.2) ? random.uniform(0.6, 1.2) : random.uniform(0, 0.5)
  const shape = {length, width: length * random.uniform(0.75, 1), disorder: 0.18, colour: pick(PETALS, random)}
  const seat = {...pose, origin: plus(pose.origin, pose.z, 0.001)}
  const petals = whorl(garden, seat, {...shape, count: Math.max(5, count), lean: [cup, cup + 0.2], isRound: true})
  garden.meshes.push(...petals.slice(0, count))
}

/** A flower that faces `axis`, on a stalk from `root`. It may still be a bud, or have shed its petals and not yet swollen. */
export function addFlower(garden: Garden, {centre, axis, root}: {centre: Vector; axis: Vector; root: Vector}): void {
  const {random, meshes} = garden
  const pose = poseAlong(centre, axis)
  const along = (metres: number) => ({...pose, origin: plus(centre, axis, metres)})
  const green = mix(leafGreen(random), stalkGreen(random), random.uniform(0.4, 1))
  const length = random.uniform(0.007, 0.012)
  const sepals = {count: 10, length, width: 0.38 * length, disorder: 0.2, colour: green}
  const stalk = bezier(centre, plus(centre, axis, -0.015), mix(centre, root, 0.6), root)
  meshes.push(tube(garden, stalk, 0.0015, stalkGreen(random)))
  const stage = pick(['bud', 'bud', 'open', 'open', 'open', 'open', 'open', 'spent', 'spent'], random)
  if (stage === 'bud') {
    const diameter = random.uniform(0.005, 0.009)
    meshes.push(...whorl(garden, pose, {...sepals, lean: [0, random.uniform(1, 2.2)]}))
    meshes.push(ball(garden, along(0.55 * diameter), diameter, mix(green, PETALS[0], random.uniform() ** 0.6)))
    return
  }
  const isOpen = stage === 'open'
  const diameter = random.uniform(0.0035, isOpen ? 0.008 : 0.005)
  const colour = varied(pick(CENTRES, random), 0.08, random)
  const pistils = {count: 200, colour: varied(colour, 0.3, random), size: 0.3, pit: -0.6, halo: colour, haloShare: 0}
  const material = {...MATT, pattern: seedPattern(pistils, axis, 1.5 * diameter)}
  meshes.push(ball(garden, along(0.0015), diameter, colour, material))
  meshes.push(...stamens(garden, pose, diameter, pick([rgb(235, 195, 35), rgb(190, 140, 40)], random)))
  meshes.push(...whorl(garden, pose, {...sepals, lean: isOpen ? [-0.1, 0] : [0.3, random.uniform(0.4, 2)]}))
  if (isOpen) addPetals(garden, pose, random.chance(0.15) ? 3 + random.index(2) : 5 + random.index(3))
}
