// Joining the changes that two tabs made to one photo. The page uses this file too.
import type {Box} from '../../base/documents/manifest.js'
import {iou} from '../../base/geometry/box.js'

/** Two tabs' new boxes that overlap more than this are on the same fruit. */
const SAME_FRUIT = 0.7

/** All that the page can change in a box. An outline only moves with it. */
export function keyOf(box: Box): string {
  return JSON.stringify([box.class, box.xyxy, box.points])
}

export function areSame(first: Box[], second: Box[]): boolean {
  return first.length === second.length && first.every((box, index) => keyOf(box) === keyOf(second[index]))
}

/**
 * A three-way merge: `saved`, with the change from `before` to `after`. Where both changed one fruit, the later wins.
 * Applying a change twice does no harm, so one whose answer was lost can be sent again.
 */
export function mergeBoxes(saved: Box[], before: Box[], after: Box[]): Box[] {
  if (areSame(saved, before)) return after
  const [had, has] = [before, after].map((boxes) => new Set(boxes.map(keyOf)))
  const added = after.filter((box) => !had.has(keyOf(box)))
  const stays = (box: Box) =>
    had.has(keyOf(box))
      ? has.has(keyOf(box))
      : !has.has(keyOf(box)) && added.every(({xyxy}) => iou(xyxy, box.xyxy) <= SAME_FRUIT)
  return [...saved.filter(stays), ...added]
}
