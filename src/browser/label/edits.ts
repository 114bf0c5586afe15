// Changes to the open photo. Each is sent to be saved at once, and can be undone.
import type {Box} from '../../core/base/documents/manifest.js'
import {area, clamp, clip, fromCentre, type Point, rounded, type Size, type Xyxy} from '../../core/base/geometry/box.js'
import {moveBox} from '../../core/base/geometry/move.js'
import {areSame, mergeBoxes} from '../../core/steps/label/merge.js'
import {doubtKey, openDoubts, withReach} from './guesses.js'
import {forward, openPhoto, rememberReach} from './navigation.js'
import {post} from './server.js'
import {drawingClass, selectedBox, set, state} from './state.js'

interface Snapshot {
  boxes: Box[]
  reach: number
  /** Only in a step that confirms the photo. */
  reviewed?: boolean
}

interface Step {
  path: string
  before: Snapshot
  after: Snapshot
  /** Steps of one kind in a row, such as the slider's, are undone as one. */
  kind?: string
}

const done: Step[] = []
const undone: Step[] = []

export const canUndo = () => done.length > 0
export const canEdit = () => Boolean(state.picture) && !state.isLoading

function apply({boxes, reach, reviewed}: Snapshot, selected?: number): void {
  const {photo} = state
  if (!photo) return
  post({path: photo.path, before: photo.boxes, boxes, reviewed})
  const isReviewed = reviewed ?? photo.state === 'reviewed'
  const open = photo.state === 'labelled' ? 'labelled' : 'draft'
  set({boxes, reach, selected, hidesBoxes: false, photo: {...photo, boxes, state: isReviewed ? 'reviewed' : open}})
}

function change(changed: Partial<Snapshot>, selected?: number, kind?: string): void {
  const {photo, boxes, reach} = state
  if (!photo || !canEdit()) return
  const step = {path: photo.path, kind, before: {boxes, reach} as Snapshot, after: {boxes, reach, ...changed}}
  if (changed.reviewed) step.before.reviewed = false
  const last = done.at(-1)
  if (kind && last?.kind === kind && last.path === photo.path) last.after = step.after
  else done.push(step)
  undone.length = 0
  apply(step.after, selected)
}

/** As a merge, so that what another tab has done since is not undone too. */
async function replay(from: Step[], to: Step[], ends: (step: Step) => Snapshot[]): Promise<void> {
  const step = from.at(-1)
  if (!step) return
  if (state.photo?.path !== step.path) await openPhoto(step.path)
  if (state.photo?.path !== step.path) return
  const [start, end] = ends(step)
  to.push(...from.splice(-1))
  apply({...end, boxes: mergeBoxes(state.boxes, start.boxes, end.boxes)})
}

export const undo = () => replay(done, undone, ({before, after}) => [after, before])
export const redo = () => replay(undone, done, ({before, after}) => [before, after])

export async function confirm(): Promise<void> {
  if (!canEdit() || state.isDragging) return
  // Nobody should confirm boxes that they cannot see.
  if (state.hidesBoxes) return set({hidesBoxes: false})
  change(state.photo?.state === 'reviewed' ? {} : {reviewed: true})
  await forward()
}

export function setReach(reach: number): void {
  if (!state.photo || !canEdit()) return
  rememberReach(reach)
  const boxes = withReach(state.boxes, state.photo.guesses, state.reach, reach)
  if (areSame(boxes, state.boxes)) set({reach})
  else change({boxes, reach}, undefined, 'slider')
}

const fitted = (xyxy: Xyxy) => clip(rounded(xyxy), state.photo as Size)

export function addBox(xyxy: Xyxy): void {
  if (!canEdit() || area(fitted(xyxy)) === 0) return
  change({boxes: [...state.boxes, {class: drawingClass(), xyxy: fitted(xyxy)}]}, state.boxes.length)
}

/** For the keyboard, which then moves and sizes it. */
export function addBoxAt([x, y]: Point, side: number): void {
  addBox(fromCentre(x, y, side, side))
}

export function replaceSelected(box: Box, kind?: string): void {
  const {boxes, selected} = state
  if (selected === undefined) return
  const xyxy = fitted(box.xyxy)
  if (area(xyxy) > 0) change({boxes: boxes.with(selected, {...box, xyxy})}, selected, kind && `${kind} ${selected}`)
}

/** The box at another place or size, with its outline and points. */
export function placed(box: Box, [left, top, right, bottom]: Xyxy): Box {
  const [x0, y0, x1, y1] = box.xyxy
  const along = (value: number, from: number, span: number, to: number, newSpan: number) =>
    Math.round(100 * (to + (value - from) * (span ? newSpan / span : 1))) / 100
  const moved = moveBox(box, (x, y) => [
    along(x, x0, x1 - x0, left, right - left),
    along(y, y0, y1 - y0, top, bottom - top),
  ])
  return {...moved, xyxy: [left, top, right, bottom]}
}

/** Moves the selected box, or with `resizes` only its lower right corner. */
export function nudge([across, down]: Point, resizes: boolean): void {
  const [box, photo] = [selectedBox(), state.photo]
  if (!box || !photo) return
  const [left, top, right, bottom] = box.xyxy
  const x = clamp(across, resizes ? left + 3 - right : -left, photo.width - right)
  const y = clamp(down, resizes ? top + 3 - bottom : -top, photo.height - bottom)
  const corner: Point = resizes ? [left, top] : [left + x, top + y]
  replaceSelected(placed(box, [...corner, right + x, bottom + y]), 'nudge')
}

export function deleteSelected(): void {
  if (selectedBox()) change({boxes: state.boxes.filter((_, index) => index !== state.selected)})
}

/** For the selected box, and for those drawn next. */
export function chooseClass(name: string | undefined): void {
  if (name === undefined) return
  set({drawing: name})
  const box = selectedBox()
  if (box && box.class !== name) replaceSelected({...box, class: name})
}

export function selectNeighbour(step: 1 | -1): void {
  const {boxes, selected} = state
  const fromLeft = [...boxes.keys()].sort((a, b) => boxes[a].xyxy[0] - boxes[b].xyxy[0])
  const at = selected === undefined ? Math.min(0, step) : fromLeft.indexOf(selected) + step
  set({selected: fromLeft.at(at % fromLeft.length), hidesBoxes: false})
}

export function answerDoubt(isRight: boolean): void {
  const [doubt] = openDoubts()
  if (!doubt) return
  if (!isRight) {
    set({unanswered: state.unanswered.filter((key) => key !== doubtKey(doubt))})
    return
  }
  const others = state.boxes.filter((box) => box !== doubt.remove)
  // A new box is selected, so that its class can be put right at once.
  change({boxes: others.concat(doubt.add ?? [])}, doubt.add && others.length)
}
