// The model's pass over all the photos, in the background, and the choice of the next photo from what it has seen.
import {setTimeout} from 'node:timers/promises'
import {InputError} from '../../base/errors.js'
import {seededRandom} from '../../base/random.js'
import type {Reporter} from '../../base/reporter.js'
import {sum} from '../../base/statistics.js'
import {entryOf, stateOf} from './changes.js'
import {doubtsOf} from './doubts.js'
import {createOrder, type Looks, looksOf, uncertaintyOf} from './order.js'
import type {Guess} from './protocol.js'
import type {Labels} from './store.js'

export interface SurveyInput {
  labels(): Labels
  fileOf(path: string): string
  guessesFor(path: string): Promise<Guess[]>
  reporter: Reporter
}

/** How long the first choice waits for the pass. After that it is made among the photos seen so far. */
const PATIENCE_MS = 3000
/** A new photo is compared with at most this many done ones, the latest. */
const MOST_COMPARED = 500

export function createSurvey({labels, fileOf, guessesFor, reporter}: SurveyInput) {
  const looks = new Map<string, Looks>()
  /** Only these figures are kept, so that memory does not grow with the boxes. */
  const seen = new Map<string, {uncertainty: number; doubt: number}>()
  const unreadable = new Set<string>()
  const mostUseful = createOrder()
  // Shuffled, so that the photos seen so far stand for the whole folder.
  const paths = seededRandom('label').shuffled([...labels().photos.keys()])
  let left = 0
  let pass = {stop: new AbortController(), done: Promise.resolve(), ready: Promise.resolve()}

  async function visit(path: string): Promise<void> {
    if (!looks.has(path)) looks.set(path, await looksOf(fileOf(path)))
    const image = entryOf(labels(), path)
    if (image.reviewed || seen.has(path)) return
    const guesses = await guessesFor(path)
    const doubts = stateOf(image) === 'labelled' ? doubtsOf(image.boxes ?? [], guesses) : []
    seen.set(path, {uncertainty: uncertaintyOf(guesses), doubt: sum(doubts.map(({weight}) => weight))})
  }

  async function visitAll(signal: AbortSignal): Promise<void> {
    for (left = paths.length; left > 0 && !signal.aborted; left--) {
      const path = paths[paths.length - left]
      if (unreadable.has(path)) continue
      await visit(path).catch((error) => {
        if (!(error instanceof InputError)) throw error
        unreadable.add(path)
        reporter.warn(error.message)
      })
    }
  }

  return {
    left: () => left,

    /** With `afresh`, what an earlier model saw is forgotten. Rejects if the model fails. */
    start({afresh}: {afresh: boolean}): Promise<void> {
      if (afresh) seen.clear()
      const stop = new AbortController()
      const visited = visitAll(stop.signal)
      const done = visited.catch(() => {})
      pass = {stop, done, ready: Promise.race([done, setTimeout(PATIENCE_MS, undefined, {ref: false})])}
      return visited
    },

    async stop(): Promise<void> {
      pass.stop.abort()
      await pass.done
    },

    /** Unfinished drafts, then doubtful labels, then the most useful new photos, and last the labels that look right. */
    async next(passed: string[]): Promise<string | undefined> {
      await pass.ready
      const {photos} = labels()
      const closed = new Set([...passed, ...unreadable])
      const inState = (state: string) => paths.filter((path) => stateOf(entryOf(labels(), path)) === state)
      const [drafts, labelled, fresh] = ['draft', 'labelled', 'new'].map((state) =>
        inState(state).filter((path) => !closed.has(path)),
      )
      const doubtOf = (path: string) => seen.get(path)?.doubt ?? 0
      const [doubtful] = labelled.filter(doubtOf).sort((a, b) => doubtOf(b) - doubtOf(a))
      const useful = () => {
        const done = [...new Set([...inState('reviewed'), ...passed].reverse())].filter((path) => photos.has(path))
        const candidates = fresh.flatMap((path) => {
          const [own, figures] = [looks.get(path), seen.get(path)]
          return own && figures ? {path, looks: own, uncertainty: figures.uncertainty} : []
        })
        return mostUseful(candidates, done.flatMap((path) => looks.get(path) ?? []).slice(0, MOST_COMPARED))
      }
      return drafts[0] ?? doubtful ?? useful() ?? fresh[0] ?? labelled[0]
    },
  }
}
