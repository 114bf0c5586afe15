// Soft shadows from blurred depth: a point is dark by how far it lies behind the surfaces around it. Seen from the sun,
// that gives cast shadows, and seen from the camera, ambient occlusion (Luft, Colditz and Deussen 2006).
import type {Size} from '../../../base/geometry/box.js'
import type {Mesh} from './mesh.js'
import {saturate} from './noise.js'
import {type Camera, Raster} from './raster.js'
import {dot, inWorld, plus, poseAlong, times, type Vector} from './vector.js'

/** A depth picture at low resolution. */
class SoftDepth {
  private readonly depths: Float32Array
  private readonly width: number
  private readonly height: number
  private readonly step: number

  /** Takes every `step`th pixel, and blurs them `passes` times. What is further than `far` counts as that far. */
  constructor(nearness: Float32Array, size: Size, step: number, passes: number, far: number) {
    this.width = Math.max(2, Math.ceil(size.width / step))
    this.height = Math.max(2, Math.ceil(size.height / step))
    this.step = step
    this.depths = new Float32Array(this.width * this.height)
    this.sample(nearness, size.width, size.height, far)
    const transposed = new Float32Array(this.depths.length)
    for (let pass = 0; pass < passes; pass++) {
      blurAndTranspose(this.depths, transposed, this.width)
      blurAndTranspose(transposed, this.depths, this.height)
    }
  }

  private sample(nearness: Float32Array, fullWidth: number, fullHeight: number, far: number): void {
    const {depths, width, height, step} = this
    for (let y = 0; y < height; y++) {
      const row = fullWidth * Math.min(fullHeight - 1, y * step + (step >> 1))
      for (let x = 0; x < width; x++) {
        const near = nearness[row + Math.min(fullWidth - 1, x * step + (step >> 1))]
        depths[y * width + x] = near * far > 1 ? 1 / near : far
      }
    }
  }

  /** At a place inside the full picture, in its continuous pixels. */
  at(across: number, down: number): number {
    const {depths, width, height, step} = this
    const x = across / step - 0.5
    const y = down / step - 0.5
    const column = Math.min(x | 0, width - 2)
    const row = Math.min(y | 0, height - 2)
    const at = row * width + column
    const top = depths[at] + (x - column) * (depths[at + 1] - depths[at])
    const bottom = depths[at + width] + (x - column) * (depths[at + width + 1] - depths[at + width])
    return top + (y - row) * (bottom - top)
  }
}

function blurAndTranspose(source: Float32Array, target: Float32Array, width: number): void {
  const height = (source.length / width) | 0
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = y * width; x < width; x++, at++) {
      target[x * height + y] = (source[x > 0 ? at - 1 : at] + source[at] + source[x < width - 1 ? at + 1 : at]) / 3
    }
  }
}

const SUN_MAP = {width: 192, height: 192}
/** The sun is a camera this many times as far away as its view is wide. */
const SUN_DISTANCE = 20
/** A surface is fully dark this far behind its neighbours, in metres: about a fruit's width. */
const SHADOW_DEPTH = 0.025
/** What lies further than this behind the fruit is distant scenery, which the plants do not darken. */
const OCCLUSION_REACH = 0.15
const sunRaster = new Raster(SUN_MAP)

/** How much of the sun and of the sky reaches each pixel of a picture. Shadows are cast around the point `distance` ahead. */
export class Shadows {
  private readonly fromSun: SoftDepth
  private readonly fromCamera: SoftDepth
  /** The camera's place, and then its three axes, as the sun sees them. */
  private readonly camera: Float64Array
  private readonly bias: number
  private readonly far: number

  constructor(
    {nearness}: Raster,
    {meshes, camera, distance}: {meshes: Mesh[]; camera: Camera; distance: number},
    {towardsSun, softness}: {towardsSun: Vector; softness: number},
  ) {
    const {pose, focal} = camera
    const span = (1.25 * distance * Math.max(camera.width, camera.height)) / focal
    const origin = plus(inWorld(pose, 0, 0, distance), towardsSun, SUN_DISTANCE * span)
    const sun = poseAlong(origin, times(towardsSun, -1))
    const sunCamera = {...SUN_MAP, focal: SUN_DISTANCE * SUN_MAP.width, pose: sun}
    sunRaster.clear()
    // A mesh of a few pixels would be blurred away.
    for (const mesh of meshes) if (mesh.radius > (2 * span) / SUN_MAP.width) sunRaster.draw(mesh, 0, sunCamera, true)
    this.fromSun = new SoftDepth(sunRaster.nearness, SUN_MAP, 1, Math.round(softness), (SUN_DISTANCE + 1) * span)
    this.bias = 0.002 + ((1.5 + softness) * span) / SUN_MAP.width
    this.far = distance + OCCLUSION_REACH
    this.fromCamera = new SoftDepth(nearness, camera, Math.max(4, Math.round((0.004 * focal) / distance)), 2, this.far)
    const vectors = [plus(pose.origin, origin, -1), times(pose.x, 1 / focal), times(pose.y, 1 / focal), pose.z]
    this.camera = Float64Array.from(vectors.flatMap((vector) => [sun.x, sun.y, sun.z].map((axis) => dot(axis, vector))))
  }

  /** From 0 to 1, for each pixel of a row: the sun's share, and how deep it lies in a crevice. */
  row(target: Float32Array, nearness: Float32Array, y: number, width: number, height: number): void {
    const {camera, fromSun, fromCamera, bias, far} = this
    const down = y + 0.5 - height / 2
    const middle = SUN_MAP.width / 2
    let previous = 0
    for (let x = 0; x < width; x++) {
      const near = nearness[y * width + x]
      // Shadows are soft, so up to three pixels of one surface share them.
      if (x % 3 > 0 && Math.abs(near - previous) < 0.003 * near * near) {
        target[2 * x] = target[2 * x - 2]
        target[2 * x + 1] = target[2 * x - 1]
        continue
      }
      previous = near
      const depth = 1 / (near + 1e-6)
      const right = x + 0.5 - width / 2
      const away = camera[2] + depth * (right * camera[5] + down * camera[8] + camera[11])
      const zoom = (SUN_DISTANCE * SUN_MAP.width) / away
      const sunX = zoom * (camera[0] + depth * (right * camera[3] + down * camera[6] + camera[9]))
      const sunY = zoom * (camera[1] + depth * (right * camera[4] + down * camera[7] + camera[10]))
      const isMapped = Math.abs(sunX) < middle && Math.abs(sunY) < middle
      target[2 * x] = isMapped
        ? 1 - saturate((away - fromSun.at(sunX + middle, sunY + middle) - bias) / SHADOW_DEPTH)
        : 1
      target[2 * x + 1] = depth < far ? saturate((depth - fromCamera.at(x + 0.5, y + 0.5)) / SHADOW_DEPTH) : 0
    }
  }
}
