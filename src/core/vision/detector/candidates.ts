// From a network's first output to the boxes that score high enough. Scores are read first, as few boxes pass.

import type {ScoredBox} from '../../base/documents/manifest.js'
import {area, fromCentre, type Xyxy} from '../../base/geometry/box.js'
import {showShape} from '../../runtime/onnx/signature.js'
import {ModelError} from './model-error.js'
import type {Network, Output} from './network.js'

export interface Candidate extends ScoredBox {
  /** Its column or row in the output, where the rest of what is known about it can be found. */
  cell: number
}

/** How boxes lie in an output: as columns or as rows, and how many of their fields come before a mask or keypoints. */
interface Layout {
  isColumns: boolean
  fields(classes: number): number
  read(output: Output, classes: string[], confidence: number): Candidate[]
}

/** Ours, YOLOv8's and YOLO11's: a column for each cell, of centre, size and the classes' scores. */
const COLUMNS: Layout = {
  isColumns: true,
  fields: (classes) => 4 + classes,
  read({data, dims: [, , cells]}, classes, confidence) {
    const found: Candidate[] = []
    const end = (4 + classes.length) * cells
    for (let cell = 0; cell < cells; cell++) {
      let best = 4 * cells + cell
      for (let at = best + cells; at < end; at += cells) if (data[at] > data[best]) best = at
      if (!(data[best] >= confidence)) continue
      const xyxy = fromCentre(data[cell], data[cells + cell], data[2 * cells + cell], data[3 * cells + cell])
      found.push({class: classes[(best - cell) / cells - 4], xyxy, score: data[best], cell})
    }
    return found
  },
}

/** YOLOv5's: a row for each anchor, of centre, size, objectness and the classes' scores. */
const ROWS: Layout = {
  isColumns: false,
  fields: (classes) => 5 + classes,
  read({data, dims: [, , fields]}, classes, confidence) {
    const found: Candidate[] = []
    for (let row = 0; row < data.length; row += fields) {
      if (data[row + 4] < confidence) continue
      let best = row + 5
      for (let at = best + 1; at < row + 5 + classes.length; at++) if (data[at] > data[best]) best = at
      const score = data[row + 4] * data[best]
      if (!(score >= confidence)) continue
      const xyxy = fromCentre(data[row], data[row + 1], data[row + 2], data[row + 3])
      found.push({class: classes[best - row - 5], xyxy, score, cell: row / fields})
    }
    return found
  },
}

/** YOLO26's: a row for each finished box, of its corners, score and class. Rows of zeros fill what is left. */
const FINISHED: Layout = {
  isColumns: false,
  fields: () => 6,
  read({data, dims: [, , fields]}, classes, confidence) {
    const found: Candidate[] = []
    for (let row = 0; row < data.length; row += fields) {
      if (!(data[row + 4] >= confidence)) continue
      const xyxy: Xyxy = [data[row], data[row + 1], data[row + 2], data[row + 3]]
      found.push({class: classes[Math.round(data[row + 5])], xyxy, score: data[row + 4], cell: row / fields})
    }
    return found
  },
}

const refusal = ({path}: Network, fault: string) => new ModelError(path, `is not a YOLO detector: ${fault}`)

/** Our files have one layout. Other tools' files do not state theirs, so their shape has to tell. */
function layoutOf(network: Network, {dims}: Output): Layout {
  const {facts, foreign} = network
  const [classes, extra] = [facts.classes.length, foreign?.extraFields ?? 0]
  const possible = foreign ? [...(foreign.endToEnd ? [FINISHED] : []), COLUMNS, ROWS] : [COLUMNS]
  const fits = ({isColumns, fields}: Layout) => dims[isColumns ? 1 : 2] === fields(classes) + extra
  const layout = dims.length === 3 && dims[0] === 1 && possible.find(fits)
  if (layout) return layout
  const shapes = possible.map(({isColumns, fields}) =>
    isColumns ? `[1, ${fields(classes) + extra}, N]` : `[1, N, ${fields(classes) + extra}]`,
  )
  throw refusal(network, `its output has shape ${showShape(dims)}, but ${classes} classes need ${shapes.join(' or ')}`)
}

/** Each cell's best class, in pixels of the network's input. */
export function readCandidates(network: Network, output: Output, confidence: number): Candidate[] {
  const found = layoutOf(network, output).read(output, network.facts.classes, confidence)
  // Quantisation can lift a score a little above 1.
  if (found.some(({score}) => score > 1.05)) throw refusal(network, 'it gives scores above 1')
  if (found.some((box) => box.class === undefined)) throw refusal(network, 'it gives classes that it has no name for')
  // A box whose sides are crossed is none, and moving it would set them right.
  return found.filter(({xyxy}) => area(xyxy) > 0)
}

/** One cell's values in an output of shape `[1, fields, cells]`. */
export function columnOf({data, dims: [, fields, cells]}: Output, cell: number): number[] {
  return Array.from({length: fields}, (_, field) => data[field * cells + cell])
}

/** What follows a box's own fields in another tool's output: a mask's coefficients, or keypoints. */
export function extraFieldsOf(network: Network, output: Output, cell: number): number[] {
  const {isColumns, fields} = layoutOf(network, output)
  const [, , length] = output.dims
  const all = isColumns ? columnOf(output, cell) : [...output.data.subarray(cell * length, (cell + 1) * length)]
  return all.slice(fields(network.facts.classes.length))
}
