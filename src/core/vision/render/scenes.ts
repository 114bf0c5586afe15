// Random scenes. They vary far more than any one farm does, so that a real farm looks like one more of them.
import {clamp, type Size} from '../../base/geometry/box.js'
import type {Random} from '../../base/random.js'
import type {Lens} from './engine/lens.js'
import {rgb} from './engine/mesh.js'
import type {Light} from './engine/shade.js'
import {AHEAD, DOWN, plus, poseAlong, strayed, times, unit, type Vector} from './engine/vector.js'
import {backdrop, type FinishName, sign} from './garden/backdrop.js'
import {emptyGarden, type Garden, logUniform, pick, varied} from './garden/garden.js'
import {addLeaf, bezier, tube} from './garden/greens.js'
import {addHand, randomLookAlike} from './garden/look-alikes.js'
import {addFruit, addTruss, type Crop, randomCrop} from './garden/plants.js'
import type {Scene} from './render.js'

/** Fruit hangs before a wall or in the open, lies on the ground, or is piled up; or there is none. */
export const LAYOUTS = ['hanging', 'lying', 'pile', 'bare'] as const
export type Layout = (typeof LAYOUTS)[number]

export interface SceneOptions extends Size {
  layout?: Layout
  /** In pixels. */
  focal?: number
  /** From the camera to the fruit, in metres. */
  distance?: number
  /** Leave out the backdrop and most leaves, as a photo will show behind the plants. */
  hasPhoto?: boolean
}

const TYPICAL_FRUIT = 0.032
const FINISHES: Record<Layout, FinishName[]> = {
  hanging: [
    'plastic',
    'plastic',
    'plastic',
    'fabric',
    'foliage',
    'foliage',
    'bokeh',
    'bokeh',
    'paint',
    'boards',
    'soil',
  ],
  lying: ['plastic', 'plastic', 'fabric', 'soil', 'soil', 'boards', 'foliage'],
  pile: ['paint', 'paint', 'boards', 'print', 'fabric'],
  bare: ['paint', 'paint', 'print', 'print', 'fabric', 'plastic', 'soil', 'boards'],
}

/** The part of the world that the camera sees, at the fruit's distance. */
interface Stage {
  garden: Garden
  crop: Crop
  width: number
  height: number
  distance: number
}

function anywhere({garden: {random}, width, height, distance}: Stage, reach: number, depth = 0): Vector {
  return [reach * width * random.uniform(-0.5, 0.5), reach * height * random.uniform(-0.5, 0.5), distance + depth]
}

const sideways = (random: Random) => unit([random.normal(), random.normal(), 0])

function addTrusses(stage: Stage, layout: Layout): void {
  const {garden, crop, width, height} = stage
  const {random} = garden
  const room = Math.sqrt(width * height) / TYPICAL_FRUIT
  const stranger = {...crop, lookAlike: randomLookAlike(random)}
  // From afar, a tomato is a red dot like any strawberry.
  const strangerShare = room > 16 ? 0 : random.chance(0.08) ? 1 : random.chance(0.15) ? 0.3 : 0
  const trusses = clamp(Math.round(room * random.uniform(0.35, 0.8)), 1, 9)
  for (let index = 0; index < trusses; index++) {
    addTruss(garden, random.chance(strangerShare) ? stranger : crop, {
      centre: anywhere(stage, trusses === 1 ? 0.45 : 0.95, random.uniform(-0.015, 0.02)),
      direction: layout === 'hanging' ? strayed(DOWN, 0.2, random) : sideways(random),
      count: Math.round(logUniform(1, Math.min(10, 1.5 * room), random)),
      looseness: logUniform(0.008, Math.min(0.06, 0.3 * height), random),
      disorder: layout === 'hanging' ? random.uniform(0.1, 0.45) : random.uniform(0.3, 0.7),
    })
  }
}

function addLeaves(stage: Stage, layout: Layout, cover: number): void {
  const {garden, crop, width, height, distance} = stage
  const {random} = garden
  const size = random.uniform(0.04, 0.085)
  const count = Math.min(110, Math.round((cover * (width + size) * (height + size)) / (1.3 * size * size)))
  // Above a gutter the leaves gather at the top, and the fruit hangs clear of them.
  const lift = layout === 'hanging' && random.chance(0.5) ? 0.55 * height : 0
  const frontShare = random.uniform(0.05, 0.35) * Math.min(1, height / (2.5 * size))
  for (let index = 0; index < count; index++) {
    const depth = random.chance(frontShare)
      ? -Math.min(0.3 * distance, random.uniform(0.02, 0.07))
      : random.uniform(0.025, 0.06)
    const at = plus(anywhere(stage, 1 + size / height, depth), DOWN, -lift * random.uniform(0.6, 1.2))
    const root = plus(plus(at, sideways(random), random.uniform(0.05, 0.15)), AHEAD, 0.08)
    addLeaf(garden, at, strayed([0, -0.35, -1], 0.5, random), size * random.uniform(0.5, 1.2), crop.leaf, root)
  }
}

/** Straw, runners and pipes. */
function addLitter(stage: Stage, depth: number): void {
  const {garden} = stage
  const {random} = garden
  const isStraw = random.chance(0.5)
  for (let count = isStraw ? 20 + random.index(90) : random.index(8); count > 0; count--) {
    const start = anywhere(stage, 1.2, depth - random.uniform(0, 0.015))
    const way = times(sideways(random), random.uniform(0.02, 0.08))
    const bend = (steps: number) => plus(plus(start, way, steps), sideways(random), isStraw ? 0.002 : 0.02)
    const colour = pick(
      isStraw ? [rgb(205, 180, 120), rgb(150, 120, 75)] : [rgb(160, 70, 55), rgb(130, 160, 70), rgb(220, 220, 220)],
      random,
    )
    garden.meshes.push(
      tube(
        garden,
        bezier(start, bend(1), bend(2), bend(3)),
        random.uniform(0.0015, 0.005),
        varied(colour, 0.2, random),
      ),
    )
  }
}

/** Labels and logos of about a fruit's size. */
function addSigns(stage: Stage): void {
  const {random, meshes} = stage.garden
  for (let count = 1 + random.index(3); count > 0; count--) {
    const height = stage.height * random.uniform(0.06, 0.25)
    const pose = poseAlong(anywhere(stage, 0.9, -0.2 * stage.distance), AHEAD, DOWN)
    meshes.push(sign(pose, height * random.uniform(1, 3), height, random))
  }
}

function addPile(stage: Stage): void {
  const {garden, width, height} = stage
  const {random} = garden
  const crop = {...stage.crop, ripeShare: 0.97, lookAlike: random.chance(0.55) ? randomLookAlike(random) : undefined}
  const reach = random.uniform(0.55, 1.15)
  const count = Math.min(
    crop.lookAlike ? 90 : 45,
    Math.ceil((random.uniform(0.8, 1.7) * reach * reach * width * height) / TYPICAL_FRUIT ** 2),
  )
  for (let index = 0; index < count; index++) {
    const spread = unit(plus(sideways(random), AHEAD, -0.6))
    addFruit(garden, crop, {
      centre: anywhere(stage, reach),
      spread,
      axisAt: () => strayed(sideways(random), 0.5, random),
    })
  }
}

export function randomLight(random: Random): Light {
  const sunShare = random.chance(0.4) ? random.uniform(0.55, 0.85) : random.uniform(0.15, 0.5)
  const warmth = random.uniform(0, 0.2)
  return {
    towardsSun: strayed([0, -0.7, -0.8], 0.5, random),
    sun: times([1 + warmth, 1, 1 - warmth], 1.9 * sunShare),
    sky: times([1 - warmth / 2, 1, 1 + warmth / 2], 1.35 * (1 - sunShare)),
    softness: sunShare > 0.5 ? random.uniform(0.5, 2) : random.uniform(2, 4),
    occlusion: random.uniform(0.35, 0.85),
    sheen: random.uniform(0.1, 0.9),
  }
}

/** `fruit` is a typical fruit's width in pixels. Blur is kept to what leaves such a fruit recognisable. */
export function randomLens(random: Random, focus: number, fruit: number): Lens {
  const cast = random.chance(0.12) ? 0.25 : 0.06
  const exposure = Math.exp(0.3 * random.normal() - (random.chance(0.08) ? 1 : 0))
  const shake = random.chance(0.15) ? random.uniform(0, Math.min(12, 0.2 * fruit)) : 0
  const [across, down] = times(sideways(random), shake)
  return {
    focus,
    defocus: random.chance(0.5) ? 0 : Math.min(14, fruit * random.uniform(0.02, 0.12)),
    softness: random.chance(0.15) ? random.uniform(0.8, 1 + fruit / 50) : random.uniform(0.25, 0.7),
    motion: [across, down],
    gain: times([Math.exp(cast * random.normal()), 1, Math.exp(1.3 * cast * random.normal())], exposure),
    veil: random.chance(0.25) ? logUniform(0.005, 0.09, random) : 0,
    contrast: random.uniform(0.85, 1.3),
    noise: logUniform(0.5, 6, random),
  }
}

function randomLayout(random: Random): Layout {
  const draw = random.uniform()
  return draw < 0.52 ? 'hanging' : draw < 0.82 ? 'lying' : draw < 0.975 ? 'pile' : 'bare'
}

/** A typical fruit's width, as a share of the picture's long side: from a whole bed in view to one fruit filling it. */
function randomFruitShare(layout: Layout, random: Random): number {
  if (layout === 'pile') return logUniform(0.075, 0.38, random)
  return random.chance(0.36) ? logUniform(0.14, 0.45, random) : logUniform(0.04, 0.16, random)
}

export function randomScene(random: Random, options: SceneOptions): Scene {
  const {width, height, hasPhoto, layout = randomLayout(random)} = options
  const focal = options.focal ?? Math.max(width, height) * random.uniform(0.75, 1.5)
  const distance =
    options.distance ?? (focal * TYPICAL_FRUIT) / (randomFruitShare(layout, random) * Math.max(width, height))
  const garden = emptyGarden(focal / distance, random)
  const stage = {
    garden,
    crop: randomCrop(random),
    width: (width * distance) / focal,
    height: (height * distance) / focal,
    distance,
  }

  const finish = pick(FINISHES[layout], random)
  const gap =
    layout !== 'hanging' ? 0.045 : finish === 'foliage' ? random.uniform(0.1, 0.6) : random.uniform(0.05, 0.12)
  const span = (1.6 * Math.max(stage.width, stage.height) * (distance + gap)) / distance
  const turned = layout === 'hanging' ? strayed(DOWN, 0.08, random) : sideways(random)
  const wall = backdrop(poseAlong([0, 0, distance + gap], AHEAD, turned), span, span, finish, random)
  garden.meshes.push(wall)
  if (!hasPhoto && random.chance(0.4)) {
    // A gutter, a path or a sign.
    const pose = poseAlong(anywhere(stage, 1, Math.min(gap, 0.07) - 0.004), AHEAD, turned)
    garden.meshes.push(
      backdrop(
        pose,
        span,
        stage.height * random.uniform(0.15, 0.6),
        pick([...FINISHES.lying, 'paint', 'print'], random),
        random,
      ),
    )
  }

  if (layout === 'pile') addPile(stage)
  else if (layout !== 'bare') {
    addTrusses(stage, layout)
    addLeaves(stage, layout, hasPhoto ? random.uniform(0, 0.35) : random.uniform(0.15, 1.5))
    if (!hasPhoto && random.chance(0.4)) addLitter(stage, Math.min(gap, 0.05))
  }
  if (random.chance(0.12)) addSigns(stage)
  if (random.chance(0.07)) addHand(garden, anywhere(stage, 0.6, 0.025), sideways(random))

  return {
    garden,
    camera: {width, height, focal, pose: poseAlong([0, 0, 0], AHEAD, DOWN)},
    light: randomLight(random),
    lens: randomLens(random, distance, TYPICAL_FRUIT * garden.pixelsPerMetre),
    wall,
  }
}
