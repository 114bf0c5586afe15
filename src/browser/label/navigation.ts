// Going from photo to photo.
import {doubtsOf} from '../../core/steps/label/doubts.js'
import type {PhotoView} from '../../core/steps/label/protocol.js'
import {doubtKey, reachOf, withReach} from './guesses.js'
import {ask, deliver, pictureUrl} from './server.js'
import {notify, type State, set} from './state.js'

/** The photos that this tab has shown, and its place among them. */
const trail = {paths: [] as string[], at: -1}
/** Where the slider was last put. New photos start there. */
let usualReach = 0

export function rememberReach(reach: number): void {
  usualReach = reach
}

export function viewOf(photo: PhotoView): Partial<State> {
  const {boxes, guesses} = photo
  const isNew = photo.state === 'new'
  return {
    photo,
    boxes: isNew ? withReach(boxes, guesses, 0, usualReach) : boxes,
    reach: isNew ? usualReach : reachOf(boxes, guesses),
    unanswered: photo.state === 'labelled' ? doubtsOf(boxes, guesses).map(doubtKey) : [],
    selected: undefined,
  }
}

async function pictureOf(path: string): Promise<HTMLImageElement | undefined> {
  const picture = new Image()
  return new Promise((resolve) => {
    picture.onload = () => resolve(picture)
    picture.onerror = () => resolve(undefined)
    picture.src = pictureUrl('photo', path)
  })
}

/** `choose` gives a path, or undefined when no photo is left. It runs once every change is saved. */
async function go(choose: () => Promise<string | undefined> | string): Promise<void> {
  set({isLoading: true})
  try {
    if (!(await deliver())) return
    const path = await choose()
    if (path === undefined) {
      trail.at = trail.paths.length
      set({photo: undefined, picture: undefined, boxes: [], selected: undefined, unanswered: []})
    } else {
      const [photo, picture] = await Promise.all([ask('photo', {path}), pictureOf(path)])
      trail.at = trail.paths.includes(path) ? trail.paths.indexOf(path) : trail.paths.push(path) - 1
      set({...viewOf(photo), picture, hidesBoxes: false})
    }
    // A reload comes back to this photo.
    history.replaceState(null, '', `#${encodeURIComponent(path ?? '')}`)
  } catch (error) {
    notify((error as Error).message)
  } finally {
    set({isLoading: false})
  }
}

export const openPhoto = (path: string) => go(() => path)

/** From the list of photos. Going on from there leads back to the photo that was open. */
export function visitPhoto(path: string): Promise<void> {
  const [before, after] = [trail.paths.slice(0, trail.at), trail.paths.slice(trail.at)]
  const others = (paths: string[]) => paths.filter((each) => each !== path)
  trail.paths = [...others(before), path, ...others(after)]
  return openPhoto(path)
}

/** To the server's choice, or along the trail after going back. */
export function forward(): Promise<void> {
  return go(async () => trail.paths[trail.at + 1] ?? (await ask('next', {passed: trail.paths})).path)
}

export const canGoBack = () => trail.at > 0

export async function back(): Promise<void> {
  if (canGoBack()) await openPhoto(trail.paths[trail.at - 1])
}

export function returnToSkipped(): Promise<void> {
  Object.assign(trail, {paths: [], at: -1})
  return forward()
}
