import {createHash} from 'node:crypto'

/** Stored documents hold these, so the form must not change. */
export function shortHash(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 16)
}
