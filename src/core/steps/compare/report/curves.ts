// Precision against recall (the RTF paper's figure 8). A curve is the mean over seeds and folds, and over classes.
import * as Plot from '@observablehq/plot'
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

type ClassFigures = Model['evaluations'][number]['classes'][number]

/** Averaged in the order in which the table's AP is. That AP is not taken from the curve, which is stored rounded. */
function lineOf({evaluations}: Model, names: string[]) {
  const averaged = (pick: (figures: ClassFigures) => number[] | undefined) => {
    const ofClasses = ({classes}: Model['evaluations'][number]) =>
      meanCurve(classes.filter(({name}) => names.includes(name)).map(pick))
    return meanCurve(byFold(evaluations).map((fold) => meanCurve(fold.map(ofClasses))))
  }
  return {curve: averaged(({curve}) => curve), ap50: averaged(({ap50}) => (ap50 === null ? undefined : [ap50]))?.[0]}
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
export function curveFigures(models: Model[], classes: string[]): Figure[] {
  const ofModels = (names: string[]) => models.map((model) => ({name: model.name, ...lineOf(model, names)}))
  const overall = figureOf('All classes', 'precision-recall', ofModels(classes))
  if (classes.length === 1) return overall
  const shown = classes.slice(0, 2 * STROKES.length)
  const ofClasses = (model: Model) => shown.map((name) => ({name, ...lineOf(model, [name])}))
  return [
    ...overall,
    ...shown.flatMap((name, index) =>
      figureOf(`Class ${name}`, `precision-recall-class-${index + 1}`, ofModels([name])),
    ),
    ...models.flatMap((model, index) =>
      figureOf(`The classes of ${model.name}`, `precision-recall-model-${index + 1}`, ofClasses(model)),
    ),
  ]
}
