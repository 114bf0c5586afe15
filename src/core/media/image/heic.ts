// Phones' HEIC, for which sharp's prebuilt binary has no decoder.
import {Piscina} from 'piscina'
import {defaultThreads} from '../../base/system/threads.js'
import type {Pixels} from './photo.js'

/** A decoder holds the whole photo several times over. */
const MOST_DECODERS = 4

let pool: Piscina<Uint8Array, Pixels> | undefined

/** The upright photo, with an alpha byte after each pixel. Workers end when idle, which returns their memory. */
export async function decodeHeic(file: Uint8Array): Promise<Pixels> {
  pool ??= new Piscina({
    filename: new URL('heic-worker.js', import.meta.url).href,
    minThreads: 0,
    maxThreads: Math.min(defaultThreads(), MOST_DECODERS),
    idleTimeout: 1000,
  })
  return pool.run(file)
}
