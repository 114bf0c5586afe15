// The rasteriser: which triangle each pixel of a pinhole camera sees. Shading comes later, once for each pixel.
import type {Point, Size} from '../../../base/geometry/box.js'
import {type Mesh, STRIDE} from './mesh.js'
import {least, most} from './noise.js'
import {inPose, type Pose, type Vector} from './vector.js'

/** Its principal point is the picture's centre. */
export interface Camera extends Size {
  pose: Pose
  /** In pixels. */
  focal: number
}

/** Triangles that reach nearer than this are dropped, not clipped. */
const NEAR = 0.005
/** Triangles overlap by this much, so that rounding leaves no pixel out between them. */
const SEAM = 1e-7

export function project({pose, focal, width, height}: Camera, point: Vector): Point {
  const [x, y, z] = inPose(pose, point)
  return [width / 2 + (focal * x) / z, height / 2 + (focal * y) / z]
}

function isInView({pose, focal, width, height}: Camera, {centre, radius}: Mesh): boolean {
  const [x, y, z] = inPose(pose, centre)
  const reach = (z + radius) / (2 * focal)
  return z + radius > NEAR && Math.abs(x) - radius < reach * width && Math.abs(y) - radius < reach * height
}

/** A visibility buffer. */
export class Raster {
  /** 1 ÷ depth, which is linear across a triangle's pixels. It is 0 where nothing was drawn. */
  readonly nearness: Float32Array
  /** The number that the mesh was drawn with, or −1. */
  readonly mesh: Int32Array
  /** The triangle's right-angled corner: a vertex's index, whose neighbours follow it; or, if negative, precede it. */
  readonly corner: Int32Array
  /** The weights of the neighbour in its row and of that in its column, times `nearness`. */
  readonly weights: Float32Array
  /** For each vertex of the mesh being drawn: x, y and nearness. */
  private projected = new Float64Array(3 * 4096)
  private area = 0.5
  private readonly width: number
  private readonly height: number

  constructor({width, height}: Size) {
    this.width = width
    this.height = height
    this.nearness = new Float32Array(width * height)
    this.mesh = new Int32Array(width * height)
    this.corner = new Int32Array(width * height)
    this.weights = new Float32Array(2 * width * height)
  }

  clear(): void {
    this.nearness.fill(0)
    this.mesh.fill(-1)
  }

  /**
   * Returns the area of its triangles in pixels, hidden or not. That of a convex body is twice its silhouette's.
   * `isCoarse` leaves out every other row and column of a fine mesh, and is for depth alone.
   */
  draw(mesh: Mesh, number: number, camera: Camera, isCoarse = false): number {
    if (!isInView(camera, mesh)) return 0
    const {columns, rows} = mesh
    this.project(mesh, camera)
    this.area = 0
    const across = isCoarse && columns > 4 ? 2 : 1
    const along = isCoarse && rows > 4 ? 2 : 1
    for (let row = 0; row < rows - 1; row += along) {
      const down = columns * Math.min(along, rows - 1 - row)
      for (let column = 0; column < columns - 1; column += across) {
        const right = Math.min(across, columns - 1 - column)
        const first = row * columns + column
        const last = first + down + right
        this.triangle(number, first, 3 * first, 3 * (first + right), 3 * (first + down))
        this.triangle(number, -last, 3 * last, 3 * (last - right), 3 * (last - down))
      }
    }
    return this.area
  }

  private project({vertices, columns, rows}: Mesh, {pose: {origin, x, y, z}, focal, width, height}: Camera): void {
    if (this.projected.length < 3 * columns * rows) this.projected = new Float64Array(3 * columns * rows)
    for (let index = 0; index < columns * rows; index++) {
      const dx = vertices[STRIDE * index] - origin[0]
      const dy = vertices[STRIDE * index + 1] - origin[1]
      const dz = vertices[STRIDE * index + 2] - origin[2]
      const depth = dx * z[0] + dy * z[1] + dz * z[2]
      const nearness = depth > NEAR ? 1 / depth : Number.NaN
      // Pixel centres get whole coordinates.
      this.projected[3 * index] = (width - 1) / 2 + focal * nearness * (dx * x[0] + dy * x[1] + dz * x[2])
      this.projected[3 * index + 1] = (height - 1) / 2 + focal * nearness * (dx * y[0] + dy * y[1] + dz * y[2])
      this.projected[3 * index + 2] = nearness
    }
  }

  private triangle(number: number, corner: number, a: number, b: number, c: number): void {
    const {projected, width, height, nearness, mesh, weights, corner: corners} = this
    const ax = projected[a]
    const ay = projected[a + 1]
    const bx = projected[b] - ax
    const by = projected[b + 1] - ay
    const cx = projected[c] - ax
    const cy = projected[c + 1] - ay
    const cross = bx * cy - by * cx
    if (!(Math.abs(cross) > 1e-9)) return
    this.area += Math.abs(cross) / 2
    const top = Math.max(0, Math.ceil(ay + least(0, least(by, cy)) - SEAM) | 0)
    const bottom = Math.min(height - 1, Math.floor(ay + most(0, most(by, cy)) + SEAM) | 0)
    const leftmost = Math.max(0, Math.ceil(ax + least(0, least(bx, cx)) - SEAM) | 0)
    const rightmost = Math.min(width - 1, Math.floor(ax + most(0, most(bx, cx)) + SEAM) | 0)
    if (top > bottom || leftmost > rightmost) return

    // How the barycentric weights of b and c change from one pixel to the next.
    const inverse = 1 / cross
    const bAcross = cy * inverse
    const cAcross = -by * inverse
    const aAcross = -bAcross - cAcross
    const aNear = projected[a + 2]
    const bNear = projected[b + 2]
    const cNear = projected[c + 2]
    for (let y = top; y <= bottom; y++) {
      const bStart = -ax * bAcross - (y - ay) * cx * inverse
      const cStart = -ax * cAcross + (y - ay) * bx * inverse
      const aStart = 1 - bStart - cStart
      // A pixel is inside where all three weights are positive. In a wide triangle it pays to skip to the first such.
      let from = leftmost + 0.5
      if (rightmost - leftmost > 6) {
        if (aAcross > 1e-9) from = most(from, -aStart / aAcross)
        if (bAcross > 1e-9) from = most(from, -bStart / bAcross)
        if (cAcross > 1e-9) from = most(from, -cStart / cAcross)
      }
      const first = from | 0
      for (let x = first; x <= rightmost; x++) {
        const aShare = aStart + x * aAcross
        const bShare = bStart + x * bAcross
        const cShare = cStart + x * cAcross
        if (least(aShare, least(bShare, cShare)) < -SEAM) {
          if (x > first && rightmost - leftmost > 6) break
          continue
        }
        const near = aShare * aNear + bShare * bNear + cShare * cNear
        const at = y * width + x
        if (near <= nearness[at]) continue
        nearness[at] = near
        mesh[at] = number
        corners[at] = corner
        weights[2 * at] = bShare * bNear
        weights[2 * at + 1] = cShare * cNear
      }
    }
  }
}
