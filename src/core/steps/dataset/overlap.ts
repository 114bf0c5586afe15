// Two sets of boxes on one photo.
import type {Box} from '../../base/documents/manifest.js'
import {iou} from '../../base/geometry/box.js'

/** Two people's boxes around one fruit overlap by more than this. */
const SAME_FRUIT_IOU = 0.5

/**
 * Each known box accounts for one of the others: the one of its class that it overlaps most. It gains what only that
 * one has, such as an outline or points. `extra` are the others that are left.
 */
export function matchBoxes(known: Box[], others: Box[]): {boxes: Box[]; extra: Box[]} {
  const left = new Set(others)
  const boxes = known.map((box) => {
    let nearest: Box | undefined
    let most = SAME_FRUIT_IOU
    for (const other of left) {
      const overlap = box.class === other.class ? iou(box.xyxy, other.xyxy) : 0
      if (overlap > most) [nearest, most] = [other, overlap]
    }
    if (!nearest) return box
    left.delete(nearest)
    const {ignore: _, ...gained} = nearest
    return {...gained, ...box, ...(gained.attributes && {attributes: {...gained.attributes, ...box.attributes}})}
  })
  return {boxes, extra: [...left]}
}
