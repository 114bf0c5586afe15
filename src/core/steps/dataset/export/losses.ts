// What a format holds of a manifest, and what the user is told of the rest.
import {allBoxes, type Box, type ImageEntry, type Manifest} from '../../../base/documents/manifest.js'
import {area, clip, iou} from '../../../base/geometry/box.js'
import {boundsOf, roundedBox} from '../../../base/geometry/move.js'
import {counted} from '../../../base/wording.js'
import {attributesOf} from '../formats/format.js'
import {clipOutline} from '../read/boxes.js'
import type {ExportFormat} from './formats.js'

type Field = keyof Box

const ALWAYS: Field[] = ['class', 'xyxy', 'score']
/** A box that overlaps its outline's bounds by less than this is changed by more than tracing explains. */
const SAME_BOUNDS_IOU = 0.9

/** Those that change what a model learns, and so need --force. */
export function graveLosses({classes, images}: Manifest, format: ExportFormat, fields: Field[]): string[] {
  const partial = images.filter(({labelled}) => labelled && classes.some((name) => !labelled.includes(name))).length
  const ignored = fields.includes('ignore') ? 0 : allBoxes(images).filter((box) => box.ignore).length
  return [
    partial > 0 &&
      `${format} cannot store \`labelled\`: on ${counted(partial, 'photo')}, classes that nobody labelled become background`,
    ignored > 0 &&
      `${format} cannot store \`ignore\`: it leaves out ${counted(ignored, 'crowd or difficult box', 'crowd or difficult boxes')}`,
  ].filter((loss) => loss !== false)
}

/** Those that are only warned of. */
export function lesserLosses(images: ImageEntry[], format: ExportFormat, fields: Field[]): string[] {
  const boxes = allBoxes(images)
  const counts = new Map<Field, number>()
  for (const box of boxes) {
    for (const field of Object.keys(box) as Field[]) {
      const isHeld = field === 'attributes' ? attributesOf(box).length > 0 : box[field] !== undefined
      if (isHeld && ![...ALWAYS, 'ignore', ...fields].includes(field)) counts.set(field, (counts.get(field) ?? 0) + 1)
    }
  }
  const lost = [...counts].map(([field, count]) => `\`${field}\` (${counted(count, 'box', 'boxes')})`)
  const arePolygons = format === 'yolo' && fields.includes('outline')
  const changed = boxes.filter(
    ({xyxy, outline}) => arePolygons && outline && iou(xyxy, boundsOf(outline)) < SAME_BOUNDS_IOU,
  )
  return [
    lost.length > 0 && `${format} cannot store ${lost.join(', ')}, which the export leaves out`,
    arePolygons && counts.has('points') && 'A YOLO row holds an outline or points. --drop outlines keeps the points',
    changed.length > 0 &&
      `A YOLO polygon has no box of its own, which changes ${counted(changed.length, 'box', 'boxes')}. --drop outlines keeps them`,
  ].filter((loss) => loss !== false)
}

/** Other tools refuse a box that is empty, and whatever leaves the photo. */
export function withinPhoto(image: ImageEntry): ImageEntry {
  const isInside = ([x, y]: number[]) => x >= 0 && y >= 0 && x <= image.width && y <= image.height
  const boxes = image.boxes?.flatMap(({outline = [], points = {}, ...box}) => {
    const rings = clipOutline(outline, image).filter((ring) => ring.length >= 6)
    const inside = Object.entries(points).filter(([, point]) => isInside(point))
    const clipped = roundedBox({
      ...box,
      xyxy: clip(box.xyxy, image),
      ...(rings.length > 0 && {outline: rings}),
      ...(inside.length > 0 && {points: Object.fromEntries(inside)}),
    })
    return area(clipped.xyxy) > 0 ? clipped : []
  })
  return {...image, boxes}
}

/** The entry as the export has it. */
export function exportable({width, height, split, boxes = []}: ImageEntry, path: string, fields: Field[]): ImageEntry {
  const keys = [...ALWAYS, ...fields, ...(fields.includes('points') ? ['attributes'] : [])]
  const kept = boxes
    .filter((box) => fields.includes('ignore') || !box.ignore)
    .map((box) => Object.fromEntries(Object.entries(box).filter(([key]) => keys.includes(key))) as Box)
  return {path, width, height, ...(split && {split}), boxes: kept}
}
