// Which photo to show next. New photos are simply shuffled: in `bench/training/label-order.js`, choosing those that the
// model is unsure of taught it no faster.
import {setTimeout} from 'node:timers/promises'
import pMap from 'p-map'
import {InputError} from '../../base/errors.js'
import {seededRandom} from '../../base/random.js'
import type {Reporter} from '../../base/reporter.js'
import {sum} from '../../base/statistics.js'
import {type Fingerprint, fingerprintPhoto} from '../../media/duplicates/fingerprint.js'
import {matchesInPlace, matchesMoved} from '../../media/duplicates/match.js'
import {entryOf, stateOf} from './changes.js'
import {doubtsOf} from './doubts.js'
import type {Guess, PhotoView} from './protocol.js'
import type {Labels} from './store.js'

export interface OrderInput {
  labels(): Labels
  fileOf(path: string): string
  guessesFor(path: string): Promise<Guess[]>
  reporter: Reporter
}

/** How long the first choice waits for the survey. After that it is made among the labels surveyed so far. */
const PATIENCE_MS = 3000
/** These two keep a choice quick: the done photos that a new one is compared with, and the new ones that are tried. */
const MOST_COMPARED = 100
const MOST_TRIED = 30

export function areAlike(first: Fingerprint[], second: Fingerprint[]): boolean {
  return first.some((a) => second.some((b) => matchesInPlace(a, b) || matchesMoved(a, b)))
}

export function createOrder({labels, fileOf, guessesFor, reporter}: OrderInput) {
  const paths = seededRandom('label').shuffled([...labels().photos.keys()])
  const inState = (state: PhotoView['state']) => paths.filter((path) => stateOf(entryOf(labels(), path)) === state)
  const prints = new Map<string, Fingerprint[]>()
  const duplicates = new Set<string>()
  /** The summed weight of the doubts about each photo's existing labels. */
  const doubts = new Map<string, number>()
  let unsurveyed = 0
  let survey = {stop: new AbortController(), done: Promise.resolve(), ready: Promise.resolve()}

  async function printsOf(path: string): Promise<Fingerprint[]> {
    // A photo that cannot be read is reported when it is opened.
    const found = prints.get(path) ?? (await fingerprintPhoto(fileOf(path)).catch(() => []))
    prints.set(path, found)
    return found
  }

  async function firstUnlike(candidates: string[], done: string[]): Promise<string | undefined> {
    const untried = candidates.filter((path) => !duplicates.has(path))
    const others = untried.length > 0 ? (await pMap(done.slice(-MOST_COMPARED), printsOf, {concurrency: 4})).flat() : []
    for (const path of untried.slice(0, MOST_TRIED)) {
      if (!areAlike(await printsOf(path), others)) return path
      duplicates.add(path)
    }
    return untried[MOST_TRIED] ?? candidates[0]
  }

  async function surveyLabels(signal: AbortSignal): Promise<void> {
    const waiting = inState('labelled').filter((path) => !doubts.has(path))
    unsurveyed = waiting.length
    for (const path of waiting) {
      if (signal.aborted) return
      const guesses = await guessesFor(path).catch((error) => {
        if (!(error instanceof InputError)) throw error
        reporter.warn(error.message)
        return []
      })
      doubts.set(path, sum(doubtsOf(entryOf(labels(), path).boxes ?? [], guesses).map(({weight}) => weight)))
      unsurveyed--
    }
  }

  return {
    unsurveyed: () => unsurveyed,

    /** Sets the model's guesses against the existing labels, in the background. `afresh` is for a new model. */
    startSurvey({afresh}: {afresh: boolean}): Promise<void> {
      if (afresh) doubts.clear()
      const stop = new AbortController()
      const surveyed = surveyLabels(stop.signal)
      const done = surveyed.catch(() => {})
      survey = {stop, done, ready: Promise.race([done, setTimeout(PATIENCE_MS, undefined, {ref: false})])}
      return surveyed
    },

    async stopSurvey(): Promise<void> {
      survey.stop.abort()
      await survey.done
    },

    /** Unfinished drafts, then doubtful labels, then new photos with near-duplicates last, then the other labels. */
    async next(passed: string[]): Promise<string | undefined> {
      await survey.ready
      const closed = new Set(passed)
      const open = (state: PhotoView['state']) => inState(state).filter((path) => !closed.has(path))
      const doubtOf = (path: string) => doubts.get(path) ?? 0
      const [doubtful] = open('labelled')
        .filter(doubtOf)
        .sort((a, b) => doubtOf(b) - doubtOf(a))
      const done = [...open('reviewed'), ...passed.filter((path) => labels().photos.has(path))]
      return open('draft')[0] ?? doubtful ?? (await firstUnlike(open('new'), done)) ?? open('labelled')[0]
    },
  }
}
