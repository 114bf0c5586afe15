// XML with line numbers. Entities that a file defines are never expanded.
import {SaxesParser} from 'saxes'
import {SyntaxFault} from './annotations.js'

const MAX_DEPTH = 64

export interface Element {
  name: string
  attributes: Record<string, string | undefined>
  children: Element[]
  text: string
  line: number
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
  // The declaration says nothing that we need, and a blank line before it would be an error.
  parser.write(text.replace(/^(\s*)<\?xml\s[^>]*>/, '$1')).close()
}

export function childOf(parent: Element | undefined, name: string): Element | undefined {
  return parent?.children.find((child) => child.name === name)
}

export function textOf(parent: Element | undefined, name: string): string | undefined {
  return childOf(parent, name)?.text.trim()
}

/** A template tag that escapes each value. An array holds markup that was made by this tag already. */
export function xml(markup: TemplateStringsArray, ...values: (string | number | string[])[]): string {
  const escaped = (value: string | number | string[]) =>
    Array.isArray(value) ? value.join('') : String(value).replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`)
  return String.raw({raw: markup}, ...values.map(escaped))
}
