// What a network gives for a fruit besides its box: an outline, points, the visible share and the ripeness.
// They are decoded only for the boxes that NMS keeps, in pixels of the network's input.

import type {Box, ScoredBox} from '../../base/documents/manifest.js'
import {clamp, clip, type Point, type Size, type Xyxy} from '../../base/geometry/box.js'
import {moveBox} from '../../base/geometry/move.js'
import {outlineFrom, pointFrom} from '../../base/geometry/relative.js'
import type {Pixels} from '../../media/image/photo.js'
import {showShape} from '../../runtime/onnx/signature.js'
import {type Candidate, columnOf, extraFieldsOf} from './candidates.js'
import {ModelError} from './model-error.js'
import type {FruitField, Network, Output} from './network.js'

type Fields = Pick<Box, FruitField>
type FieldReader = (output: Output, candidate: Candidate, input: Size) => Fields

/** Ultralytics hides a keypoint whose confidence is below this. */
const KEYPOINT_THRESHOLD = 0.5

const share = ([value]: number[]) => Math.round(clamp(value, 0, 1) * 1000) / 1000

/** Ours are outputs of their own, by name, over the same cells as the boxes. */
function ownReader({path, facts: {outputs = {}}}: Network, wanted: FruitField[]): FieldReader {
  const {outline: corners, points: names = []} = outputs
  const channels = {outline: corners, points: 2 * names.length, visible: 1, ripeness: 1}
  const decoders = {
    outline: outlineFrom,
    points: (offsets: number[], box: Xyxy) =>
      Object.fromEntries(names.map((name, at) => [name, pointFrom([offsets[2 * at], offsets[2 * at + 1]], box)])),
    visible: share,
    ripeness: share,
  }
  return (output, {xyxy, cell}) => {
    const decode = (field: FruitField) => {
      const [tensor, shape] = [output.named?.[field], showShape([1, channels[field], output.dims[2]])]
      if (!tensor || showShape(tensor.dims) !== shape)
        throw new ModelError(path, `has no output "${field}" of shape ${shape}`)
      return [field, decoders[field](columnOf(tensor, cell), xyxy)]
    }
    return Object.fromEntries(wanted.map(decode))
  }
}

/** The weighted sum of the prototypes at a point of the input, interpolated between their cells. */
function maskLogits({data, dims: [, , rows, columns]}: Output, weights: number[], input: Size) {
  const known = new Map<number, number>()
  const atCell = (column: number, row: number) => {
    const cell = clamp(row, 0, rows - 1) * columns + clamp(column, 0, columns - 1)
    const logit =
      known.get(cell) ?? weights.reduce((sum, weight, at) => sum + weight * data[at * rows * columns + cell], 0)
    known.set(cell, logit)
    return logit
  }
  return ([inputX, inputY]: Point) => {
    const [x, y] = [(inputX * columns) / input.width - 0.5, (inputY * rows) / input.height - 0.5]
    const [left, top] = [Math.floor(x), Math.floor(y)]
    const inRow = (row: number) => atCell(left, row) * (left + 1 - x) + atCell(left + 1, row) * (x - left)
    return inRow(top) * (top + 1 - y) + inRow(top + 1) * (y - top)
  }
}

/** YOLACT's masks, as YOLO's segmentation models give them: positive inside the fruit, and valid inside its box only. */
async function maskReader(network: Network): Promise<FieldReader> {
  const {traceMask} = await import('../../base/geometry/mask.js')
  return (output, {xyxy, cell}, input) => {
    const [left, top, right, bottom] = clip(xyxy, input)
    const logitAt = maskLogits(output.named?.outline as Output, extraFieldsOf(network, output, cell), input)
    // Two samples to a prototype's cell, which is 4 px wide.
    const [width, height] = [right - left, bottom - top].map((side) => Math.max(8, Math.ceil(side / 2)))
    const toInput = (x: number, y: number): Point => [
      left + (x * (right - left)) / width,
      top + (y * (bottom - top)) / height,
    ]
    const data = new Float32Array(width * height).map((_, at) =>
      logitAt(toInput((at % width) + 0.5, Math.floor(at / width) + 0.5)),
    )
    const outline = traceMask({data, width, height}, {threshold: 0, tolerance: 0.15})
    return {outline: moveBox({xyxy, outline}, toInput).outline}
  }
}

function keypointReader(network: Network): FieldReader {
  const {facts, foreign} = network
  return (output, {class: className, cell}) => {
    const names = foreign?.keypoints?.[facts.classes.indexOf(className)] ?? []
    const values = extraFieldsOf(network, output, cell)
    const step = values.length / names.length
    const points = names.flatMap((name, at) => {
      const [x, y, confidence = 1] = values.slice(at * step, (at + 1) * step)
      return confidence >= KEYPOINT_THRESHOLD ? [[name, [x, y]]] : []
    })
    return {points: Object.fromEntries(points)}
  }
}

/** Reads the fields that the network was opened for. */
async function fieldReader(network: Network): Promise<FieldReader> {
  const {foreign, fields = []} = network
  if (!foreign || fields.length === 0) return ownReader(network, fields)
  return foreign.masks ? maskReader(network) : keypointReader(network)
}

/** The candidates as boxes with those fields. `input` is what the network saw. */
export async function withFields(
  network: Network,
  output: Output,
  candidates: Candidate[],
  input: Pixels,
): Promise<ScoredBox[]> {
  const read = await fieldReader(network)
  const boxes = candidates.map(({cell, ...box}) => ({...box, ...read(output, {...box, cell}, input)}))
  if (!network.fields?.includes('ripeness')) return boxes
  const measure = (await import('../ripeness/red-share.js')).ripenessMeter(input, boxes)
  return boxes.map((box) => ({...box, ripeness: measure(box, box.ripeness)}))
}
