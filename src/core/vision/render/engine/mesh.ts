// Every shape is a grid of vertices over a parametric surface, with two triangles in each cell.
import type {Vector} from './vector.js'

/** Red, green and blue in linear light, where 1 is white. */
export type Colour = Vector

/** From the bytes of a photo. The renderer's gamma is 2, which is near enough to sRGB's and far quicker. */
export const rgb = (red: number, green: number, blue: number): Colour => [
  (red / 255) ** 2,
  (green / 255) ** 2,
  (blue / 255) ** 2,
]

/** The point of a surface that one pixel shows. A pattern changes its colour, normal and gloss in place. */
export class Fragment {
  u = 0.5
  v = 0.5
  red = 0.5
  green = 0.5
  blue = 0.5
  nx = 0.5
  ny = 0.5
  nz = 0.5
  gloss = 0.5
  /** How many metres a pixel covers here. Finer detail must fade, or it would alias. */
  footprint = 0.5

  tint(colour: Colour, share: number): void {
    this.red += share * (colour[0] - this.red)
    this.green += share * (colour[1] - this.green)
    this.blue += share * (colour[2] - this.blue)
  }

  brighten(factor: number): void {
    this.red *= factor
    this.green *= factor
    this.blue *= factor
  }

  tilt(direction: Vector, slope: number): void {
    this.nx += slope * direction[0]
    this.ny += slope * direction[1]
    this.nz += slope * direction[2]
  }
}

export interface Material {
  /** The strength of highlights. */
  gloss: number
  /** Their sharpness, as Blinn's exponent. */
  shininess: number
  /** How much light from behind comes through, as in a leaf. */
  translucency?: number
  pattern?(fragment: Fragment): void
}

export interface Vertex {
  at: Vector
  colour: Colour
  /** For the pattern, if not the grid's own coordinates. */
  uv?: [number, number]
}

/** A vertex's numbers: position, normal, u and v, colour. */
export const STRIDE = 11

export interface Mesh extends Material {
  translucency: number
  columns: number
  rows: number
  vertices: Float32Array
  /** A sphere that holds it, so that a mesh out of view costs nothing. */
  centre: Vector
  radius: number
}

/** `vertexAt` takes `u` and `v` from 0 to 1. The normal is ∂/∂u × ∂/∂v. */
export function surface(
  across: number,
  along: number,
  material: Material,
  vertexAt: (u: number, v: number) => Vertex,
): Mesh {
  const [columns, rows] = [across + 1, along + 1]
  const vertices = new Float32Array(STRIDE * columns * rows)
  const low: Vector = [Infinity, Infinity, Infinity]
  const high: Vector = [-Infinity, -Infinity, -Infinity]
  for (let index = 0; index < columns * rows; index++) {
    const u = (index % columns) / across
    const v = Math.floor(index / columns) / along
    const {at, colour, uv} = vertexAt(u, v)
    const start = STRIDE * index
    for (let axis = 0; axis < 3; axis++) {
      vertices[start + axis] = at[axis]
      vertices[start + 8 + axis] = colour[axis]
      if (at[axis] < low[axis]) low[axis] = at[axis]
      if (at[axis] > high[axis]) high[axis] = at[axis]
    }
    vertices[start + 6] = uv ? uv[0] : u
    vertices[start + 7] = uv ? uv[1] : v
  }
  addNormals(vertices, columns, rows)
  const centre: Vector = [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2]
  const radius = Math.sqrt((high[0] - low[0]) ** 2 + (high[1] - low[1]) ** 2 + (high[2] - low[2]) ** 2) / 2
  // Every mesh has the same fields in the same order, which keeps the shader's reads of them quick.
  const {gloss, shininess, translucency = 0, pattern} = material
  return {columns, rows, vertices, gloss, shininess, translucency, pattern, centre, radius}
}

/** By central differences. */
function addNormals(vertices: Float32Array, columns: number, rows: number): void {
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const at = STRIDE * (row * columns + column)
      const left = column > 0 ? at - STRIDE : at
      const right = column < columns - 1 ? at + STRIDE : at
      const above = row > 0 ? at - STRIDE * columns : at
      const below = row < rows - 1 ? at + STRIDE * columns : at
      const ux = vertices[right] - vertices[left]
      const uy = vertices[right + 1] - vertices[left + 1]
      const uz = vertices[right + 2] - vertices[left + 2]
      const vx = vertices[below] - vertices[above]
      const vy = vertices[below + 1] - vertices[above + 1]
      const vz = vertices[below + 2] - vertices[above + 2]
      const nx = uy * vz - uz * vy
      const ny = uz * vx - ux * vz
      const nz = ux * vy - uy * vx
      const scale = 1 / (Math.sqrt(nx * nx + ny * ny + nz * nz) || 1)
      vertices[at + 3] = nx * scale
      vertices[at + 4] = ny * scale
      vertices[at + 5] = nz * scale
    }
  }
}
