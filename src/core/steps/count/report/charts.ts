// The page's charts: by plot, by date, along a video, and the known figures against the counts.
import * as Plot from '@observablehq/plot'
import {grouped} from '../../../base/grouped.js'
import {sum} from '../../../base/statistics.js'
import {card, html, type Markup} from '../../report/html.js'
import {chart, legend, STROKES, strokeSample, wholeTicks} from '../../report/plot.js'
import {type Calibration, factsOf} from '../calibration/calibrate.js'
import {UNKNOWN} from '../groups.js'
import {describeCalibration} from '../wording.js'
import type {File, Part, Week} from './week.js'

const BLUE = STROKES[0].stroke
const LONGEST_NAME = 16
/** Along a video. */
const MOST_BARS = 40

const largest = (values: number[]) => values.reduce((most, value) => Math.max(most, value), 0)

/** Names that differ mostly do so at their end. */
export function shortName(name: string): string {
  const letters = [...name]
  return letters.length > LONGEST_NAME ? `…${letters.slice(1 - LONGEST_NAME).join('')}` : name
}

/** A line for each plot. */
function plotLayout(plots: Part[]): Plot.PlotOptions {
  const names = plots.map(({name}) => name)
  return {
    height: 48 + 20 * plots.length,
    marginTop: 4,
    marginLeft: 14 + 7 * largest(names.map((name) => shortName(name).length)),
    y: {domain: names, label: null, tickFormat: shortName, tickSize: 0, type: 'band', padding: 0.2},
  }
}

const fillsOf = ({shown}: Week) => ({domain: shown.map(({name}) => name), range: shown.map(({style}) => style.stroke)})
const fillLegend = ({shown}: Week) =>
  legend(shown.map(({name, style}) => ({name, sample: html`<rect width="30" height="12" fill="${style.stroke}"/>`})))
export const strokeLegend = ({shown}: Week) =>
  legend(shown.map(({name, style}) => ({name, sample: strokeSample(style)})))

export function countsCard(week: Week, plots: Part[]): Markup {
  const bars = plots.flatMap(({name: plot, total}) =>
    week.shown.map(({name}) => ({plot, name, count: total?.[name] ?? 0})),
  )
  const drawing = chart('Fruit counted in each plot', {
    ...plotLayout(plots),
    x: {label: 'fruit', grid: true, ticks: 5, nice: true},
    color: fillsOf(week),
    marks: [Plot.barX(bars, {x: 'count', y: 'plot', fill: 'name'})],
  })
  return card('Counted', [fillLegend(week), drawing])
}

export function estimatesCard(plots: Part[], {name}: Calibration): Markup | false {
  const points = plots.flatMap(({name: plot, estimate}) => (estimate?.[name] ? {plot, ...estimate[name]} : []))
  if (points.length === 0) return false
  const drawing = chart(`Estimated ${name} in each plot`, {
    ...plotLayout(plots),
    x: {label: name, grid: true, zero: true, ticks: 5, nice: true},
    marks: [
      Plot.ruleY(points, {x1: 'low', x2: 'high', y: 'plot', stroke: BLUE, strokeWidth: 2}),
      Plot.dot(points, {x: 'value', y: 'plot', r: 4, stroke: BLUE, fill: ({known}) => (known ? BLUE : '#fff')}),
    ],
  })
  const key = legend([
    {
      name: 'with its 95% interval',
      sample: html`${strokeSample(STROKES[0])}<circle cx="15" cy="6" r="4" fill="#fff" stroke="${BLUE}" stroke-width="1.5"/>`,
    },
    {name: 'known', sample: html`<circle cx="22" cy="6" r="4.5" fill="${BLUE}"/>`},
  ])
  return card(`Estimated ${name}`, [key, drawing])
}

export function calibrationCard(calibration: Calibration): Markup {
  const {name, known, counts, figures, bySize, estimator} = calibration
  const points = known.map((row) => [counts.get(row) ?? 0, figures.get(row) ?? 0])
  const ends = [0, largest(points.map(([x]) => x))].map((x) => [x, estimator.intercept + estimator.slope * x])
  const drawing = chart(`Known ${name} against the count`, {
    grid: true,
    x: {label: bySize ? 'counted, by size' : 'counted', zero: true, ticks: 5, nice: true},
    y: {label: `known ${name}`, domain: [0, largest([...points, ...ends].map(([, y]) => y))], ticks: 5, nice: true},
    marks: [Plot.line(ends, {stroke: '#666', clip: true}), Plot.dot(points, {fill: BLUE, r: 4})],
  })
  return card(name, drawing, describeCalibration(factsOf(calibration)))
}

/** Means for a plot, since a day on which fewer plots were photographed would look like a fall. */
export function trendCards(week: Week, days: Part[]): Markup[] {
  const dated = days
    .filter(({name, total}) => name !== UNKNOWN && total)
    .map(({name, files, total, estimate}) => {
      const plotsOf = (some: File[]) => grouped(some, ({plot}) => plot).size
      const read = files.filter(({item}) => !item.error)
      const estimated = read.filter(({row}) => row.items.every(({error}) => !error))
      return {date: new Date(name), plots: plotsOf(read), estimated: plotsOf(estimated), total, estimate}
    })
  const frame = (label: string): Plot.PlotOptions => ({
    grid: true,
    x: {
      type: 'utc',
      label: null,
      inset: 14,
      tickFormat: '%-d %b',
      ticks: dated.length > 5 ? 4 : dated.map(({date}) => date),
    },
    y: {label, zero: true, ticks: 5, nice: true},
  })
  const lines = week.shown.flatMap(({name, style}) => {
    const points = dated.map(({date, total, plots}) => [date, (total?.[name] ?? 0) / plots])
    return [Plot.line(points, {...style, strokeWidth: 2}), Plot.dot(points, {fill: style.stroke})]
  })
  const counts = chart('Fruit counted on each date', {...frame('fruit in the mean plot'), marks: lines})
  const estimates = week.calibrations.flatMap(({name}) => {
    const points = dated.flatMap(({date, estimate, estimated}) => {
      const [value, low, high] = Object.values(estimate?.[name] ?? {}).map((part) => Number(part) / estimated)
      return Number.isFinite(value) ? {date, value, low, high} : []
    })
    if (points.length < 2) return []
    const marks = [
      Plot.ruleX(points, {x: 'date', y1: 'low', y2: 'high', stroke: BLUE, strokeWidth: 2}),
      Plot.line(points, {x: 'date', y: 'value', stroke: BLUE}),
      Plot.dot(points, {x: 'date', y: 'value', fill: BLUE}),
    ]
    const drawing = chart(`Estimated ${name} on each date`, {...frame(`${name} in the mean plot`), marks})
    return card(`Estimated ${name}`, drawing, 'Each upright line is a 95% interval.')
  })
  return [card('Counted', [strokeLegend(week), counts]), ...estimates]
}

export function videoCard(week: Week, {path, item: {fruit, seconds = 0}}: File): Markup {
  const step =
    [1, 2, 5, 10, 15, 30].find((step) => seconds / step < MOST_BARS) ?? 60 * Math.ceil(seconds / MOST_BARS / 60)
  const byStart = grouped(fruit, ({image: {time = 0}}) => step * Math.floor(time / step))
  const counts = [...byStart].map(([start, own]) =>
    week.shown.map(({name}) => ({
      start,
      end: start + step,
      name,
      count: own.filter(({box}) => box.class === name).length,
    })),
  )
  const most = Math.max(1, largest(counts.map((bar) => sum(bar.map(({count}) => count)))))
  const drawing = chart(`Fruit along ${path}`, {
    height: 180,
    x: {label: 'seconds', domain: [0, step * (Math.floor(seconds / step) + 1)], ticks: 6},
    y: {label: `fruit in ${step} s`, domain: [0, most], grid: true, ...wholeTicks(Math.min(most, 4))},
    color: fillsOf(week),
    marks: [Plot.rectY(counts.flat(), {x1: 'start', x2: 'end', y: 'count', fill: 'name', insetRight: 1})],
  })
  return card(path, [fillLegend(week), drawing])
}
