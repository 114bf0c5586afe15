// The photo and its boxes, drawn from the state, with Konva's dragging and handles for moving and resizing them.
import Konva from 'konva'
import type {Box} from '../../core/base/documents/manifest.js'
import {area, clamp, type Size, type Xyxy} from '../../core/base/geometry/box.js'
import {canEdit, placed, replaceSelected} from './edits.js'
import {marginsOf, openDoubts} from './guesses.js'
import {boxShape, doubtShape, pinnedAt, rectOf} from './shapes.js'
import {onChange, selectedBox, set, state} from './state.js'
import {fit, reveal, scale, stage} from './viewport.js'

Konva.dragButtons = [0]
Konva.dragDistance = 4

const CORNERS = ['top-left', 'top-right', 'bottom-left', 'bottom-right']
const SIDES = ['top-center', 'middle-left', 'middle-right', 'bottom-center']
const CROWD = 10
const isTouch = matchMedia('(any-pointer: coarse)').matches

const picture = new Konva.Image({image: undefined})
const shapes = new Konva.Group({listening: false})
/** An unseen rectangle for each box, which is what the pointer takes hold of. */
const grips = new Konva.Group()
const pointGrips = new Konva.Group()
/** For the box that is being drawn. */
export const sketch = new Konva.Group({listening: false})
const handles = new Konva.Transformer({
  ...{rotateEnabled: false, keepRatio: false, flipEnabled: false, borderEnabled: false, ignoreStroke: true},
  ...{anchorSize: isTouch ? 14 : 9, anchorStroke: '#000', anchorCornerRadius: 7, padding: 2},
  anchorStyleFunc: (anchor) => anchor.hitStrokeWidth(isTouch ? 14 : 6),
  boundBoxFunc: (old, wanted) => (Math.min(wanted.width, wanted.height) < 4 ? old : wanted),
})
const layer = new Konva.Layer().add(shapes, sketch, grips, handles, pointGrips)
stage.add(new Konva.Layer({listening: false}).add(picture), layer)

/** The selected box as a drag has it so far. */
let dragged: Box | undefined

function drawShapes(): void {
  const {photo, boxes, selected} = state
  const margins = photo?.state === 'reviewed' ? [] : marginsOf(boxes, photo?.guesses ?? [])
  shapes.destroyChildren()
  boxes.forEach((box, index) => {
    const isSelected = index === selected
    shapes.add(
      boxShape((isSelected && dragged) || box, {
        isGuess: margins[index] !== undefined,
        isSelected,
        isCrowded: boxes.length > CROWD,
      }),
    )
  })
  if (selected !== undefined) shapes.children[selected]?.moveToTop()
  const [doubt] = openDoubts()
  const doubted = doubt?.add ?? doubt?.remove
  if (doubted) shapes.add(doubtShape(doubted.xyxy))
}

/** While `node` is dragged or resized, the selected box is `boxNow()`. At the end, that is saved. */
function follow(node: Konva.Node, boxNow: () => Box): void {
  node.on('dragmove transform', () => {
    dragged = boxNow()
    drawShapes()
  })
  node.on('dragend transformend', () => {
    const box = dragged
    dragged = undefined
    if (box) replaceSelected(box)
    requestAnimationFrame(drawAll)
  })
}

function gripFor(box: Box, index: number, photo: Size): Konva.Rect {
  const grip = new Konva.Rect({
    ...rectOf(box.xyxy),
    index,
    draggable: true,
    hitStrokeWidth: 6,
    strokeScaleEnabled: false,
  })
  grip.on('dragmove', () => {
    grip.x(clamp(grip.x(), 0, photo.width - grip.width()))
    grip.y(clamp(grip.y(), 0, photo.height - grip.height()))
  })
  grip.on('mouseenter mouseleave', ({type}) => stage.container().classList.toggle('over-box', type === 'mouseenter'))
  follow(grip, () => {
    const {x, y} = grip.position()
    const xyxy: Xyxy = [x, y, x + grip.width() * grip.scaleX(), y + grip.height() * grip.scaleY()]
    return placed(box, xyxy)
  })
  return grip
}

function drawSelection(): void {
  const box = selectedBox()
  const side = box ? Math.min(box.xyxy[2] - box.xyxy[0], box.xyxy[3] - box.xyxy[1]) * scale() : 0
  // Eight handles would cover a small box.
  handles.enabledAnchors(side > 6 * handles.anchorSize() ? [...CORNERS, ...SIDES] : CORNERS)
  handles.nodes(grips.getChildren((grip) => grip.getAttr('index') === state.selected))
  pointGrips.destroyChildren()
  for (const [name, point] of Object.entries(box?.points ?? {})) {
    const grip = new Konva.Circle({...pinnedAt(point), radius: 8, draggable: true})
    const at = () => [grip.x(), grip.y()].map((value) => Math.round(100 * value) / 100)
    follow(grip, () => ({...box, points: {...box?.points, [name]: at()}}) as Box)
    pointGrips.add(grip)
  }
  drawShapes()
}

function drawAll(): void {
  const {photo, boxes} = state
  handles.nodes([])
  grips.destroyChildren()
  stage.container().classList.remove('over-box')
  // The smallest on top, so that a box inside another can be reached.
  const bySize = [...boxes.entries()].sort(([, a], [, b]) => area(b.xyxy) - area(a.xyxy))
  if (photo) for (const [index, box] of bySize) grips.add(gripFor(box, index, photo))
  drawSelection()
}

/** Drops a drag without saving it, as when a second finger comes down to zoom. */
export function cancelDrag(): void {
  dragged = undefined
  handles.stopTransform()
  for (const grip of [...grips.children, ...pointGrips.children]) grip.stopDrag()
  drawAll()
}

/** Selects the box under the pointer. False if there is neither a box nor a handle. */
export function takeHoldAt(x: number, y: number): boolean {
  const shape = stage.getIntersection({x, y})
  if (shape?.parent === grips) set({selected: shape.getAttr('index')})
  return shape !== null
}

let drawn = {...state}

onChange(() => {
  const [before, {photo}] = [drawn, state]
  drawn = {...state}
  layer.visible(!state.hidesBoxes && Boolean(state.picture))
  layer.listening(canEdit() && !state.isPanning)
  if (state.picture !== before.picture) {
    picture.setAttrs({image: state.picture, width: photo?.width, height: photo?.height})
    fit()
  }
  const hasNewClasses = String(state.status?.classes) !== String(before.status?.classes)
  if (state.boxes !== before.boxes) drawAll()
  else if (state.selected !== before.selected) drawSelection()
  else if (photo !== before.photo || state.unanswered !== before.unanswered || hasNewClasses) drawShapes()
  const [doubt] = state.unanswered !== before.unanswered ? openDoubts() : []
  const focus = state.selected !== before.selected ? selectedBox() : (doubt?.add ?? doubt?.remove)
  if (focus) reveal(focus.xyxy)
})

stage.on('scaleYChange', drawSelection)

export function mountCanvas(holder: HTMLDivElement | null): void {
  if (!holder) return
  holder.append(stage.container())
  new ResizeObserver(() => {
    stage.size({width: Math.max(1, holder.clientWidth), height: Math.max(1, holder.clientHeight)})
    fit()
  }).observe(holder)
}

/** Shift draws a box even from inside another. */
export function allowDragging(isAllowed: boolean): void {
  for (const grip of grips.children) grip.draggable(isAllowed)
}
