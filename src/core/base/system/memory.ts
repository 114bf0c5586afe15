import {totalmem} from 'node:os'
import {messageOf} from '../errors.js'

/** In bytes: the machine's, or a container's share of it. What is free just now would make runs unrepeatable. */
export function memoryLimit(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity)
}

/** In a user's words, if this is how V8, ONNX Runtime or libvips says that memory ran out, or a pool that it lost a worker. */
export function exhaustion(error: unknown): string | undefined {
  const message = messageOf(error)
  if (/out of memory|allocation failed|failed to allocate|bad.alloc/i.test(message)) return 'memory ran out'
  return message.startsWith('worker exited') ? 'a worker thread died, most likely for want of memory' : undefined
}
