// A fruit's place and size in space. A depth camera sees only its skin, and the outline says how far behind that its
// middle lies: a fruit is round about its axis, so each slice across the axis is as deep as it is wide.
import type {Box} from '../../base/documents/manifest.js'
import {centreOf, distanceBetween, type Point, type Size} from '../../base/geometry/box.js'
import {boundsOf, type Located, moveBox, type Transform} from '../../base/geometry/move.js'
import {outlineFrom} from '../../base/geometry/relative.js'
import {mean, quantile} from '../../base/statistics.js'
import type {DepthFrame} from '../../media/image/depth.js'
import {type Camera, type CameraOptions, cameraFor, type Xyz} from './camera.js'

/** Depth is read on a grid of this many slices, with as many places in each. */
const GRID = 15
/** The share of the outline's length and width that the grid covers. Nearer the edge, the background bleeds in. */
const CORE = 0.7
/** With less of the grid on one surface, a reading may well be of something else. */
const LEAST_COVER = 0.2
/** In metres: about what a stereo camera's readings of one surface scatter over, within an arm's reach. */
const NOISE = 0.008

type Fruit = Located & {outline: number[][]}

/**
 * Coordinates in which the fruit is seen head-on, with its axis along x. They are the tangents of angles from the ray
 * through the fruit, so a length times the fruit's range is metres, also in the corner of a wide lens.
 */
function viewOf(camera: Camera, centre: Point, turn: number) {
  const [x, y] = camera.toRay(...centre)
  const unit = (vector: number[]) => vector.map((value) => value / Math.hypot(...vector))
  const dot = (a: number[], b: number[]) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
  const ahead = unit([x, y, 1])
  const right = unit([1, 0, -x])
  const down = unit([-x * y, 1 + x * x, -y])
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)]
  const along = right.map((value, axis) => cos * value + sin * down[axis])
  const across = right.map((value, axis) => cos * down[axis] - sin * value)
  const inSpace = ([a, b]: Point, range: number) =>
    ahead.map((value, axis) => range * (value + a * along[axis] + b * across[axis])) as Xyz
  const fromPhoto: Transform = (column, row) => {
    const ray = [...camera.toRay(column, row), 1]
    return [dot(ray, along) / dot(ray, ahead), dot(ray, across) / dot(ray, ahead)]
  }
  /** The depth frame's reading, as a distance along the ray through the fruit. */
  const rangeAt = (point: Point) => {
    const [x, y, z] = inSpace(point, 1)
    const depth = camera.depthAt(camera.toPhoto(x / z, y / z))
    return depth && depth / z
  }
  return {fromPhoto, rangeAt, inSpace}
}

type View = ReturnType<typeof viewOf>

/** The angle of the line from calyx to tip. Without one, the fruit is taken to be narrowest across its axis. */
function axisOf(camera: Camera, fruit: Fruit): number {
  const seenAt = (turn: number) => moveBox(fruit, viewOf(camera, centreOf(fruit.xyxy), turn).fromPhoto)
  const {points: {calyx, tip} = {}, xyxy} = seenAt(0)
  if (calyx && tip && distanceBetween(calyx, tip) > (xyxy[2] - xyxy[0]) / 4) {
    return Math.atan2(tip[1] - calyx[1], tip[0] - calyx[0])
  }
  const turns = Array.from({length: 12}, (_, step) => (step * Math.PI) / 12)
  const widths = turns.map((turn) => boundsOf(seenAt(turn).outline)).map(([, top, , bottom]) => bottom - top)
  return turns[widths.indexOf(Math.min(...widths))]
}

/** Where the line at `x` first enters the outline, and where it last leaves it. */
function chordAt(outline: number[][], x: number): [number, number] {
  const crossings = outline.flatMap((ring) =>
    ring.flatMap((x0, at) => {
      const x1 = ring[(at + 2) % ring.length]
      if (at % 2 || x0 < x === x1 < x) return []
      return ring[at + 1] + ((x - x0) / (x1 - x0)) * (ring[(at + 3) % ring.length] - ring[at + 1])
    }),
  )
  return [Math.min(...crossings), Math.max(...crossings)]
}

/** The range of the fruit's axis, as each reading on the grid tells it. */
function readAxis(outline: number[][], {rangeAt}: View): number[] {
  const [start, , end] = boundsOf(outline)
  const steps = Array.from({length: GRID}, (_, step) => CORE * ((2 * step) / (GRID - 1) - 1))
  return steps.flatMap((along) => {
    const x = (start + end + along * (end - start)) / 2
    const [low, high] = chordAt(outline, x)
    return steps.flatMap((across) => {
      const skin = low < high && rangeAt([x, (low + high + across * (high - low)) / 2])
      return skin ? skin / (1 - ((high - low) / 2) * Math.sqrt(1 - across ** 2)) : []
    })
  })
}

/** The largest group of ranges that one fruit could give. The others are of a leaf before it, or of what is behind. */
function largestCluster(ranges: number[], width: number): number[] {
  const sorted = ranges.toSorted((a, b) => a - b)
  let best: number[] = []
  for (let first = 0, end = 0; first < sorted.length; first++) {
    while (sorted[end] <= sorted[first] * (1 + width / 2) + NOISE) end++
    if (end - first > best.length) best = sorted.slice(first, end)
  }
  return best
}

/**
 * Sepals hide some of the shoulders, where a fruit is widest, and `visible` says what else is hidden.
 * Both numbers are fitted on rendered fruit, for which a width that takes no account of them is 8% short.
 */
function wholeWidth(shown: number, visible?: number): number {
  return visible === undefined ? shown : shown / (0.8 * Math.max(0.2, visible)) ** 0.25
}

const halfway = (a: Point, b: Point) => centreOf([...a, ...b])

const toTenthMm = (xyz: Xyz) => xyz.map((metres) => Math.round(metres * 1e4) / 1e4) as Xyz

function locate(box: Box, camera: Camera): Box {
  const outline = box.outline?.length ? box.outline : outlineFrom(Array(24).fill(1), box.xyxy)
  const view = viewOf(camera, centreOf(box.xyxy), axisOf(camera, {...box, outline}))
  const seen = moveBox({...box, outline}, view.fromPhoto)
  const bounds = boundsOf(seen.outline)
  const shown = bounds[3] - bounds[1]
  const width = wholeWidth(shown, box.visible)
  const ranges = largestCluster(readAxis(seen.outline, view), width)
  if (ranges.length < LEAST_COVER * GRID ** 2) return box
  // A fruit that is wider than it shows is deeper too.
  const range = mean([0.25, 0.5, 0.75].map((share) => quantile(ranges, share))) * (1 + (width - shown) / 2)
  const {cut, calyx, tip} = seen.points ?? {}
  // The outline's middle is off where a leaf hides one side, and the points' is less exact.
  const middle = calyx && tip ? halfway(centreOf(bounds), halfway(calyx, tip)) : centreOf(bounds)
  return {
    ...box,
    xyz: toTenthMm(view.inSpace(middle, range)),
    // A stalk is too thin to be read: the camera gives a hole there, or what lies behind.
    ...(cut && {cutXyz: toTenthMm(view.inSpace(cut, range))}),
    diameterMm: Math.max(0.1, Math.round(width * range * 1e4) / 10),
  }
}

/** Gives each box `xyz`, `diameterMm` and, if it has a `cut` point, `cutXyz`. One without usable depth stays as it is. */
export function locateBoxes<Found extends Box>(boxes: Found[], photo: Size, depth: DepthFrame, options: CameraOptions) {
  const camera = cameraFor(depth, photo, options)
  return boxes.map((box) => locate(box, camera) as Found)
}
