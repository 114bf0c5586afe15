// Lights each pixel: a sun with shadows and Blinn's highlights, and a sky that crevices hide.
import {type Colour, Fragment, type Mesh, STRIDE} from './mesh.js'
import type {Camera, Raster} from './raster.js'
import {Shadows} from './shadow.js'
import {plus, unit, type Vector} from './vector.js'

export interface Light {
  /** The direction in which the sun lies. */
  towardsSun: Vector
  sun: Colour
  sky: Colour
  /** From 0, for the sharp shadows of a clear day, to 4. */
  softness: number
  /** How dark crevices are, from 0 to 1. */
  occlusion: number
  /** How much of the sky surfaces mirror at a glancing angle. */
  sheen: number
}

/** A photo that fills the view behind everything. It takes shadows, and no other light. */
export interface Plate {
  data: Uint8Array
  /** The number of the mesh that stands for it. */
  mesh: number
}

interface View {
  meshes: Mesh[]
  camera: Camera
  /** Of the fruit, in metres. */
  distance: number
  light: Light
  plate?: Plate
}

/** Writes each pixel's linear colour. */
export function shade(target: Float32Array, raster: Raster, view: View): void {
  const {meshes, camera, light, plate} = view
  const {width, height} = camera
  const shadows = new Shadows(raster, view, light)
  const shader = new Shader(target, raster, camera, light)
  const numbers = raster.mesh
  for (let y = 0; y < height; y++) {
    shadows.row(shader.shadows, raster.nearness, y, width, height)
    // A run of pixels on one mesh is shaded together.
    for (let row = y * width, start = 0, end = 0; start < width; start = end) {
      const number = numbers[row + start]
      while (end < width && numbers[row + end] === number) end++
      if (number < 0) target.fill(light.sky[1], 3 * (row + start), 3 * (row + end))
      else if (number === plate?.mesh) shader.photo(plate.data, row, start, end)
      else shader.surface(meshes[number], row, start, end)
    }
  }
}

class Shader {
  /** Those of the present row. */
  readonly shadows: Float32Array
  private readonly target: Float32Array
  private readonly raster: Raster
  private readonly fragment = new Fragment()
  /** In threes: towards the sun, the camera's axis, Blinn's half vector, the sun's colour, the sky's, and the rest. */
  private readonly uniforms: Float64Array

  constructor(target: Float32Array, raster: Raster, {width, focal, pose}: Camera, light: Light) {
    this.target = target
    this.raster = raster
    this.shadows = new Float32Array(2 * width)
    const {towardsSun, sun, sky, occlusion, sheen} = light
    const half = unit(plus(towardsSun, pose.z, -1))
    this.uniforms = Float64Array.of(...towardsSun, ...pose.z, ...half, ...sun, ...sky, occlusion, sheen, 1 / focal)
  }

  photo(data: Uint8Array, row: number, start: number, end: number): void {
    const {target, shadows, uniforms} = this
    const darkest = (0.7 * uniforms[10]) / (uniforms[10] + uniforms[13])
    for (let x = start; x < end; x++) {
      const lit = ((1 - uniforms[15] * shadows[2 * x + 1]) * (1 - darkest * (1 - shadows[2 * x]))) / 255 ** 2
      for (let at = 3 * (row + x); at < 3 * (row + x + 1); at++) target[at] = lit * data[at] * data[at]
    }
  }

  surface(mesh: Mesh, row: number, start: number, end: number): void {
    const {target, shadows, uniforms, fragment} = this
    const {nearness, corner, weights} = this.raster
    const {vertices, columns, gloss: baseGloss, shininess, translucency, pattern} = mesh
    for (let x = start; x < end; x++) {
      const at = row + x
      const depth = 1 / nearness[at]
      const way = corner[at] < 0 ? -STRIDE : STRIDE
      const a = STRIDE * Math.abs(corner[at])
      const b = a + way
      const c = a + way * columns
      const wb = weights[2 * at] * depth
      const wc = weights[2 * at + 1] * depth
      const wa = 1 - wb - wc
      fragment.nx = wa * vertices[a + 3] + wb * vertices[b + 3] + wc * vertices[c + 3]
      fragment.ny = wa * vertices[a + 4] + wb * vertices[b + 4] + wc * vertices[c + 4]
      fragment.nz = wa * vertices[a + 5] + wb * vertices[b + 5] + wc * vertices[c + 5]
      fragment.u = wa * vertices[a + 6] + wb * vertices[b + 6] + wc * vertices[c + 6]
      fragment.v = wa * vertices[a + 7] + wb * vertices[b + 7] + wc * vertices[c + 7]
      fragment.red = wa * vertices[a + 8] + wb * vertices[b + 8] + wc * vertices[c + 8]
      fragment.green = wa * vertices[a + 9] + wb * vertices[b + 9] + wc * vertices[c + 9]
      fragment.blue = wa * vertices[a + 10] + wb * vertices[b + 10] + wc * vertices[c + 10]
      fragment.gloss = baseGloss
      fragment.footprint = depth * uniforms[17]
      // Thin things are lit on whichever side is seen.
      const isBack =
        translucency > 0 && fragment.nx * uniforms[3] + fragment.ny * uniforms[4] + fragment.nz * uniforms[5] > 0
      pattern?.(fragment)

      const {nx, ny, nz, red, green, blue, gloss} = fragment
      const scale = (isBack ? -1 : 1) / Math.sqrt(nx * nx + ny * ny + nz * nz + 1e-9)
      const facingSun = scale * (nx * uniforms[0] + ny * uniforms[1] + nz * uniforms[2])
      const edgeOn = 1 - Math.abs(scale * (nx * uniforms[3] + ny * uniforms[4] + nz * uniforms[5]))
      const facingHalf = scale * (nx * uniforms[6] + ny * uniforms[7] + nz * uniforms[8])
      const sunlit = shadows[2 * x]
      const open = 1 - uniforms[15] * shadows[2 * x + 1]
      // (|x| + x) ÷ 2 is a maximum with 0 that has no branch to mispredict.
      const direct = sunlit * 0.42 * (Math.abs(facingSun + 0.2) + facingSun + 0.2)
      const through = sunlit * translucency * 0.5 * (Math.abs(facingSun) - facingSun)
      const ambient = open * (0.9 - 0.25 * scale * ny - 0.3 * edgeOn)
      // 1 ÷ (1 + s(1 − cos) ÷ 2)² falls off as cos^s does, without a power.
      const spread = 1 + 0.5 * shininess * (1 - facingHalf)
      const glint = gloss / (spread * spread)
      const bySun = glint * sunlit
      const bySky = open * (0.35 * glint + uniforms[16] * gloss * edgeOn * edgeOn * (1 - 0.8 * scale * ny))
      const warm = direct + 1.4 * through
      target[3 * at] = uniforms[9] * (red * warm + bySun) + uniforms[12] * (red * ambient + bySky)
      target[3 * at + 1] = uniforms[10] * (green * warm + bySun) + uniforms[13] * (green * ambient + bySky)
      target[3 * at + 2] =
        uniforms[11] * (blue * (direct + 0.3 * through) + bySun) + uniforms[14] * (blue * ambient + bySky)
    }
  }
}
