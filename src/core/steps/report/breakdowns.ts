// Where the model does well and where badly: by size of fruit, by light, by crowding, and in counting.
import * as Plot from '@observablehq/plot'
import {type Box, isLabelledFor} from '../../base/documents/manifest.js'
import {area} from '../../base/geometry/box.js'
import {quantile} from '../../base/statistics.js'
import {type Outcome, tallyOf} from '../../vision/metrics/outcomes.js'
import type {ScoredPhoto} from '../../vision/metrics/photo.js'
import {ratesOf} from '../../vision/metrics/threshold.js'
import {card, html, type Markup} from './html.js'
import {chart, legend, STROKES, wholeTicks} from './plot.js'

export interface JudgedPhoto extends ScoredPhoto {
  outcomes: Outcome[]
  /** From 0 to 100. Undefined if the photo cannot be read. */
  brightness?: number
}

interface Property {
  title: string
  caption: string
  /** A whole number. */
  of(photo: JudgedPhoto, box: Box): number | undefined
}

const PROPERTIES: Property[] = [
  {
    title: 'By size of fruit',
    caption: "The side, in the photo's pixels, of a square as large as the box.",
    of: (_, box) => Math.round(Math.sqrt(area(box.xyxy))),
  },
  {
    title: 'By brightness',
    caption: "The photo's mean, from 0 (black) to 100 (white).",
    of: (photo) => photo.brightness,
  },
  {title: 'By crowding', caption: 'The number of labelled boxes in the photo.', of: (photo) => photo.truth.length},
]

/** Up to four ranges of the property, each with about as many labelled boxes. */
function rangesOf(photos: JudgedPhoto[], property: Property) {
  const placed = photos.flatMap((photo) =>
    photo.outcomes.flatMap((outcome) => {
      const box = outcome.target ?? outcome.prediction
      const value = box && property.of(photo, box)
      return value === undefined ? [] : {outcome, value}
    }),
  )
  const values = placed.filter(({outcome}) => outcome.target).map(({value}) => value)
  if (values.length === 0) return []
  const ends = [...new Set([0.25, 0.5, 0.75, 1].map((share) => quantile(values, share)))]
  return ends.map((end, index) => {
    const [start, isLast] = [(ends[index - 1] ?? -1) + 1, index === ends.length - 1]
    const inside = placed.filter(({value}) => value >= start && (isLast || value <= end))
    const tally = tallyOf(inside.map(({outcome}) => outcome))
    const span = isLast ? `${start} or more` : start === end ? end : `${start} to ${end}`
    return {name: `${span}\n${tally.targets} boxes`, ...ratesOf(tally)}
  })
}

function breakdownCard(photos: JudgedPhoto[], property: Property): Markup {
  const ranges = rangesOf(photos, property)
  if (ranges.length === 0) return card(property.title, html`<p>There is no readable photo with a labelled box.</p>`)
  const [blue, orange] = STROKES.map(({stroke}) => stroke)
  const bar = (x: string, style: Plot.BarXOptions, dy: number) => [
    Plot.barX(ranges, {x, y: 'name', ...style, insetTop: dy > 0 ? 20 : 0, insetBottom: dy > 0 ? 0 : 20}),
    Plot.text(ranges, {x, y: 'name', text: (range) => range[x].toFixed(2), textAnchor: 'start', dx: 4, dy}),
  ]
  const drawing = chart(`Recall and precision, ${property.title.toLowerCase()}`, {
    height: 36 + 50 * ranges.length,
    marginTop: 4,
    marginRight: 34,
    marginBottom: 24,
    marginLeft: 92,
    x: {domain: [0, 1], label: null, ticks: 5},
    y: {domain: ranges.map(({name}) => name), label: null, padding: 0.25, tickSize: 0},
    marks: [bar('recall', {fill: blue}, -10), bar('precision', {fill: '#fdf0d5', stroke: orange}, 10)],
  })
  const key = legend([
    {name: 'recall', sample: html`<rect x="1" y="1" width="28" height="10" fill="${blue}"/>`},
    {name: 'precision', sample: html`<rect x="1" y="1" width="28" height="10" fill="#fdf0d5" stroke="${orange}"/>`},
  ])
  return card(property.title, [drawing, key], property.caption)
}

export function breakdownCards(photos: JudgedPhoto[]): Markup[] {
  return PROPERTIES.map((property) => breakdownCard(photos, property))
}

export function countCard(photos: JudgedPhoto[], className: string): Markup {
  const tallies = photos
    .filter(({image}) => isLabelledFor(image, className))
    .map(({outcomes}) => tallyOf(outcomes, className))
  const most = tallies.reduce((most, {targets, predicted}) => Math.max(most, targets, predicted), 1)
  const axis = {domain: [0, most], inset: 12, ...wholeTicks(most)}
  const dots = {x: 'targets', y: 'predicted', fill: STROKES[0].stroke, fillOpacity: 0.7}
  const drawing = chart(`Predicted against true counts of ${className}`, {
    grid: true,
    x: {...axis, label: 'true count'},
    y: {...axis, label: 'predicted count'},
    r: {range: [2, 11]},
    marks: [
      Plot.link([0], {x1: 0, y1: 0, x2: most, y2: most, stroke: '#666'}),
      Plot.dot(tallies, Plot.group({r: 'count'}, dots)),
    ],
  })
  return card(className, drawing, 'A larger dot is more photos. Above the line is an overcount.')
}
