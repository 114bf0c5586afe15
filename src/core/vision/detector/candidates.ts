// From a network's output to the boxes that score high enough. Scores are read first, as few boxes pass.

import type {ScoredBox} from '../../base/documents/manifest.js'
import {area, fromCentre, type Xyxy} from '../../base/geometry/box.js'
import {showShape} from '../../runtime/onnx/signature.js'
import {ModelError} from './model-error.js'
import type {Network, Output} from './network.js'

type Reader = (output: Output, classes: string[], confidence: number) => ScoredBox[]

/** Ours, YOLOv8's and YOLO11's: a column for each anchor, of centre, size and the classes' scores. */
const readColumns: Reader = ({data, dims: [, fields, anchors]}, classes, confidence) => {
  const found: ScoredBox[] = []
  for (let anchor = 0; anchor < anchors; anchor++) {
    let best = 4 * anchors + anchor
    for (let at = best + anchors; at < fields * anchors; at += anchors) if (data[at] > data[best]) best = at
    if (!(data[best] >= confidence)) continue
    const xyxy = fromCentre(
      data[anchor],
      data[anchors + anchor],
      data[2 * anchors + anchor],
      data[3 * anchors + anchor],
    )
    found.push({class: classes[(best - anchor) / anchors - 4], xyxy, score: data[best]})
  }
  return found
}

/** YOLOv5's: a row for each anchor, of centre, size, objectness and the classes' scores. */
const readRows: Reader = ({data, dims: [, , fields]}, classes, confidence) => {
  const found: ScoredBox[] = []
  for (let row = 0; row < data.length; row += fields) {
    if (data[row + 4] < confidence) continue
    let best = row + 5
    for (let at = best + 1; at < row + fields; at++) if (data[at] > data[best]) best = at
    const score = data[row + 4] * data[best]
    if (!(score >= confidence)) continue
    const xyxy = fromCentre(data[row], data[row + 1], data[row + 2], data[row + 3])
    found.push({class: classes[best - row - 5], xyxy, score})
  }
  return found
}

/** YOLO26's: a row for each finished box, of its corners, score and class. Rows of zeros fill what is left. */
const readFinished: Reader = ({data}, classes, confidence) => {
  const found: ScoredBox[] = []
  for (let row = 0; row < data.length; row += 6) {
    if (!(data[row + 4] >= confidence)) continue
    const xyxy: Xyxy = [data[row], data[row + 1], data[row + 2], data[row + 3]]
    found.push({class: classes[Math.round(data[row + 5])], xyxy, score: data[row + 4]})
  }
  return found
}

function readerFor({facts, endToEnd}: Network, dims: readonly number[]): Reader | undefined {
  if (dims.length !== 3 || dims[0] !== 1) return undefined
  if (endToEnd && dims[2] === 6) return readFinished
  if (dims[1] === 4 + facts.classes.length) return readColumns
  return dims[2] === 5 + facts.classes.length ? readRows : undefined
}

/** Each anchor's best class, in pixels of the network's input. */
export function readCandidates(network: Network, output: Output, confidence: number): ScoredBox[] {
  const {length: classes} = network.facts.classes
  const refuse = (fault: string) => new ModelError(network.path, `is not a YOLO detector: ${fault}`)
  const found = readerFor(network, output.dims)?.(output, network.facts.classes, confidence)
  if (!found) {
    const expected = `[1, ${4 + classes}, N] or [1, N, ${5 + classes}]`
    throw refuse(`its output has shape ${showShape(output.dims)}, but ${classes} classes need ${expected}`)
  }
  // Quantisation can lift a score a little above 1.
  if (found.some(({score}) => score > 1.05)) throw refuse('it gives scores above 1')
  if (found.some((box) => box.class === undefined)) {
    throw refuse('it gives classes that it has no name for')
  }
  // A box whose sides are crossed is none, and moving it would set them right.
  return found.filter(({xyxy}) => area(xyxy) > 0)
}
