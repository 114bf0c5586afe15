// Lights each pixel: a sun with shadows and Blinn's highlights, and a sky that crevices hide.
import {type Lens, TONES, toneCurve, WHITE} from './lens.js'
import {type Colour, Fragment, type Mesh, STRIDE} from './mesh.js'
import {most} from './noise.js'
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

const SKY = 0xfff5eb

interface View {
  meshes: Mesh[]
  camera: Camera
  lens: Lens
  light: Light
  plate?: Plate
}

/** Writes each pixel as 0xBBGGRR. */
export function shade(target: Int32Array, raster: Raster, view: View): void {
  const {meshes, camera, light, lens, plate} = view
  const {width, height} = camera
  const shadows = new Shadows(raster, {meshes, camera, distance: lens.focus}, light)
  const shader = new Shader(target, raster, view)
  const numbers = raster.mesh
  for (let y = 0; y < height; y++) {
    shadows.row(shader.shadows, raster.nearness, y, width, height)
    // A run of pixels on one mesh is shaded together.
    for (let row = y * width, start = 0, end = 0; start < width; start = end) {
      const number = numbers[row + start]
      while (end < width && numbers[row + end] === number) end++
      if (number < 0) target.fill(SKY, row + start, row + end)
      else if (number === plate?.mesh) shader.photo(plate.data, row, start, end)
      else shader.surface(meshes[number], row, start, end)
    }
  }
}

class Shader {
  /** Those of the present row. */
  readonly shadows: Float32Array
  private readonly target: Int32Array
  private readonly raster: Raster
  private readonly tones: Uint8ClampedArray
  private readonly fragment = new Fragment()
  private readonly sun: Triple
  private readonly ahead: Triple
  /** Blinn's half vector. */
  private readonly half: Triple
  /** The sun's colour and the sky's, and a photo's, all in levels of the tone curve. */
  private readonly direct: Triple
  private readonly ambient: Triple
  private readonly gain: Triple
  private readonly occlusion: number = 0.5
  private readonly sheen: number = 0.5
  private readonly pixelAngle: number = 0.5

  constructor(target: Int32Array, raster: Raster, {camera, light, lens}: View) {
    this.target = target
    this.raster = raster
    this.shadows = new Float32Array(2 * camera.width)
    this.tones = toneCurve(lens)
    const exposed = (colour: Colour) =>
      new Triple(colour.map((value, channel) => (value * lens.gain[channel] * TONES) / WHITE))
    this.sun = new Triple(light.towardsSun)
    this.ahead = new Triple(camera.pose.z)
    this.half = new Triple(unit(plus(light.towardsSun, camera.pose.z, -1)))
    this.direct = exposed(light.sun)
    this.ambient = exposed(light.sky)
    this.gain = exposed([1, 1, 1])
    this.occlusion = light.occlusion
    this.sheen = light.sheen
    this.pixelAngle = 1 / camera.focal
  }

  private pixel(red: number, green: number, blue: number): number {
    const {tones} = this
    const top = TONES - 1
    return (
      tones[Math.min(top, red | 0)] | (tones[Math.min(top, green | 0)] << 8) | (tones[Math.min(top, blue | 0)] << 16)
    )
  }

  photo(data: Uint8Array, row: number, start: number, end: number): void {
    const {target, shadows, gain, occlusion} = this
    const darkest = (0.7 * this.direct.y) / (this.direct.y + this.ambient.y)
    for (let x = start, at = 3 * (row + start); x < end; x++, at += 3) {
      const lit = (1 - occlusion * shadows[2 * x + 1]) * (1 - darkest * (1 - shadows[2 * x])) * 255 ** -2
      target[row + x] = this.pixel(
        lit * gain.x * data[at] * data[at],
        lit * gain.y * data[at + 1] * data[at + 1],
        lit * gain.z * data[at + 2] * data[at + 2],
      )
    }
  }

  surface(mesh: Mesh, row: number, start: number, end: number): void {
    const {target, shadows, fragment, sun, ahead, half, direct, ambient} = this
    const {nearness, corner, weights} = this.raster
    const {vertices, columns, gloss: baseGloss, shininess, translucency, pattern} = mesh
    for (let x = start; x < end; x++) {
      const at = row + x
      const depth = 1 / nearness[at]
      const way = corner[at] < 0 ? -STRIDE : STRIDE
      const a = Math.imul(way, corner[at])
      const b = (a + way) | 0
      const c = (a + Math.imul(way, columns)) | 0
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
      fragment.footprint = depth * this.pixelAngle
      // Thin things are lit on whichever side is seen.
      const isBack = translucency > 0 && fragment.nx * ahead.x + fragment.ny * ahead.y + fragment.nz * ahead.z > 0
      pattern?.(fragment)

      const {nx, ny, nz, red, green, blue, gloss} = fragment
      const scale = (isBack ? -1 : 1) / Math.sqrt(nx * nx + ny * ny + nz * nz + 1e-9)
      const facingSun = scale * (nx * sun.x + ny * sun.y + nz * sun.z)
      const edgeOn = 1 - Math.abs(scale * (nx * ahead.x + ny * ahead.y + nz * ahead.z))
      const facingHalf = scale * (nx * half.x + ny * half.y + nz * half.z)
      const sunlit = shadows[2 * x]
      const open = 1 - this.occlusion * shadows[2 * x + 1]
      const diffuse = sunlit * 0.84 * most(0, facingSun + 0.2)
      const through = sunlit * translucency * most(0, -facingSun)
      const skylit = open * (0.9 - 0.25 * scale * ny - 0.3 * edgeOn)
      // 1 ÷ (1 + s(1 − cos) ÷ 2)² falls off as cos^s does, without a power.
      const spread = 1 + 0.5 * shininess * (1 - facingHalf)
      const glint = gloss / (spread * spread)
      const bySun = glint * sunlit
      const bySky = open * (0.35 * glint + this.sheen * gloss * edgeOn * edgeOn * (1 - 0.8 * scale * ny))
      // Light that comes through a leaf has lost its blue.
      const warm = diffuse + 1.4 * through
      target[at] = this.pixel(
        Math.abs(direct.x * (red * warm + bySun) + ambient.x * (red * skylit + bySky)),
        Math.abs(direct.y * (green * warm + bySun) + ambient.y * (green * skylit + bySky)),
        Math.abs(direct.z * (blue * (diffuse + 0.3 * through) + bySun) + ambient.z * (blue * skylit + bySky)),
      )
    }
  }
}

/** Fields are read without the bounds checks that an array's elements need. */
class Triple {
  x = 0.5
  y = 0.5
  z = 0.5

  constructor([x, y, z]: number[]) {
    this.x = x
    this.y = y
    this.z = z
  }
}
