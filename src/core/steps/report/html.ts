// HTML in which whatever is filled in stays text, unless it is markup itself.

export class Markup {
  constructor(readonly source: string) {}
}

/** False and undefined leave nothing, so that `condition && markup` works. */
export type Content = Markup | string | number | false | undefined | Content[]

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source
  if (Array.isArray(content)) return content.map(sourceOf).join('')
  if (content === false || content === undefined) return ''
  return String(content).replace(/[<>&"']/g, (sign) => `&#${sign.charCodeAt(0)};`)
}

export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(String.raw({raw: parts}, ...contents.map(sourceOf)))
}

/** The first row and the first column are headings. */
export function htmlTable([heading, ...rows]: Content[][]): Markup {
  const row = ([name, ...cells]: Content[]) =>
    html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`
  return html`<div class="scroll"><table>
    <thead><tr>${heading.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
    <tbody>${rows.map(row)}</tbody></table></div>`
}

export function card(title: string, body: Content, caption?: string): Markup {
  return html`<figure class="card"><h3>${title}</h3>${body}${caption && html`<figcaption>${caption}</figcaption>`}</figure>`
}

/** A row to itself, for a table that a third of the page would cut off. */
export function wideCard(...parts: Parameters<typeof card>): Markup {
  return html`<div class="wide">${card(...parts)}</div>`
}

export function section(title: string, cards: Content): Markup {
  return html`<section><h2>${title}</h2><div class="cards">${cards}</div></section>`
}
