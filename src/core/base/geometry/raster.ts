// From an outline to its pixels, by COCO's rule, so that areas and overlaps are those of pycocotools.
import {clamp, type Size} from './box.js'

/** Pixels as sorted `[start, end)` ranges that do not touch. Pixel (x, y) is number x · height + y, as in COCO. */
export type Runs = [start: number, end: number][]

/** COCO walks a ring on a grid this many times finer than the pixels. */
const FINE = 5

/** Calls `visit` with each step of a digital line, both ends included. */
function walkLine(from: number[], to: number[], visit: (x: number, y: number) => void): void {
  const long = Math.abs(to[0] - from[0]) >= Math.abs(to[1] - from[1]) ? 0 : 1
  const isBackwards = from[long] > to[long]
  const [first, last] = isBackwards ? [to, from] : [from, to]
  const steps = last[long] - first[long]
  const slope = steps && (last[1 - long] - first[1 - long]) / steps
  for (let step = 0; step <= steps; step++) {
    const along = isBackwards ? steps - step : step
    const aside = Math.trunc(first[1 - long] + slope * along + 0.5)
    if (long === 0) visit(first[0] + along, aside)
    else visit(aside, first[1] + along)
  }
}

/** Going down a column of pixels, each crossing of the ring leads in or out. */
function runsOfRing(ring: number[], {width, height}: Size): Runs {
  // The limit bounds the walk round a corner that lies absurdly far from the photo.
  const reach = 2 * Math.max(width, height)
  const corner = (at: number) =>
    [0, 1].map((axis) => Math.trunc(FINE * clamp(ring[(at + axis) % ring.length], -reach, reach) + 0.5))
  const crossings: number[] = []
  let [lastX, lastY] = corner(0)
  const visit = (x: number, y: number) => {
    const column = ((x < lastX ? x : x - 1) + 0.5) / FINE - 0.5
    if (x !== lastX && Number.isInteger(column) && column >= 0 && column < width) {
      crossings.push(column * height + Math.ceil(clamp((Math.min(y, lastY) + 0.5) / FINE - 0.5, 0, height)))
    }
    lastX = x
    lastY = y
  }
  for (let at = 0; at + 1 < ring.length; at += 2) walkLine(corner(at), corner(at + 2), visit)
  crossings.sort((a, b) => a - b)
  return Array.from({length: crossings.length >> 1}, (_, run) => [crossings[2 * run], crossings[2 * run + 1]])
}

/** The pixels of a photo of this size that lie inside any of the rings. */
export function rasterise(outline: number[][], size: Size): Runs {
  const union: Runs = []
  for (const [start, end] of outline.flatMap((ring) => runsOfRing(ring, size)).sort((a, b) => a[0] - b[0])) {
    const last = union.at(-1)
    if (last && start <= last[1]) last[1] = Math.max(last[1], end)
    else if (end > start) union.push([start, end])
  }
  return union
}

export function pixelCount(runs: Runs): number {
  return runs.reduce((count, [start, end]) => count + end - start, 0)
}

export function sharedPixels(a: Runs, b: Runs): number {
  let count = 0
  for (let [inA, inB] = [0, 0]; inA < a.length && inB < b.length; ) {
    count += Math.max(0, Math.min(a[inA][1], b[inB][1]) - Math.max(a[inA][0], b[inB][0]))
    if (a[inA][1] < b[inB][1]) inA++
    else inB++
  }
  return count
}
