// Precision against recall (the RTF paper's figure 8). A curve is the mean over seeds and folds, and over classes.
import * as Plot from '@observablehq/plot'
import type {Comparison} from '../../../base/documents/comparison.js'
import {mean} from '../../../base/statistics.js'
import {RECALL_LEVELS} from '../../../vision/metrics/average-precision.js'
import {html} from '../../report/html.js'
import {plotted, STROKES} from '../../report/plot.js'
import {byFold, type Model} from '../folds.js'
import {type Figure, LINE_HEIGHT, label, legendEntry, svgOf} from './svg.js'

const [WIDTH, HEIGHT] = [360, 300]

/** Past the sixth line the colours return, with other dashes. */
function strokeOf(index: number) {
  const {length} = STROKES
  return {
    ...STROKES[index % length],
    strokeDasharray: STROKES[(index + Math.floor(index / length)) % length].strokeDasharray,
  }
}

function meanCurve(curves: (number[] | undefined)[]): number[] | undefined {
  const known = curves.filter((curve) => curve !== undefined)
  return known[0]?.map((_, level) => mean(known.map((curve) => curve[level])))
}

/** Averaged in the order in which the table's AP is, so that the area below it is that figure. */
function curveOf({evaluations}: Model, names: string[]): number[] | undefined {
  const ofClasses = ({classes}: Model['evaluations'][number]) =>
    meanCurve(classes.filter(({name}) => names.includes(name)).map(({curve}) => curve))
  return meanCurve(byFold(evaluations).map((fold) => meanCurve(fold.map(ofClasses))))
}

function figureOf(title: string, file: string, lines: {name: string; curve?: number[]; ap50?: number}[]): Figure[] {
  const drawn = lines.flatMap(({name, curve, ap50}, index) =>
    curve && ap50 !== undefined ? {name, curve, ap50, style: strokeOf(index)} : [],
  )
  if (drawn.length === 0) return []
  const plot = plotted({
    className: 'curves',
    style: {fontFamily: 'inherit', fontSize: '12px'},
    ...{width: WIDTH, height: HEIGHT, marginTop: 10, marginLeft: 48, grid: true},
    x: {label: 'Recall', domain: [0, 1], ticks: 5, labelAnchor: 'center', labelArrow: false},
    y: {label: 'Precision', domain: [0, 1], ticks: 5, labelAnchor: 'center', labelArrow: false},
    marks: drawn.map(({curve, style}) => Plot.line(curve, {x: RECALL_LEVELS, y: curve, ...style, strokeWidth: 1.8})),
  })
  const key = drawn.map(({name, ap50, style}, index) =>
    legendEntry(12, HEIGHT + 6 + index * LINE_HEIGHT, style, `${label(name, 38)}: ${(100 * ap50).toFixed(1)}`),
  )
  return [{title, file, svg: svgOf(title, WIDTH, HEIGHT + 10 + key.length * LINE_HEIGHT, html`${plot}${key}`)}]
}

/** The models together, for all classes and for each; then each model's classes. */
export function curveFigures(models: Model[], {rows}: Comparison, classes: string[]): Figure[] {
  // A legend has the table's own AP, since curves are stored rounded.
  const lineOf = (model: Model, only?: string) => {
    const row = rows.find(({name}) => name === model.name)
    const ap50 = only === undefined ? row?.scores?.map50 : row?.classes.find(({name}) => name === only)?.ap50
    return {curve: curveOf(model, only === undefined ? classes : [only]), ap50: ap50?.mean}
  }
  const ofModels = (only?: string) => models.map((model) => ({name: model.name, ...lineOf(model, only)}))
  const overall = figureOf('All classes', 'precision-recall', ofModels())
  if (classes.length === 1) return overall
  const shown = classes.slice(0, 2 * STROKES.length)
  const ofClasses = (model: Model) => shown.map((name) => ({name, ...lineOf(model, name)}))
  return [
    ...overall,
    ...shown.flatMap((name, index) => figureOf(`Class ${name}`, `precision-recall-class-${index + 1}`, ofModels(name))),
    ...models.flatMap((model, index) =>
      figureOf(`The classes of ${model.name}`, `precision-recall-model-${index + 1}`, ofClasses(model)),
    ),
  ]
}
