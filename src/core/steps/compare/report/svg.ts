// A figure that stands alone as an SVG file, with its legend inside it and no style sheet.
import {html, type Markup} from '../../report/html.js'
import {type Stroke, strokeSample} from '../../report/plot.js'

export interface Figure {
  title: string
  /** The file's name, without its extension. */
  file: string
  svg: Markup
}

/** Marks a file as ours, and so as one that may be replaced. */
export const MARK = 'data-generator="strawberry compare"'
export const LINE_HEIGHT = 18
/** Of a letter at the figures' 12 px, with some to spare. */
export const LETTER_WIDTH = 7

/** XML has no way to write most control characters. Long names keep both ends, where they mostly differ. */
export function label(text: string, most: number): string {
  const letters = [...text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' ')]
  if (letters.length > most) letters.splice(Math.floor(most / 3), letters.length - most + 1, '…')
  return letters.join('')
}

export function svgOf(title: string, width: number, height: number, content: Markup): Markup {
  return html`<svg xmlns="http://www.w3.org/2000/svg" data-generator="strawberry compare" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" aria-label="${label(title, 200)}" font-family="Helvetica, Arial, sans-serif" font-size="12"><rect width="${width}" height="${height}" fill="#fff"/>${content}</svg>`
}

export function legendEntry(x: number, y: number, style: Stroke, text: string): Markup {
  return html`<g transform="translate(${x} ${y})">${strokeSample(style)}<text x="36" y="10">${text}</text></g>`
}
