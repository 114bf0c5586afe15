import {availableParallelism} from 'node:os'

/** The cores that this process may use. */
export function defaultThreads(): number {
  return availableParallelism()
}
