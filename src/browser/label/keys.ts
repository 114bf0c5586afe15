// The keyboard.
import {clamp, type Point} from '../../core/base/geometry/box.js'
import * as edits from './edits.js'
import {REACH} from './guesses.js'
import {back, forward} from './navigation.js'
import {classes, selectedBox, set, state} from './state.js'
import {fit, middleOfView, scale, zoomBy} from './viewport.js'

/** For the help. The keys that have a button are also shown on it. */
export const KEY_HELP = [
  ['Enter', 'All correct: confirm this photo, and go to the next'],
  ['← →', 'Go back, or skip this photo'],
  ['1 … 9', 'Choose the class'],
  ['Delete', 'Delete the selected box'],
  ['Z', 'Undo. With Shift, redo'],
  ['M L', 'More or less of the weaker guesses'],
  ['N', 'Select the next box. Esc selects none'],
  ['B', 'Put a new box in the middle'],
  ['← ↑ → ↓', 'Move the selected box. With Shift, resize it'],
  ['+ − 0', 'Zoom in, zoom out, or show the whole photo'],
  ['Space', 'Hold it and drag, to move the photo'],
  ['H', 'Hide or show the boxes'],
  ['Y X', 'Answer a question with yes or no'],
  ['P T ?', 'Open the photos, training or this help'],
]

export const ZOOM_STEP = 1.5
/** In pixels of the screen. */
const NUDGE = {first: 2, held: 8}
const NEW_BOX = 60
const ARROWS: Record<string, Point> = {arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1]}

const slide = (steps: number) => edits.setReach(clamp(state.reach + steps * REACH.step, REACH.min, REACH.max))

function actionFor({key: typed, code, shiftKey, repeat, ctrlKey, metaKey}: KeyboardEvent): (() => unknown) | undefined {
  const key = typed.toLowerCase()
  if (key === 'z') return shiftKey ? edits.redo : edits.undo
  if (ctrlKey || metaKey) return key === 'y' ? edits.redo : undefined
  if (key in ARROWS && selectedBox()) {
    const step = NUDGE[repeat ? 'held' : 'first'] / scale()
    return () => edits.nudge([ARROWS[key][0] * step, ARROWS[key][1] * step], shiftKey)
  }
  const actions: Record<string, () => unknown> = {
    // A key that is held down must not confirm photos that nobody has seen.
    enter: () => repeat || edits.confirm(),
    arrowleft: back,
    arrowright: forward,
    delete: edits.deleteSelected,
    backspace: edits.deleteSelected,
    escape: () => set({selected: undefined}),
    m: () => slide(1),
    l: () => slide(-1),
    n: () => edits.selectNeighbour(shiftKey ? -1 : 1),
    b: () => edits.addBoxAt(middleOfView(), NEW_BOX / scale()),
    '+': () => zoomBy(ZOOM_STEP),
    '=': () => zoomBy(ZOOM_STEP),
    '-': () => zoomBy(1 / ZOOM_STEP),
    0: fit,
    ' ': () => set({isPanning: true}),
    h: () => set({hidesBoxes: !state.hidesBoxes}),
    y: () => edits.answerDoubt(true),
    x: () => edits.answerDoubt(false),
    p: () => set({dialog: 'photos'}),
    t: () => state.status?.training || set({dialog: 'train'}),
    '?': () => set({dialog: 'help'}),
  }
  // By place, as the digits of a French keyboard need Shift.
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(code)?.[1]
  return digit ? () => edits.chooseClass(classes()[Number(digit) - 1]) : actions[key]
}

/** A control that has the focus keeps the keys that it needs. */
function isForControl({target, key}: KeyboardEvent): boolean {
  if (target instanceof HTMLInputElement) return target.type !== 'range' || key.startsWith('Arrow')
  return target instanceof HTMLButtonElement && (key === 'Enter' || key === ' ')
}

export function listenForKeys(): void {
  addEventListener('keydown', (event) => {
    if (state.dialog || state.isFinished || event.altKey || isForControl(event)) return
    const action = actionFor(event)
    if (!action) return
    event.preventDefault()
    if (!state.isLoading && !state.isDragging) action()
  })
  addEventListener('keyup', ({key}) => key === ' ' && set({isPanning: false}))
  // A control that was clicked gives up the focus, so that Enter still confirms the photo.
  const giveUpFocus = ({target, detail}: MouseEvent) =>
    detail > 0 && (target as Element).closest<HTMLElement>('button, [type=range]')?.blur()
  addEventListener('click', giveUpFocus, {capture: true})
}
