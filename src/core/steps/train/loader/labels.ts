// The labels of a training image, from where its photos were placed.
import {area, type Point, type Xyxy} from '../../../base/geometry/box.js'
import {moveBox, withSidesSwapped} from '../../../base/geometry/move.js'
import {listFruitOutputs} from '../../../nn/model/fruit-outputs.js'
import {KNOWN_CELL, type MicroBatch, type MicroBatchShape} from './micro-batch.js'
import type {Label, TrainingPhoto} from './photos.js'
import {coveredBy, intersection, onCanvas, type Placement, toCanvas} from './placement.js'

const MIN_SIDE = 2
/** With less of its box in view, a fruit no longer shows the `visible` and `ripeness` that its label gives. */
const NEARLY_WHOLE = 0.9

export interface PlacedLabels {
  targets: Label[]
  /** Where the lack of a box does not mean background: for one class, or for all. */
  unknown: {xyxy: Xyxy; class?: number}[]
}

/** The points that are in view. */
function pointsIn({frame}: Placement, [left, top, right, bottom]: Xyxy, points: Record<string, Point>) {
  const isMirrored = frame[0] > frame[2] !== frame[1] > frame[3]
  const named = Object.entries(isMirrored ? withSidesSwapped(points) : points)
  return Object.fromEntries(named.filter(([, [x, y]]) => x >= left && x <= right && y >= top && y <= bottom))
}

/** In pixels of the canvas. Ignored boxes, slivers of fruit and unlabelled classes are neither targets nor background. */
export function placedLabels(photos: TrainingPhoto[], placements: Placement[], minVisible: number): PlacedLabels {
  const placed: PlacedLabels = {targets: [], unknown: []}
  for (const placement of placements) {
    const {labels, unlabelled} = photos[placement.photo]
    const covered = coveredBy(placement)
    for (const label of labels) {
      const whole = onCanvas(placement.frame, label.xyxy)
      const xyxy = intersection(whole, covered)
      if (area(xyxy) === 0) continue
      const inView = area(xyxy) / area(whole)
      if (label.ignore || inView < minVisible || Math.min(xyxy[2] - xyxy[0], xyxy[3] - xyxy[1]) < MIN_SIDE) {
        placed.unknown.push({xyxy})
        continue
      }
      const {points, visible, ripeness, ...moved} = moveBox(label, toCanvas(placement.frame))
      placed.targets.push({
        ...moved,
        xyxy,
        points: points && pointsIn(placement, covered, points),
        ...(inView >= NEARLY_WHOLE && {visible, ripeness}),
      })
    }
    if (area(covered) > 0) placed.unknown.push(...unlabelled.map((index) => ({class: index, xyxy: covered})))
  }
  return placed
}

/** Of more targets than there is room for, the smallest are ignored. */
export function withRoomFor(count: number, labels: PlacedLabels): PlacedLabels {
  if (labels.targets.length <= count) return labels
  const bySize = labels.targets.toSorted((a, b) => area(b.xyxy) - area(a.xyxy))
  return {
    targets: bySize.slice(0, count),
    unknown: [...labels.unknown, ...bySize.slice(count).map(({xyxy}) => ({xyxy}))],
  }
}

export function writeLabels(batch: MicroBatch, shape: MicroBatchShape, image: number, labels: PlacedLabels): void {
  const outputs = listFruitOutputs(shape.outputs)
  labels.targets.forEach((label, index) => {
    const slot = image * shape.boxes + index
    batch.boxes.set(label.xyxy, 4 * slot)
    batch.classes[slot * shape.classes + label.class] = 1
    const values = outputs.flatMap(({channels, targets}) => {
      const known = targets(label)
      return channels.map((_, channel) => known[channel])
    })
    values.forEach((value, channel) => {
      batch.fruit[slot * values.length + channel] = value ?? 0
      batch.fruitKnown[slot * values.length + channel] = Number(value !== undefined)
    })
  })

  const side = shape.canvas / KNOWN_CELL
  for (const region of labels.unknown) {
    const [first, end] = region.class === undefined ? [0, shape.classes] : [region.class, region.class + 1]
    const [left, top, right, bottom] = region.xyxy.map((value) => value / KNOWN_CELL)
    for (let y = Math.floor(top); y < bottom; y++) {
      for (let x = Math.floor(left); x < right; x++) {
        const cell = ((image * side + y) * side + x) * shape.classes
        batch.known.fill(0, cell + first, cell + end)
      }
    }
  }
}
