// Scoring a model on farms that it never saw. Any fruit may match any box, as sources differ on where ripe begins.
import {join} from 'node:path'
import {photoPath} from '#core/base/documents/manifest.js'
import {iou} from '#core/base/geometry/box.js'
import {loadLabels} from '#core/index.js'

export const FARMS = ['table-top', 'many-gardens']
export const GREEN = ['green', 'red-20', 'unripe']
export const RED = ['red-70', 'red-100', 'ripe']
/** Sources also differ on whether a box holds the calyx, so counts match more loosely than AP does. */
export const COUNT_IOU = 0.4

/** Each photo's file and its fruit. */
export async function loadFarm(data, name) {
  const manifest = await loadLabels(join(data, 'measure-only', name))
  return manifest.images.map((image) => ({
    file: photoPath(manifest, image),
    truth: image.boxes.filter((box) => box.class !== 'flower'),
  }))
}

/** Each photo's `found` boxes, best first, with the true fruit that each one `hit`. */
export function matched(photos, overlap) {
  const guesses = photos.flatMap(({file, truth, found}) => {
    const free = new Set(truth)
    return found.slice(0, 100).map((box) => {
      const [best] = [...free].sort((a, b) => iou(b.xyxy, box.xyxy) - iou(a.xyxy, box.xyxy))
      const hit = best && iou(best.xyxy, box.xyxy) >= overlap ? best : undefined
      free.delete(hit)
      return {...box, file, hit}
    })
  })
  return guesses.sort((a, b) => b.score - a.score)
}

/** At COCO's 101 levels of recall. */
export function ap50(photos) {
  const total = photos.flatMap(({truth}) => truth).length
  let right = 0
  const curve = matched(photos, 0.5).map(({hit}, rank) => {
    right += hit ? 1 : 0
    return {recall: right / total, precision: right / (rank + 1)}
  })
  const bestFrom = (level) => curve.reduce((best, at) => (at.recall >= level ? Math.max(best, at.precision) : best), 0)
  return Array.from({length: 101}, (_, step) => bestFrom(step * 0.01)).reduce((sum, value) => sum + value) / 101
}

export function countFigures(photos) {
  const truth = photos.flatMap((photo) => photo.truth)
  const guesses = matched(photos, COUNT_IOU)
  const hits = guesses.flatMap(({hit}) => hit ?? [])
  const recall = (names) =>
    [hits, truth].map((boxes) => boxes.filter((box) => names.includes(box.class)).length).reduce((a, b) => a / b)
  return {
    green: recall(GREEN),
    red: recall(RED),
    precision: hits.length / guesses.length,
    count: guesses.length / truth.length - 1,
  }
}

/** The photos, each with what the detector `found` in it. */
export async function detectAll(detector, photos, read = (file) => file) {
  const results = []
  for (const photo of photos) results.push({...photo, found: (await detector.detect(await read(photo.file))).boxes})
  return results
}
