// Charts, drawn by Observable Plot into SVG before the page is written, so that the page needs no library.
import * as Plot from '@observablehq/plot'
import {parseHTML} from 'linkedom'
import {html, Markup} from './html.js'

/** Okabe and Ito's colours, each with a dash of its own, so that no line is told by its colour alone. */
export const STROKES = [
  {stroke: '#0072b2', strokeDasharray: 'none'},
  {stroke: '#e69f00', strokeDasharray: '7 4'},
  {stroke: '#000000', strokeDasharray: '1 4'},
  {stroke: '#cc79a7', strokeDasharray: '9 4 1 4'},
  {stroke: '#56b4e9', strokeDasharray: '3 4'},
  {stroke: '#009e73', strokeDasharray: '14 4'},
]

export type Stroke = (typeof STROKES)[number]

export interface Series {
  name: string
  points: [number, number][]
  /** Puts a dot on each point, where the line between them was not measured. */
  marked?: boolean
}

const {document} = parseHTML('<html></html>')

/** As wide as a phone, and scaled up to fill a wider card. */
export function plotted(options: Plot.PlotOptions): Markup {
  const frame = {width: 360, height: 270, marginTop: 28, marginRight: 14, marginBottom: 40, marginLeft: 42}
  return new Markup(String(Plot.plot({document, className: 'plot', ...frame, ...options})))
}

export function chart(description: string, options: Plot.PlotOptions): Markup {
  return html`<div role="img" aria-label="${description}">${plotted(options)}</div>`
}

export function legend(entries: {name: string; sample: Markup}[]): Markup {
  const item = ({name, sample}: (typeof entries)[number]) =>
    html`<li><svg width="30" height="12" aria-hidden="true">${sample}</svg> ${name}</li>`
  return html`<ul class="legend">${entries.map(item)}</ul>`
}

export function strokeSample({stroke, strokeDasharray}: Stroke): Markup {
  return html`<path d="M1 6H29" stroke="${stroke}" stroke-width="2" stroke-linecap="round" stroke-dasharray="${strokeDasharray}"/>`
}

/** Draws as many of the series as can be told apart. */
export function lineChart(description: string, series: Series[], {marks = [], ...options}: Plot.PlotOptions): Markup {
  const shown = series.slice(0, STROKES.length).map((each, index) => ({...each, style: STROKES[index]}))
  const lines = shown.map(({points, marked, style}) => [
    Plot.line(points, {...style, strokeWidth: 2}),
    marked || points.length === 1 ? Plot.dot(points, {fill: style.stroke}) : null,
  ])
  const entries = shown.map(({name, style}) => ({name, sample: strokeSample(style)}))
  return html`${chart(description, {grid: true, ...options, marks: [...marks, ...lines]})}${legend(entries)}`
}

/** For an axis of counts, which has no halves. */
export function wholeTicks(most: number): Plot.ScaleOptions {
  return {ticks: Math.max(1, Math.min(most, 6)), tickFormat: 'd'}
}
