// The counts as the page arranges them: by plot and by date, whichever keys made the rows.
import type {Estimates} from '../../../base/documents/counts.js'
import {orderByName} from '../../../base/files/order.js'
import {grouped} from '../../../base/grouped.js'
import {fruitClasses, ripeClasses} from '../../../vision/ripeness/classes.js'
import {STROKES, type Stroke} from '../../report/plot.js'
import {type Calibration, estimatesOf} from '../calibration/calibrate.js'
import {below, plotOf, type Row, readable, totalOf, UNKNOWN} from '../groups.js'
import {dateOf, folderOf} from '../keys.js'
import type {Item} from '../tally.js'

export interface Counted {
  rows: Row[]
  classes: string[]
  root: string
  calibrations: Calibration[]
}

export interface File {
  item: Item
  /** Below the root. */
  path: string
  row: Row
  plot: string
  date: string
}

/** Some of the files, such as a plot's or a day's. */
export interface Part {
  name: string
  files: File[]
  /** Undefined if none of them could be read. */
  total?: Record<string, number>
  estimate?: Estimates
}

export interface Week extends Counted {
  all: Part
  /** The classes that the charts show. */
  shown: {name: string; style: Stroke}[]
  split(files: File[], by: 'plot' | 'date'): Part[]
}

/** Dark red and light green differ on grey paper too, and to colour-blind eyes. */
const [RIPE, UNRIPE] = ['#a50f15', '#5fb96b']

function stylesOf(classes: string[]): Week['shown'] {
  const [ripe] = ripeClasses(classes)
  const unripe = fruitClasses(classes).find((name) => /unripe|immature|green/i.test(name))
  const [others, dashes] = [STROKES.map(({stroke}) => stroke), STROKES.slice(1).map((each) => each.strokeDasharray)]
  return classes.map((name) => ({
    name,
    style: {
      stroke: name === ripe ? RIPE : name === unripe ? UNRIPE : (others.shift() as string),
      strokeDasharray: (name !== ripe && dashes.shift()) || 'none',
    },
  }))
}

export async function weekOf(counted: Counted): Promise<Week> {
  const {rows, classes, root, calibrations} = counted
  const files: File[] = []
  for (const row of rows) {
    for (const item of row.items) {
      const [path, date] = [below(root, item), row.key.date ?? (await dateOf(item)) ?? UNKNOWN]
      // Unless --by names the plots, each video is one, and so is each folder of photos.
      files.push({item, path, row, date, plot: plotOf(row) || (item.frames ? path : folderOf(path, root))})
    }
  }
  function partOf(name: string, files: File[]): Part {
    const read = readable(files.map(({item}) => item))
    const byRow = grouped(files, ({row}) => row)
    // An estimate is of a whole row, and cannot be shared out among its days.
    const isWhole = [...byRow].every(([row, own]) => own.length === row.items.length)
    const estimate = isWhole ? estimatesOf([...byRow.keys()], calibrations) : undefined
    return {name, files, total: read.length > 0 ? totalOf(read, classes) : undefined, estimate}
  }
  function split(files: File[], by: 'plot' | 'date'): Part[] {
    const parts = [...grouped(files, (file) => file[by])].map(([name, own]) => partOf(name, own))
    return orderByName(parts.map(({name}) => name)).map((at) => parts[at])
  }
  const all = partOf('total', files)
  const commonest = classes.toSorted((a, b) => (all.total?.[b] ?? 0) - (all.total?.[a] ?? 0)).slice(0, STROKES.length)
  return {...counted, all, split, shown: stylesOf(classes.filter((name) => commonest.includes(name)))}
}
