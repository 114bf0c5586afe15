// A box and its surroundings as a coarse grid of colours. Averaging over a cell hides seeds, glints and noise.
import {clamp, type Xyxy} from '../../base/geometry/box.js'
import type {Pixels} from '../../media/image/photo.js'

/** Cells across the box, and beyond each of its sides. */
export const ACROSS = 20
const MARGIN = 4
export const SIDE = ACROSS + 2 * MARGIN
/** Pixels read across a cell, so that a box takes the same time whatever its size. */
export const TAPS = 3
/** Added to brightness, so that the noise in black has no colour. */
const NOISE = 8

export interface Cell {
  index: number
  /** The box reaches from −1 to 1, so the ellipse that fills it has radius 1. */
  x: number
  y: number
  radius: number
  /** The red channel. Ripening darkens green and blue, but hardly this. */
  red: number
  /** R − G and G − B as shares of the brightest channel, which shade does not change. */
  redGreen: number
  greenBlue: number
  logBrightness: number
  /** About 0 for white, yellow and green, 0.3 for pink and orange, and 0.8 for deep red. */
  pigment: number
  /** How much of the cell counts as red. Blush counts in part, as people call a pink or orange fruit half ripe. */
  redness: number
}

/** Row by row. Cells off the photo are missing. */
export type Grid = (Cell | undefined)[]

/** 0 up to `from`, 1 from `to` on, and a straight line between. */
export function ramp(value: number, from: number, to: number): number {
  return clamp((value - from) / (to - from), 0, 1)
}

function describe(index: number, red: number, green: number, blue: number): Cell {
  const x = (2 * (index % SIDE) + 1 - SIDE) / ACROSS
  const y = (2 * Math.floor(index / SIDE) + 1 - SIDE) / ACROSS
  const brightness = Math.max(red, green, blue) + NOISE
  const redGreen = (red - green) / brightness
  const greenBlue = (green - blue) / brightness
  // Straw, soil and warm light raise R − G together with G − B, and violet sheen has more blue than red.
  const pigment = redGreen - 0.35 * Math.max(0, greenBlue) - Math.max(0, blue - red) / brightness
  const redness = ramp(pigment, 0.135, 0.47)
  const radius = Math.sqrt(x * x + y * y)
  return {index, x, y, radius, red, redGreen, greenBlue, logBrightness: Math.log(brightness), pigment, redness}
}

/** For each cell along one axis, the pixels to read. */
function tapsAlong(start: number, end: number, limit: number): number[][] {
  const cells: number[][] = []
  for (let cell = 0; cell < SIDE; cell++) {
    cells.push([])
    for (let tap = 0; tap < TAPS; tap++) {
      const pixel = Math.floor(start + ((end - start) * (cell - MARGIN + (tap + 0.5) / TAPS)) / ACROSS)
      if (pixel >= 0 && pixel < limit) cells[cell].push(pixel)
    }
  }
  return cells
}

export function sampleGrid({data, width, height}: Pixels, [left, top, right, bottom]: Xyxy, redGain: number): Grid {
  const grid: Grid = []
  const columns = tapsAlong(left, right, width)
  for (const ys of tapsAlong(top, bottom, height)) {
    for (const xs of columns) {
      let [red, green, blue] = [0, 0, 0]
      for (const y of ys) {
        for (const x of xs) {
          const at = 3 * (y * width + x)
          red += data[at]
          green += data[at + 1]
          blue += data[at + 2]
        }
      }
      const count = xs.length * ys.length
      grid.push(count ? describe(grid.length, (redGain * red) / count, green / count, blue / count) : undefined)
    }
  }
  return grid
}

export function isInBox({x, y}: Cell): boolean {
  return Math.abs(x) < 1 && Math.abs(y) < 1
}
