// Where the plots lie, in metres. There is no map behind them, as the page asks no server for anything.
import * as Plot from '@observablehq/plot'
import {quantile, sum} from '../../../base/statistics.js'
import {counted} from '../../../base/wording.js'
import {ripeClasses} from '../../../vision/ripeness/classes.js'
import {card, type Markup} from '../../report/html.js'
import {chart, STROKES} from '../../report/plot.js'
import {shortName} from './charts.js'
import type {Part, Week} from './week.js'

const METRES_IN_A_DEGREE = 111_195
/** With more plots, their names would cover each other. */
const MOST_NAMES = 40
/** A phone's position is off by a few metres, so a smaller map would show only that. */
const LEAST_METRES = 20

export function mapCard({classes}: Week, plots: Part[]): Markup | false {
  const ripe = ripeClasses(classes)
  const mapped = ripe.length > 0 ? ripe : classes
  const placed = plots.flatMap(({name, files, total}) => {
    const places = files.flatMap(({item: {gps}}) => (gps ? [gps] : []))
    // The median, since a phone's first fix can be far off.
    const [latitude, longitude] = [0, 1].map((axis) =>
      quantile(
        places.map((gps) => gps[axis]),
        0.5,
      ),
    )
    return places.length > 0 && total ? {name, latitude, longitude, count: sum(mapped.map((each) => total[each]))} : []
  })
  if (placed.length === 0) return false
  const [south, west] = (['latitude', 'longitude'] as const).map((axis) =>
    quantile(
      placed.map((plot) => plot[axis]),
      0,
    ),
  )
  const points = placed.map((plot) => ({
    ...plot,
    x: (plot.longitude - west) * METRES_IN_A_DEGREE * Math.cos((south * Math.PI) / 180),
    y: (plot.latitude - south) * METRES_IN_A_DEGREE,
  }))
  const [wide, high] = (['x', 'y'] as const).map((axis) =>
    quantile(
      points.map((point) => point[axis]),
      1,
    ),
  )
  const side = 1.3 * Math.max(wide, high, LEAST_METRES)
  const around = (length: number) => [(length - side) / 2, (length + side) / 2]
  const label = ({name, count}: (typeof points)[number]) => `${shortName(name)}\n${count.toLocaleString('en')}`
  const drawing = chart('Map of the plots', {
    // The frame inside the margins is square, so a metre is as long across as up.
    height: 372,
    grid: true,
    x: {label: 'metres east', domain: around(wide), ticks: 5},
    y: {label: 'metres north', domain: around(high), ticks: 5},
    r: {range: [1, 12]},
    marks: [
      Plot.dot(points, {
        x: 'x',
        y: 'y',
        r: 'count',
        fill: STROKES[0].stroke,
        fillOpacity: 0.4,
        stroke: STROKES[0].stroke,
      }),
      points.length <= MOST_NAMES
        ? Plot.text(points, {x: 'x', y: 'y', text: label, dy: 14, lineAnchor: 'top', fontSize: 10})
        : null,
    ],
  })
  const lacking =
    plots.length > placed.length ? ` Without a position: ${counted(plots.length - placed.length, 'plot')}.` : ''
  const caption = `A circle's area is its plot's count of ${mapped.join(' and ')}. Zero is at ${south.toFixed(5)}, ${west.toFixed(5)}.`
  return card('Map', drawing, caption + lacking)
}
