// Takes a picture of a garden, with the exact labels of every fruit in it.
import type {Box} from '../../base/documents/manifest.js'
import type {Size} from '../../base/geometry/box.js'
import type {Pixels} from '../../media/image/photo.js'
import {type Lens, Sensor} from './engine/lens.js'
import type {Mesh} from './engine/mesh.js'
import {type Camera, Raster} from './engine/raster.js'
import {type Light, shade} from './engine/shade.js'
import type {Garden} from './garden/garden.js'
import {labelFruit} from './labels.js'

export interface Scene {
  garden: Garden
  camera: Camera
  light: Light
  lens: Lens
  /** The mesh that a photo may take the place of. */
  wall?: Mesh
}

export interface Rendering {
  pixels: Pixels
  /** One for each fruit that shows, with its `id` in the garden. */
  boxes: Box[]
  /** Each pixel's distance along the camera's axis, in metres. It is infinite where there is nothing. */
  depth(): Float32Array
  /** Whether the wall shows at a pixel, by its index. */
  showsWall(pixel: number): boolean
}

/** Keeps the buffers for pictures of one size. A rendering's `depth` and `showsWall` hold only until the next one. */
export class Renderer {
  private readonly raster: Raster
  private readonly sensor: Sensor
  private readonly pixels: Int32Array
  private readonly skins: Int32Array

  constructor({width, height}: Size) {
    this.raster = new Raster({width, height})
    this.sensor = new Sensor({width, height})
    this.pixels = new Int32Array(width * height)
    this.skins = new Int32Array(width * height)
  }

  /** `photo` is of the picture's size, and shows in place of the scene's wall. `seed` chooses the noise. */
  render(scene: Scene, {photo, seed = 0}: {photo?: Pixels; seed?: number} = {}): Rendering {
    const {garden, camera, light, lens} = scene
    const {raster, skins} = this
    const {fruit} = garden
    // Skins come first, so that a skin's number is its fruit's. Nearly all else comes before the wall, which it hides.
    const meshes = [
      ...fruit.map(({skin}) => skin),
      ...fruit.flatMap(({greens}) => greens),
      ...garden.meshes.toReversed(),
    ]
    raster.clear()
    const silhouettes = fruit.map(({skin}, number) => raster.draw(skin, number, camera) / 2)
    skins.set(raster.mesh)
    for (let number = fruit.length; number < meshes.length; number++) raster.draw(meshes[number], number, camera)

    const wall = scene.wall ? meshes.indexOf(scene.wall) : meshes.length
    const plate = photo && {mesh: wall, data: photo.data}
    shade(this.pixels, raster, {meshes, camera, lens, light, plate})
    const {width, height} = camera
    return {
      pixels: {width, height, data: this.sensor.expose(this.pixels, raster.nearness, lens, seed)},
      boxes: labelFruit(scene, {seen: raster.mesh, skins, silhouettes}),
      depth: () => raster.nearness.map((nearness) => 1 / nearness),
      showsWall: (pixel) => raster.mesh[pixel] === wall,
    }
  }
}
