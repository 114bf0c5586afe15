// How well outlines and points agree with the labels that have them.
import type {Evaluation} from '../../base/documents/evaluation.js'
import type {Box} from '../../base/documents/manifest.js'
import type {Thresholds} from '../../base/documents/thresholds.js'
import {area, distanceBetween, intersectionArea, type Size} from '../../base/geometry/box.js'
import {boundsOf} from '../../base/geometry/move.js'
import {pixelCount, rasterise, sharedPixels} from '../../base/geometry/raster.js'
import {grouped} from '../../base/grouped.js'
import {mean, quantile} from '../../base/statistics.js'
import {meanAveragePrecision} from './average-precision.js'
import {outcomesOf} from './outcomes.js'
import {bestFirst, LEAST_IOU} from './overlaps.js'
import type {ScoredPhoto} from './photo.js'
import {rankByClass} from './ranking.js'

const hasOutline = ({outline}: Box) => outline !== undefined && outline.length > 0

/** A box without an outline stands for its rectangle. Most predictions meet no label, so pixels come on demand. */
function maskOf({outline, xyxy: [left, top, right, bottom]}: Box, size: Size) {
  const rings = outline ?? [[left, top, right, top, right, bottom, left, bottom]]
  let runs: ReturnType<typeof rasterise> | undefined
  return {bounds: boundsOf(rings), runs: () => (runs ??= rasterise(rings, size))}
}

type Mask = ReturnType<typeof maskOf>

/** IoU or, for an ignored label, the share of the prediction that lies inside it. */
function maskOverlap(prediction: Mask, label: Mask, isIgnored = false): number {
  if (intersectionArea(prediction.bounds, label.bounds) === 0) return 0
  const shared = sharedPixels(prediction.runs(), label.runs())
  return shared && shared / (pixelCount(prediction.runs()) + (isIgnored ? 0 : pixelCount(label.runs()) - shared))
}

export function outlineIou(a: Box, b: Box, photo: Size): number {
  return maskOverlap(maskOf(a, photo), maskOf(b, photo))
}

/** The same photo, to be matched by masks. A label without an outline is neither a target nor a false alarm. */
function byMasks({image, truth: labels, predictions}: ScoredPhoto): ScoredPhoto {
  const truth = labels.map((box) => (hasOutline(box) ? box : {...box, outline: undefined, ignore: true}))
  const masks = truth.map((box) => maskOf(box, image))
  const overlaps = predictions.map((prediction) => {
    const own = maskOf(prediction, image)
    return masks
      .map((mask, label) => ({label, amount: maskOverlap(own, mask, truth[label].ignore)}))
      .filter(({amount}) => amount >= LEAST_IOU)
      .sort(bestFirst)
  })
  return {image, truth, predictions, overlaps}
}

/** The fruit that was found at the thresholds, whatever class it was given. */
function foundFruit(photos: ScoredPhoto[], thresholds: Thresholds | number) {
  return photos.flatMap((photo) =>
    outcomesOf(photo, thresholds).flatMap(({target, prediction}) =>
      target && prediction ? {target, prediction, image: photo.image} : [],
    ),
  )
}

/** Undefined unless both the labels and the predictions have outlines. */
export function measureOutlines(
  photos: ScoredPhoto[],
  classes: string[],
  thresholds: Thresholds | number,
): Evaluation['outlines'] {
  const boxes = photos.flatMap(({truth}) => truth.filter((box) => hasOutline(box) && !box.ignore)).length
  if (boxes === 0 || !photos.some(({predictions}) => predictions.some(hasOutline))) return undefined
  // A photo whose labels are plain boxes could add false alarms, but never a hit.
  const outlined = photos.filter(({truth}) => truth.some(hasOutline) || truth.every((box) => box.ignore))
  const {ap50 = 0, ap75 = 0, ap = 0} = meanAveragePrecision(rankByClass(outlined.map(byMasks), classes)) ?? {}
  const overlaps = foundFruit(outlined, thresholds)
    .filter(({target}) => hasOutline(target))
    .map(({target, prediction, image}) => outlineIou(prediction, target, image))
  return {boxes, map50: ap50, map75: ap75, map: ap, meanIou: overlaps.length > 0 ? mean(overlaps) : null}
}

/** Each point that a found fruit has both in its label and in its prediction. Undefined if there is none. */
export function measurePoints(photos: ScoredPhoto[], thresholds: Thresholds | number): Evaluation['points'] {
  const errors = foundFruit(photos, thresholds).flatMap(({target, prediction: {points = {}}}) =>
    Object.entries(target.points ?? {}).flatMap(([name, point]) => {
      if (!Object.hasOwn(points, name)) return []
      const pixels = distanceBetween(point, points[name])
      return {name, pixels, relative: pixels / Math.sqrt(area(target.xyxy))}
    }),
  )
  if (errors.length === 0) return undefined
  return [...grouped(errors, ({name}) => name)].map(([name, own]) => {
    const [pixels, relative] = [own.map((each) => each.pixels), own.map((each) => each.relative)]
    return {
      name,
      found: own.length,
      medianPixels: quantile(pixels, 0.5),
      median: quantile(relative, 0.5),
      p90: quantile(relative, 0.9),
    }
  })
}
