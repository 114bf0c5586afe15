// XML with line numbers. Entities that a file defines are never expanded.
import {SaxesParser} from 'saxes'
import {decodeText} from '../../base/files/text.js'
import {lazyPackage} from '../../base/system/lazy.js'
import {SyntaxFault} from './annotations.js'

const MAX_DEPTH = 64

const encodings = lazyPackage<typeof import('@exodus/bytes/encoding.js')>('@exodus/bytes/encoding.js')

export interface Element {
  name: string
  attributes: Record<string, string | undefined>
  children: Element[]
  text: string
  line: number
}

/** In the encoding that the file declares. One that can be read as ASCII is not in UTF-16, whatever it says. */
export function decodeXml(bytes: Buffer): string {
  const declared = /^\s*<\?xml\s[^>]*encoding\s*=\s*["'](?!utf|unicode)([^"']+)/i.exec(
    bytes.toString('latin1', 0, 200),
  )?.[1]
  if (!declared) return decodeText(bytes)
  try {
    return encodings().legacyHookDecode(bytes, declared)
  } catch {
    throw new SyntaxFault(`the encoding ${declared} is unknown: save the file as UTF-8`, 1)
  }
}

/** Hands over each child of the root as it closes, so that a large file is never held as one tree. */
export function forEachTopElement(text: string, use: (element: Element) => void): void {
  const parser = new SaxesParser({position: true, xmlns: false})
  const open: Element[] = []
  const addText = (piece: string) => {
    if (open.length > 1) open[open.length - 1].text += piece
  }
  const fail = (reason: string) => {
    throw new SyntaxFault(`not valid XML: ${reason}`, parser.line)
  }
  parser.on('error', (error) => fail(error.message.replace(/^\d+:\d+: /, '')))
  parser.on('text', addText)
  parser.on('cdata', addText)
  parser.on('opentag', ({name, attributes}) => {
    if (open.push({name, attributes, children: [], text: '', line: parser.line}) > MAX_DEPTH)
      fail(`nested more than ${MAX_DEPTH} deep`)
  })
  parser.on('closetag', () => {
    const element = open.pop() as Element
    if (open.length === 1) use(element)
    else open.at(-1)?.children.push(element)
  })
  // The declaration has served its purpose, and a blank line before it would be an error.
  parser.write(text.replace(/^(\s*)<\?xml\s[^>]*>/, '$1')).close()
}

export function childOf(parent: Element | undefined, name: string): Element | undefined {
  return parent?.children.find((child) => child.name === name)
}

export function textOf(parent: Element | undefined, name: string): string | undefined {
  return childOf(parent, name)?.text.trim()
}

/**
 * A template tag that escapes each value, and blanks the control characters that XML forbids.
 * An array holds markup that was made by this tag already.
 */
export function xml(markup: TemplateStringsArray, ...values: (string | number | string[])[]): string {
  const escaped = (value: string | number | string[]) =>
    Array.isArray(value)
      ? value.join('')
      : String(value)
          .replace(/(?![\t\n\r])\p{Cc}/gu, ' ')
          .replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`)
  return String.raw({raw: markup}, ...values.map(escaped))
}
