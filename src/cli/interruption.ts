import type {Reporter} from '../core/base/reporter.js'

const SIGNALS = ['SIGINT', 'SIGTERM']

/** Fires at Ctrl-C, or when a scheduler asks the process to end. A second signal has its usual effect. */
export function interruption(reporter: Reporter, ending: string): AbortSignal {
  const controller = new AbortController()
  const interrupt = () => {
    reporter.note(`${ending} Press Ctrl-C again to leave at once.`)
    controller.abort()
    // Not before the other listeners have run: those that clean up end the process if they find themselves alone.
    process.nextTick(() => {
      for (const signal of SIGNALS) process.off(signal, interrupt)
    })
  }
  for (const signal of SIGNALS) process.on(signal, interrupt)
  return controller.signal
}
