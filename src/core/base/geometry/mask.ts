// From a mask's pixels to the rings of an outline: marching squares, then Douglas-Peucker.
import {contours} from 'd3-contour'
import simplify from 'simplify-js'
import type {Size} from './box.js'

/** One value a pixel, row by row. */
export interface Mask extends Size {
  data: ArrayLike<number>
}

export interface Tracing {
  /** Values from this one up are inside. The edge is interpolated, so use 127.5 for bytes and 0 for logits. */
  threshold?: number
  /** How far a ring may stray from the mask's edge, in pixels. */
  tolerance?: number
}

/**
 * A ring `[x, y, x, y, …]` around each separate part of a mask, in continuous pixels from the mask's top left corner.
 * Holes are filled, because an outline is the union of its rings, as in COCO.
 */
export function traceMask({data, width, height}: Mask, {threshold = 0.5, tolerance = 0.5}: Tracing = {}): number[][] {
  const {coordinates} = contours()
    .size([width, height])
    .contour(data as number[], threshold)
  return coordinates.map(([outer]) => {
    const exact = outer.map(([x, y]) => ({x, y}))
    const simple = simplify(exact, tolerance, true)
    // Both lists end with their first corner again. A speck would be simplified to a line, so it stays as traced.
    return (simple.length > 3 ? simple : exact).slice(0, -1).flatMap(({x, y}) => [x, y])
  })
}
