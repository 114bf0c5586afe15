// All that the page knows, in one place.
import {classColour} from '../../core/base/class-colours.js'
import type {Box} from '../../core/base/documents/manifest.js'
import type {PhotoView, Status} from '../../core/steps/label/protocol.js'

export interface State {
  status?: Status
  /** Its `boxes` are those that the server has, or will have once the outbox is empty. */
  photo?: PhotoView
  picture?: HTMLImageElement
  /** What is shown, and what confirming would save. */
  boxes: Box[]
  /** An index into `boxes`. */
  selected?: number
  /** The class of the next box that is drawn. */
  drawing?: string
  /** How far below their thresholds guesses are shown, in log-odds. */
  reach: number
  /** The keys of this photo's doubts that have no answer yet. */
  unanswered: string[]
  /** While another photo is on its way, nothing can be changed or confirmed. */
  isLoading: boolean
  /** A drag is under way, which news from the server must not disturb. */
  isDragging: boolean
  isPanning: boolean
  hidesBoxes: boolean
  unsaved: number
  /** Why changes cannot be saved at present. */
  trouble?: string
  notice?: string
  dialog?: 'help' | 'photos' | 'train' | 'verdict'
  isFinished: boolean
}

export const state: State = {
  boxes: [],
  reach: 0,
  unanswered: [],
  isLoading: true,
  isDragging: false,
  isPanning: false,
  hidesBoxes: false,
  unsaved: 0,
  isFinished: false,
}

const listeners: (() => void)[] = []

export function onChange(listener: () => void): void {
  listeners.push(listener)
}

export function set(change: Partial<State>): void {
  Object.assign(state, change)
  for (const listener of listeners) listener()
}

const NOTICE_MS = 5000
let noticeTimer = 0

export function notify(notice: string): void {
  set({notice})
  clearTimeout(noticeTimer)
  noticeTimer = window.setTimeout(() => set({notice: undefined}), NOTICE_MS)
}

export function classes(): string[] {
  return state.status?.classes ?? []
}

export function drawingClass(): string {
  return classes().find((name) => name === state.drawing) ?? classes()[0]
}

export function selectedBox(): Box | undefined {
  return state.selected === undefined ? undefined : state.boxes[state.selected]
}

export function colourOf(className: string): string {
  return classColour(className, classes())
}
