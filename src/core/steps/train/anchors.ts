// Refits the anchors when too many boxes have none that could learn them.

import {MAX_ANCHOR_RATIO} from '../../nn/loss/anchor-matching.js'
import type {Anchors} from '../../nn/model/spec.js'
import type {TrainingPhoto} from './loader/photos.js'

const MIN_COVERAGE = 0.98

type Sides = [width: number, height: number]

/** Of each labelled box, once its photo is scaled to `size`. */
export function boxSides(photos: TrainingPhoto[], size: number): Sides[] {
  return photos.flatMap(({labels, width, height}) => {
    const scale = size / Math.max(width, height)
    const targets = labels.filter(({ignore}) => !ignore)
    return targets.map(({xyxy}): Sides => [(xyxy[2] - xyxy[0]) * width * scale, (xyxy[3] - xyxy[1]) * height * scale])
  })
}

/** The worse of the two side ratios, as a logarithm. */
const misfit = (box: Sides, anchor: Sides) =>
  Math.max(Math.abs(Math.log(box[0] / anchor[0])), Math.abs(Math.log(box[1] / anchor[1])))

function coverage(boxes: Sides[], anchors: Sides[]): number {
  const isCovered = (box: Sides) => anchors.some((anchor) => misfit(box, anchor) < Math.log(MAX_ANCHOR_RATIO))
  return boxes.filter(isCovered).length / boxes.length
}

const byArea = (a: Sides, b: Sides) => a[0] * a[1] - b[0] * b[1]

/** k-means on the logarithms of the sides, started at the quantiles of area. */
function cluster(boxes: Sides[], count: number): Sides[] {
  const sorted = boxes.toSorted(byArea)
  let centres = Array.from({length: count}, (_, index) => sorted[Math.floor(((index + 0.5) / count) * sorted.length)])
  for (let round = 0; round < 20; round++) {
    const members = centres.map((): Sides[] => [])
    for (const box of boxes) {
      const misfits = centres.map((centre) => misfit(box, centre))
      members[misfits.indexOf(Math.min(...misfits))].push(box)
    }
    centres = members.map((microBatch, index) => {
      const mean = (axis: number) =>
        Math.exp(microBatch.reduce((sum, box) => sum + Math.log(box[axis]), 0) / microBatch.length)
      return microBatch.length > 0 ? [mean(0), mean(1)] : centres[index]
    })
  }
  return centres.sort(byArea)
}

/** `anchors` itself if it serves. */
export function fitAnchors(anchors: Anchors, boxes: Sides[]): Anchors {
  const before = coverage(boxes, anchors.flat())
  if (before >= MIN_COVERAGE) return anchors
  const fitted = cluster(boxes, anchors.flat().length)
  return coverage(boxes, fitted) > before ? anchors.map((level) => fitted.splice(0, level.length)) : anchors
}
