// Asking the server, and the outbox in which a change waits until the server has saved it.
import type {Action, Reply, Request} from '../../core/steps/label/protocol.js'
import {notify, set, state} from './state.js'

const GONE = 'The program has stopped. Run the same command again, and open the address that it prints.'

export class Refusal extends Error {
  constructor(
    message: string,
    /** HTTP's, or 0 if there was no answer. */
    readonly status = 0,
  ) {
    super(message)
  }
}

export async function ask<Name extends Action>(action: Name, request: Request<Name>): Promise<Reply<Name>> {
  const response = await fetch(action, {method: 'POST', body: JSON.stringify(request)}).catch(() => undefined)
  if (!response || response.status === 403) throw new Refusal(GONE)
  if (!response.ok) throw new Refusal(await response.text(), response.status)
  return response.json()
}

export function pictureUrl(kind: 'photo' | 'thumbnail', path: string): string {
  return `${kind}.jpg?${new URLSearchParams({path})}`
}

// The outbox is in localStorage, so that the next page delivers what a closed tab or a killed server left.
const prefix = () => `${state.status?.job}/`
const waiting = () =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(prefix()))
    .sort()

let posted = 0

export function post(edit: Request<'edit'>): void {
  const order = `${Date.now()}-${String(posted++).padStart(9, '0')}`
  localStorage.setItem(prefix() + order, JSON.stringify(edit))
  set({unsaved: waiting().length})
  void deliver()
}

export const postedCount = () => posted

/** Sends what waits, in order and from one tab at a time. Resolves to whether all of it is saved. */
export function deliver(): Promise<boolean> {
  return navigator.locks.request('outbox', async () => {
    for (let [key] = waiting(); key; [key] = waiting()) {
      const edit = localStorage.getItem(key)
      try {
        if (edit) set({status: await ask('edit', JSON.parse(edit))})
      } catch (error) {
        const {message, status} = error as Refusal
        if (status !== 400) {
          set({trouble: message, unsaved: waiting().length})
          return false
        }
        notify(`A change was refused: ${message}`)
      }
      localStorage.removeItem(key)
    }
    if (state.unsaved > 0) set({unsaved: 0, trouble: undefined})
    return true
  })
}

/** For the actions that answer with the status. A refusal is shown, and gives false. */
export async function order<Name extends Exclude<Action, 'photo' | 'next' | 'list' | 'edit'>>(
  action: Name,
  request: Request<Name>,
): Promise<boolean> {
  try {
    if (!(await deliver())) return false
    set({status: await ask(action, request)})
    return true
  } catch (error) {
    notify((error as Error).message)
    return false
  }
}
