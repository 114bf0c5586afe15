// Numbers, names, lists and lines as tools and people write them, in any format.
import {folded} from '../../../base/documents/classes.js'
import {InputError} from '../../../base/errors.js'
import type {Size} from '../../../base/geometry/box.js'

const NUMBER = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i

export function quoted(value: unknown): string {
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'an object'
  return JSON.stringify(typeof value === 'string' ? value.slice(0, 60) : value)
}

/** Windows puts quotes around a path that it copies. */
export function unquoted(text: string): string {
  return text.replace(/^"(.*)"$/, '$1')
}

function refuse(what: string, value: unknown, expected: string): never {
  throw new InputError(value === undefined ? `${what} is missing` : `${what} is ${quoted(value)}, not ${expected}`)
}

/** A number, or text that spells one with a decimal point or comma. */
export function numberOf(value: unknown, what: string): number {
  const number = typeof value === 'string' && NUMBER.test(value.trim()) ? Number(value.replace(',', '.')) : value
  return typeof number === 'number' && Number.isFinite(number) ? number : refuse(what, value, 'a number')
}

export function nameOf(value: unknown, what: string): string {
  const name = typeof value === 'number' ? String(value) : value
  return typeof name === 'string' && name.trim() !== '' ? name.trim() : refuse(what, value, 'a name')
}

/** A list of classes that is in an old code page is the file at fault, and not the labels that use it. */
export function assertReadable(classes: string[], where = ''): void {
  const name = classes.find((each) => each.includes('\ufffd'))
  if (name) throw new InputError(`${where}the class ${quoted(name)} has unreadable letters: save its file as UTF-8`)
}

/** One of a tool's own words, in whatever capitals. */
export function wordOf(value: unknown, what: string, words: string[]): string {
  const word = typeof value === 'string' ? folded(value) : ''
  return words.includes(word) ? word : refuse(what, value, `one of ${words.join(', ')}`)
}

export function isSet(value: unknown): boolean {
  return /^(1([.,]0*)?|true|yes)$/i.test(typeof value === 'object' ? '' : String(value).trim())
}

/** A list that is left out is empty. */
export function listOf(value: unknown, what: string): unknown[] {
  if (value === undefined || value === null) return []
  return Array.isArray(value) ? value : refuse(what, value, 'a list')
}

export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {}
}

/** x, y, x, y and so on, from a list of pairs. */
export function coordinatesOf(points: unknown[]): number[] {
  if (points.length === 0) throw new InputError('the shape has no points')
  return points.flatMap((point) => {
    const pair = listOf(point, 'a point')
    if (pair.length !== 2) throw new InputError(`a point has ${pair.length} values, but needs x and y`)
    return pair.map((value) => numberOf(value, 'a coordinate'))
  })
}

export function groupOf(id: unknown): string | undefined {
  return (typeof id === 'string' && id !== '') || typeof id === 'number' ? String(id) : undefined
}

/** An attribute that was stored as text, as the truth value or number that it spells exactly. */
export function typed(text: string): string | number | boolean {
  if (/^(true|false)$/i.test(text)) return isSet(text)
  return Number.isFinite(Number(text)) && String(Number(text)) === text ? Number(text) : text
}

/** Tools that do not know a photo's size write 0 or nothing, and the photo itself settles it. */
export function statedSize(width: unknown, height: unknown): Size | undefined {
  try {
    const size = {width: numberOf(width, 'width'), height: numberOf(height, 'height')}
    return size.width > 0 && size.height > 0 ? size : undefined
  } catch {
    return undefined
  }
}

/** The lines that are neither blank nor a comment, trimmed, with their numbers. */
export function linesOf(text: string): {text: string; at: number}[] {
  return text
    .split(/\r\n|\r|\n/)
    .map((line, index) => ({text: line.trim(), at: index + 1}))
    .filter((line) => line.text !== '' && !/^#(\s|$)/.test(line.text))
}
