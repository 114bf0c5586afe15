import type {Box} from '../../base/documents/manifest.js'
import {iou} from '../../base/geometry/box.js'

/** Two people's boxes around one fruit overlap by more than this. */
const SAME_FRUIT_IOU = 0.5

/** Those of `boxes` that `known` lacks. Each known box accounts for one of its class, the one that it overlaps most. */
export function unmatched(boxes: Box[], known: Box[]): Box[] {
  const left = new Set(boxes)
  for (const other of known) {
    let nearest: Box | undefined
    let most = SAME_FRUIT_IOU
    for (const box of left) {
      const overlap = box.class === other.class ? iou(box.xyxy, other.xyxy) : 0
      if (overlap > most) [nearest, most] = [box, overlap]
    }
    if (nearest) left.delete(nearest)
  }
  return [...left]
}
