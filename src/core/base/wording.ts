import {isAbsolute, relative} from 'node:path'

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? noun : plural}`
}

/** A path as short as it can be typed from here. */
export function shown(path: string): string {
  const short = relative(process.cwd(), path)
  return short.startsWith('..') || isAbsolute(short) ? path : short || '.'
}

/** The first few items, and how many more there are. */
export function someOf(items: string[], most = 3): string {
  const more = items.length > most ? ` and ${(items.length - most).toLocaleString('en')} more` : ''
  return items.slice(0, most).join(', ') + more
}
