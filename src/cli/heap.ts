import {setFlagsFromString} from 'node:v8'

/** Changes how V8 sizes its heap. V8 takes kept code only under the flags that it was saved with, so the flag is set back at the end. */
export function setHeapFlag(name: string, value: number, usual: number): void {
  setFlagsFromString(`--${name}=${value}`)
  process.prependListener('exit', () => setFlagsFromString(`--${name}=${usual}`))
}
