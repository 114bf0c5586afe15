// The canvas, and which part of the photo it shows. The stage's own coordinates are the photo's pixels.
import Konva from 'konva'
import {centreOf, clamp, type Point, type Xyxy} from '../../core/base/geometry/box.js'
import {selectedBox, state} from './state.js'

/** In pixels of the screen: room for tags and handles at the photo's edge. */
const MARGIN = 20
const MOST_ZOOM = 24

export const stage = new Konva.Stage({container: document.createElement('div'), width: 1, height: 1})

export const scale = () => stage.scaleX()
const middle = (): Point => [stage.width() / 2, stage.height() / 2]

export function toPhoto([x, y]: Point): Point {
  return [(x - stage.x()) / scale(), (y - stage.y()) / scale()]
}

export const middleOfView = () => toPhoto(middle())

/** Puts a point of the photo at a point of the screen, as nearly as keeps the photo in view. */
export function place(point: Point, onScreen: Point, wanted: number): void {
  if (!state.photo) return
  const sides = [state.photo.width, state.photo.height]
  const room = [stage.width(), stage.height()]
  const least = Math.min(...sides.map((side, axis) => Math.max(1, room[axis] - 2 * MARGIN) / side))
  const zoom = clamp(wanted, least, MOST_ZOOM * least)
  const [x, y] = sides.map((side, axis) => {
    const spare = room[axis] - side * zoom
    return spare >= 2 * MARGIN ? spare / 2 : clamp(onScreen[axis] - point[axis] * zoom, spare - MARGIN, MARGIN)
  })
  stage.setAttrs({x, y, scaleX: zoom, scaleY: zoom})
}

export const fit = () => place([0, 0], [0, 0], 0)

/** About a point of the screen, or else the selected box, or else the middle. */
export function zoomBy(factor: number, around?: Point): void {
  const box = around ? undefined : selectedBox()
  place(box ? centreOf(box.xyxy) : toPhoto(around ?? middle()), around ?? middle(), scale() * factor)
}

/** Brings a box to the middle if it is wholly out of view. */
export function reveal(xyxy: Xyxy): void {
  const [left, top, right, bottom] = [...toPhoto([0, 0]), ...toPhoto([stage.width(), stage.height()])]
  if (xyxy[2] < left || xyxy[3] < top || xyxy[0] > right || xyxy[1] > bottom) place(centreOf(xyxy), middle(), scale())
}
