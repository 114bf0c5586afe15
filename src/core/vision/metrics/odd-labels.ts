// Labels that look wrong whatever a model says.
import type {Box} from '../../base/documents/manifest.js'
import {iou} from '../../base/geometry/box.js'

/** In pixels. A label that is narrower is a slip of the mouse. */
const NARROWEST = 3
/** Labels that overlap more than this are on the same fruit. */
const DOUBLED_IOU = 0.9

/** Of a doubled label, only the second is odd. */
export function oddLabels(labels: Box[]): {box: Box; why: string}[] {
  const targets = labels.filter(({ignore}) => !ignore)
  return targets.flatMap((box, index) => {
    const [left, top, right, bottom] = box.xyxy
    if (Math.min(right - left, bottom - top) < NARROWEST) return {box, why: `under ${NARROWEST} px across`}
    const first = targets.find((other, at) => at < index && iou(other.xyxy, box.xyxy) > DOUBLED_IOU)
    return first ? {box, why: `labelled again as ${first.class}`} : []
  })
}
