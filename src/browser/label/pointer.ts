// What the mouse and fingers do on the photo, besides moving and resizing boxes: drawing, panning and zooming.
import {centreOf, distanceBetween, type Point, type Xyxy} from '../../core/base/geometry/box.js'
import {boundsOf} from '../../core/base/geometry/move.js'
import {allowDragging, cancelDrag, sketch, takeHoldAt} from './canvas.js'
import {addBox, canEdit} from './edits.js'
import {boxShape} from './shapes.js'
import {drawingClass, set, state} from './state.js'
import {place, scale, stage, toPhoto, zoomBy} from './viewport.js'

/** In pixels of the screen. A shorter drag is a click. */
const SHORTEST_SIDE = 5

const pointers = new Map<number, Point>()
/** A pan keeps a point of the photo under the pointers, and zooms as they part. */
let gesture: {drawsFrom: Point} | {holds: Point; scale: number; spread: number} | undefined

function pointOf({clientX, clientY}: MouseEvent): Point {
  const {left, top} = stage.container().getBoundingClientRect()
  return [clientX - left, clientY - top]
}

const between = (from: Point, to: Point): Xyxy => boundsOf([[...toPhoto(from), ...toPhoto(to)]])

/** The middle of the first two pointers, and how far apart they are. */
function grasp() {
  const [first, second = first] = pointers.values()
  return {middle: centreOf([...first, ...second]), spread: 1 + distanceBetween(first, second)}
}

function startPan(): void {
  const {middle, spread} = grasp()
  gesture = {holds: toPhoto(middle), scale: scale(), spread}
}

function onDown(event: PointerEvent): void {
  const point = pointOf(event)
  pointers.set(event.pointerId, point)
  ;(document.activeElement as HTMLElement | null)?.blur()
  set({isDragging: true})
  allowDragging(!event.shiftKey)
  if (pointers.size > 1) {
    sketch.destroyChildren()
    cancelDrag()
    allowDragging(false)
    startPan()
  } else if (event.button !== 0 || state.isPanning) startPan()
  else if (canEdit() && (event.shiftKey || !takeHoldAt(...point))) {
    set({selected: undefined, hidesBoxes: false})
    gesture = {drawsFrom: point}
  }
}

function onMove(event: PointerEvent): void {
  if (!pointers.has(event.pointerId)) return
  const point = pointOf(event)
  pointers.set(event.pointerId, point)
  if (gesture && 'holds' in gesture) {
    const {middle, spread} = grasp()
    place(gesture.holds, middle, (gesture.scale * spread) / gesture.spread)
  } else if (gesture) {
    sketch.destroyChildren().add(boxShape({class: drawingClass(), xyxy: between(gesture.drawsFrom, point)}))
  }
}

function onUp(event: PointerEvent): void {
  if (!pointers.delete(event.pointerId)) return
  if (pointers.size > 0) {
    startPan()
    return
  }
  if (gesture && 'drawsFrom' in gesture && event.type === 'pointerup') {
    const [from, to] = [gesture.drawsFrom, pointOf(event)]
    if (from.every((value, axis) => Math.abs(to[axis] - value) >= SHORTEST_SIDE)) addBox(between(from, to))
  }
  sketch.destroyChildren()
  gesture = undefined
  set({isDragging: false})
}

function onWheel(event: WheelEvent): void {
  event.preventDefault()
  // A pinch on a trackpad comes as small steps of the wheel, with Ctrl.
  const steps = Math.max(-100, Math.min(100, event.deltaY * (event.ctrlKey ? 5 : 1)))
  if (!state.isDragging) zoomBy(Math.exp(-steps / 400), pointOf(event))
}

export function listenToPointer(): void {
  const surface = stage.container()
  surface.addEventListener('pointerdown', onDown)
  surface.addEventListener('wheel', onWheel, {passive: false})
  surface.addEventListener('contextmenu', (event) => event.preventDefault())
  // Chrome takes a quick drag for a fling, despite `touch-action`, and then swallows the next tap on a button.
  surface.addEventListener('touchmove', (event) => event.preventDefault(), {passive: false})
  addEventListener('pointermove', onMove)
  addEventListener('pointerup', onUp)
  addEventListener('pointercancel', onUp)
}
