// A row of plants in a gutter, as a moving camera sees it. It is grown piece by piece, so its length costs no memory.
import type {Box} from '../../base/documents/manifest.js'
import type {Size} from '../../base/geometry/box.js'
import {type Random, seededRandom} from '../../base/random.js'
import type {Pixels} from '../../media/image/photo.js'
import {type CameraKind, cameraPath, FRAMES_PER_SECOND} from './camera-path.js'
import {project} from './engine/raster.js'
import {AHEAD, DOWN, inWorld, plus, poseAlong, strayed, times, type Vector} from './engine/vector.js'
import {backdrop} from './garden/backdrop.js'
import {emptyGarden, type Garden, logUniform} from './garden/garden.js'
import {addLeaf} from './garden/greens.js'
import {addTruss, type Crop, randomCrop} from './garden/plants.js'
import {Renderer} from './render.js'
import {randomLens, randomLight} from './scenes.js'

export interface RowOptions extends Size {
  camera: CameraKind
  frames: number
  seed: number
}

/** In metres: a plant's share of the row, and how much of the row a camera sees when it faces it or looks along it. */
const PLANT = 0.25
const REACH = {facing: 0.75, along: 2.5}
/** The focal length ÷ the picture's width, as of a phone. */
const FOCAL = 0.8
/** The share of a frame's time for which the shutter is open. */
const SHUTTER = 0.25
/** No plant has as many fruit, so a plant's number and a fruit's place on it give an id. */
const IDS_FOR_A_PLANT = 100

/** Trusses hang at depths 16 cm apart. Most leaves are above and behind them, and a few in front. */
function growPlant(left: number, crop: Crop, pixelsPerMetre: number, random: Random): Garden {
  const garden = emptyGarden(pixelsPerMetre, random)
  const somewhere = (top: number, bottom: number, near: number, far: number): Vector => [
    left + random.uniform(0, PLANT),
    random.uniform(top, bottom),
    random.uniform(near, far),
  ]
  for (let trusses = 3 + random.index(4); trusses > 0; trusses--) {
    addTruss(garden, crop, {
      centre: somewhere(-0.1, 0.13, -0.08, 0.08),
      direction: strayed(DOWN, 0.2, random),
      count: 2 + random.index(6),
      looseness: logUniform(0.015, 0.05, random),
      disorder: random.uniform(0.1, 0.45),
    })
  }
  const leaves = [
    ...Array.from({length: 7}, () => somewhere(-0.24, -0.1, -0.06, 0.1)),
    ...Array.from({length: 4}, () => somewhere(-0.12, 0.1, 0.08, 0.12)),
    ...Array.from({length: random.index(3)}, () => somewhere(-0.12, 0.12, -0.16, -0.08)),
  ]
  for (const at of leaves) {
    const root = plus(at, [random.uniform(-0.08, 0.08), -0.1, 0.1])
    addLeaf(garden, at, strayed([0, -0.35, -1], 0.5, random), random.uniform(0.04, 0.07), crop.leaf, root)
  }
  return garden
}

/** Gives a function that renders any frame. A fruit has the same `id` in all of them. */
export function rowFilm({camera: kind, frames, seed, ...size}: RowOptions) {
  const random = seededRandom('row', kind, seed)
  const {poses, focus, isAlong} = cameraPath(kind, frames, random)
  const focal = FOCAL * size.width
  const crop = {...randomCrop(random), ripeShare: random.uniform(0.35, 0.75), flowerShare: random.uniform(0, 0.15)}
  const light = randomLight(random)
  const lens = {...randomLens(random, focus, (0.03 * focal) / focus), softness: 0.5}
  // The row ends just ahead of the last pose, so that no fruit is seen only from afar.
  const end = Math.max(...poses.map(({origin}) => origin[0])) + REACH.facing
  const sheet = (down: number, depth: number, margin: number, height: number, finish: 'plastic' | 'foliage') =>
    backdrop(poseAlong([end / 2, down, depth], AHEAD, DOWN), end + 2 * margin, height, finish, random)
  const scenery = [sheet(0, 1.2, 9, 5, 'foliage'), sheet(-0.09, 0.14, 1, 0.24, 'plastic')]
  const renderer = new Renderer(size)
  let plants = new Map<number, Garden>()

  return (frame: number): {pixels: Pixels; boxes: Box[]} => {
    const [pose, before] = [poses[frame], poses[Math.max(0, frame - 1)]]
    const [x] = pose.origin
    const first = Math.floor((isAlong ? x - PLANT : x - REACH.facing) / PLANT)
    const last = Math.ceil(Math.min(end, x + (isAlong ? REACH.along : REACH.facing)) / PLANT)
    const numbers = Array.from({length: last - first}, (_, at) => first + at)
    const grow = (number: number) => growPlant(number * PLANT, crop, focal / focus, seededRandom(kind, seed, number))
    plants = new Map(numbers.map((number) => [number, plants.get(number) ?? grow(number)]))
    const near = [...plants.values()]
    const garden = {
      ...near[0],
      fruit: near.flatMap(({fruit}) => fruit),
      meshes: [...scenery, ...near.flatMap(({meshes}) => meshes)],
    }
    const ids = [...plants].flatMap(([number, {fruit}]) => fruit.map((_, at) => IDS_FOR_A_PLANT * number + at))

    const camera = {...size, focal, pose}
    const [across, down] = project({...camera, pose: before}, inWorld(pose, 0, 0, focus))
    const motion: [number, number] = [SHUTTER * (across - size.width / 2), SHUTTER * (down - size.height / 2)]
    // Clouds pass, and the camera's exposure follows late.
    const gain = times(lens.gain, Math.exp(0.4 * Math.sin((1.7 * frame) / FRAMES_PER_SECOND + seed)))
    const {pixels, boxes} = renderer.render({garden, camera, light, lens: {...lens, motion, gain}}, {seed: frame})
    return {pixels, boxes: boxes.map((box) => ({...box, id: ids[(box.id ?? 0) - 1]}))}
  }
}
