// Keeping up with the server: a training's progress, a new model's guesses, and another tab's changes.
import {areSame} from '../../core/steps/label/merge.js'
import {forward, openPhoto, viewOf} from './navigation.js'
import {ask, deliver, postedCount} from './server.js'
import {set, state} from './state.js'

const POLL_MS = 1000

/** Whether the open photo is now as the server has it. */
async function refreshPhoto(): Promise<boolean> {
  const [{photo: shown}, posted] = [state, postedCount()]
  if (!shown) return true
  // An answer from before a change is saved would take the change back.
  if (state.unsaved > 0) return false
  const photo = await ask('photo', {path: shown.path})
  if (state.photo !== shown || postedCount() !== posted || state.isDragging || state.isLoading) return false
  const hasOtherGuesses = photo.state === 'new' && JSON.stringify(photo.guesses) !== JSON.stringify(shown.guesses)
  set(areSame(photo.boxes, shown.boxes) && !hasOtherGuesses ? {photo} : viewOf(photo))
  return true
}

async function poll(known: {revision?: number; run?: string}): Promise<void> {
  if (!(await deliver())) return
  const status = await ask('status', {})
  set({status, trouble: undefined})
  if (status.verdict?.run !== known.run) set({dialog: state.dialog ?? 'verdict'})
  known.run = status.verdict?.run
  if (status.revision !== known.revision && (await refreshPhoto())) known.revision = status.revision
}

export async function start(): Promise<void> {
  const showTrouble = (error: Error) => state.isFinished || set({trouble: error.message})
  await ask('status', {}).then((status) => set({status}), showTrouble)
  if (!state.status) return
  const known = {revision: state.status.revision, run: state.status.verdict?.run}
  const path = decodeURIComponent(location.hash.slice(1))
  if (path) await openPhoto(path)
  if (!state.photo) await forward()
  while (!state.isFinished) {
    await poll(known).catch(showTrouble)
    await new Promise((resolve) => setTimeout(resolve, POLL_MS))
  }
}
