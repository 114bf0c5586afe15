// The labels of a training image, from where its photos were placed.
import {area, type Xyxy} from '../../../base/geometry/box.js'
import {type Group, type GroupShape, KNOWN_CELL} from './group.js'
import type {Label, TrainingPhoto} from './photos.js'
import {coveredBy, intersection, onCanvas, type Placement} from './placement.js'

const MIN_SIDE = 2

/** In pixels of the canvas. What is ignored is neither a target nor background: unlabelled classes, and slivers of fruit. */
export function placedLabels(photos: TrainingPhoto[], placements: Placement[], minVisible: number): Label[] {
  return placements.flatMap((placement) => {
    const {labels, unlabelled} = photos[placement.photo]
    const covered = coveredBy(placement)
    const boxes = labels.map((label): Label => {
      const whole = onCanvas(placement.frame, label.xyxy)
      const xyxy = intersection(whole, covered)
      const isSliver =
        area(xyxy) < minVisible * area(whole) || Math.min(xyxy[2] - xyxy[0], xyxy[3] - xyxy[1]) < MIN_SIDE
      return {class: label.class, xyxy, ignore: label.ignore || isSliver}
    })
    const unknown = unlabelled.map((index) => ({class: index, xyxy: covered, ignore: true}))
    return [...boxes, ...unknown].filter(({xyxy}) => area(xyxy) > 0)
  })
}

export function writeLabels(group: Group, shape: GroupShape, image: number, labels: Label[]): void {
  let slot = image * shape.boxes
  for (const label of labels) {
    if (label.ignore) {
      markUnknown(group.known, shape, image, label.class, label.xyxy)
    } else {
      group.boxes.set(label.xyxy, 4 * slot)
      group.classes[slot++ * shape.classes + label.class] = 1
    }
  }
}

function markUnknown(
  known: Float32Array,
  {canvas, classes}: GroupShape,
  image: number,
  classIndex: number,
  box: Xyxy,
): void {
  const side = canvas / KNOWN_CELL
  const [left, top, right, bottom] = box.map((value) => value / KNOWN_CELL)
  for (let y = Math.floor(top); y < bottom; y++) {
    for (let x = Math.floor(left); x < right; x++) known[((image * side + y) * side + x) * classes + classIndex] = 0
  }
}
