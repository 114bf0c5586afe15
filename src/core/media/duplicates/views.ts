// The parts of a photo worth comparing: the whole, and the picture inside the margins that padding or rotation left.
import {clamp, type Size} from '../../base/geometry/box.js'

export interface Grey extends Size {
  data: Uint8Array
}

/** A rectangle in axes that are turned by `angle` radians. */
interface View {
  angle: number
  across: [number, number]
  down: [number, number]
}

/** Pixels within this many grey levels of the corners count as margin. */
const MARGIN_LEVELS = 12
/** A picture fills its rectangle. A berry on a plain table, like any ellipse, fills under 0.8 of it. */
const LEAST_FILL = 0.85
const SUBSAMPLES = 3

export interface SampledView {
  pixels: Float32Array
  hasMargins: boolean
}

/** Each view as `side` × `side` pixels, the whole photo first. */
export function sampleViews(grey: Grey, side: number): SampledView[] {
  const corners = [0, grey.width - 1, grey.data.length - grey.width, grey.data.length - 1]
  const isPicture = (level: number) => Math.abs(level - grey.data[0]) > MARGIN_LEVELS
  const {outline, filled} = corners.some((index) => isPicture(grey.data[index]))
    ? {outline: [], filled: grey.data.length}
    : tracePicture(grey, isPicture)
  const whole: View = {angle: 0, across: [0, grey.width], down: [0, grey.height]}
  const views = [{pixels: sample(grey, whole, side), hasMargins: filled < LEAST_FILL * grey.data.length}]
  if (outline.length === 0) return views
  const inner = tightestView(outline, grey)
  return filled < LEAST_FILL * areaOf(inner)
    ? views
    : [...views, {pixels: sample(grey, inner, side), hasMargins: false}]
}

/** Where the picture starts and ends in each row, and how many pixels lie between. */
function tracePicture({data, width, height}: Grey, isPicture: (level: number) => boolean) {
  const outline: [number, number][] = []
  let filled = 0
  for (let y = 0; y < height; y++) {
    const row = data.subarray(y * width, (y + 1) * width)
    const [first, last] = [row.findIndex(isPicture), row.findLastIndex(isPicture)]
    if (first < 0) continue
    outline.push([first + 0.5, y + 0.5], [last + 0.5, y + 0.5])
    filled += last + 1 - first
  }
  return {outline, filled}
}

function tightestView(outline: readonly [number, number][], {width, height}: Size): View {
  const [upright, ...turned] = Array.from({length: 90}, (_, degrees) => enclose(outline, (degrees * Math.PI) / 180))
  // A photo that was turned within its own frame fits that frame as tightly as its true rectangle.
  const views = areaOf(upright) < 0.95 * width * height ? [upright, ...turned] : turned.slice(2, -2)
  return views.reduce((least, view) => (areaOf(view) < areaOf(least) ? view : least))
}

function areaOf({across, down}: View): number {
  return (across[1] - across[0]) * (down[1] - down[0])
}

function enclose(points: readonly [number, number][], angle: number): View {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)]
  const view: View = {angle, across: [Infinity, -Infinity], down: [Infinity, -Infinity]}
  const widen = (range: [number, number], value: number) => {
    range[0] = Math.min(range[0], value)
    range[1] = Math.max(range[1], value)
  }
  for (const point of points) {
    widen(view.across, point[0] * cos + point[1] * sin)
    widen(view.down, point[1] * cos - point[0] * sin)
  }
  return view
}

/** Each pixel is the mean of SUBSAMPLES² points, rounded so that later sums are exact. */
function sample({data, width, height}: Grey, {angle, across, down}: View, side: number): Float32Array {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)]
  const steps = side * SUBSAMPLES
  const sums = new Float32Array(side * side)
  for (let row = 0; row < steps; row++) {
    const v = down[0] + ((row + 0.5) * (down[1] - down[0])) / steps
    const start = Math.floor(row / SUBSAMPLES) * side
    for (let column = 0; column < steps; column++) {
      const u = across[0] + ((column + 0.5) * (across[1] - across[0])) / steps
      const x = clamp(Math.floor(u * cos - v * sin), 0, width - 1)
      const y = clamp(Math.floor(u * sin + v * cos), 0, height - 1)
      sums[start + Math.floor(column / SUBSAMPLES)] += data[y * width + x]
    }
  }
  return sums.map((sum) => Math.round(sum / SUBSAMPLES ** 2))
}
