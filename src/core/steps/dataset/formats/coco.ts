// COCO: one JSON file that lists photos, categories and boxes, joined by ids.
import {posix} from 'node:path'
import {toAsciiJson} from '../../../base/documents/document.js'
import {type ImageEntry, SPLITS} from '../../../base/documents/manifest.js'
import {InputError} from '../../../base/errors.js'
import {area, rounded, type Xyxy} from '../../../base/geometry/box.js'
import {type Annotations, attempt, createEntry, type Entry} from '../annotations.js'
import {boxAround} from '../read/outline.js'
import {fieldsOf, isSet, listOf, nameOf, numberOf, quoted, statedSize} from '../read/values.js'
import type {Writer} from './format.js'

type Fields = Record<string, unknown>

export function isCoco(json: unknown): boolean {
  const {images, annotations, categories} = fieldsOf(json)
  const hasBoxes = Array.isArray(annotations) && 'bbox' in fieldsOf(annotations[0])
  return hasBoxes || (Array.isArray(images) && Array.isArray(categories))
}

/** One key for 7, "7" and "7.0". */
function idOf(value: unknown, what: string): string {
  return nameOf(value, what).replace(/^(\d+)\.0+$/, '$1')
}

function outlineOf({bbox, segmentation}: Fields): Xyxy {
  const values = listOf(bbox, 'bbox')
  if (values.length === 0 && Array.isArray(segmentation) && segmentation.length > 0)
    return boxAround(segmentation.flat())
  if (values.length !== 4) throw new InputError(`bbox has ${values.length} values, but needs x, y, width and height`)
  const [x, y, width, height] = values.map((value) => numberOf(value, 'a value of bbox'))
  return boxAround([x, y, x + width, y + height])
}

/** Without those that only head the others, as Roboflow's category 0 does, or stand for the background. */
function classesOf(categories: Fields[], used: Set<string>): string[] {
  const parents = new Set(categories.map(({name, supercategory}) => supercategory !== name && supercategory))
  const isHeading = ({id, name}: Fields) =>
    (idOf(id, 'id') === '0' && parents.has(name)) || /^_*background_*$/i.test(nameOf(name, 'name'))
  return categories
    .filter((category) => used.has(idOf(category.id, 'id')) || !isHeading(category))
    .map(({name}) => nameOf(name, 'name'))
}

export function readCoco(file: string, json: unknown): Annotations {
  const whole = {file, faults: []}
  function byId<Item>(key: string, itemOf: (fields: Fields, at: [string, number]) => Item): Map<string, Item> {
    const items = new Map<string, Item>()
    for (const [index, value] of listOf(fieldsOf(json)[key], key).entries()) {
      const id = idOf(fieldsOf(value).id, `${key}[${index}].id`)
      // Nothing says which of the two a box means, so no part of the file can be trusted.
      if (items.has(id)) throw new InputError(`${key}[${index}]: the id ${id} is used twice`)
      attempt(whole, [key, index], () => items.set(id, itemOf(fieldsOf(value), [key, index])))
    }
    return items
  }
  const categories = byId('categories', (fields) => ({...fields, name: nameOf(fields.name, 'name')}))
  const entries = byId<Entry>('images', ({file_name, width, height}, at) =>
    createEntry({file, at, reference: nameOf(file_name, 'file_name'), size: statedSize(width, height)}),
  )
  const annotations = listOf(fieldsOf(json).annotations, 'annotations').map(fieldsOf)
  // Labels that began as predictions keep a score here and there.
  const isPredicted = annotations.every(({score}) => typeof score === 'number' && score >= 0 && score <= 1)
  const isScored = isPredicted && annotations.some(({score}) => score !== 1)
  const used = new Set<string>()
  for (const [index, fields] of annotations.entries()) {
    const at = ['annotations', index]
    attempt(whole, at, () => {
      const entry = entries.get(idOf(fields.image_id, 'image_id'))
      if (!entry) throw new InputError(`image_id ${quoted(fields.image_id)} is not among the images`)
      attempt(entry, at, () => {
        const id = idOf(fields.category_id, 'category_id')
        const name = categories.get(id)?.name
        if (name === undefined) throw new InputError(`category_id ${id} is not among the categories`)
        used.add(id)
        const ignore = isSet(fields.iscrowd) || isSet(fields.ignore)
        const score = isScored ? Number(fields.score) : undefined
        entry.shapes.push({class: name, xyxy: outlineOf(fields), ignore, score, at})
      })
    })
  }
  const classes = classesOf([...categories.values()], used)
  // COCO's own test sets list their photos and withhold the annotations.
  const unsubmitted = !('annotations' in fieldsOf(json))
  for (const entry of entries.values()) Object.assign(entry, {classes, unsubmitted})
  return {entries: [...entries.values()], faults: whole.faults}
}

function cocoJson(images: ImageEntry[], classes: string[]): string {
  const annotations = images.flatMap(({boxes = []}, index) =>
    boxes.map(({class: name, xyxy, ignore}) => ({
      image_id: index + 1,
      category_id: classes.indexOf(name) + 1,
      bbox: rounded([xyxy[0], xyxy[1], xyxy[2] - xyxy[0], xyxy[3] - xyxy[1]]),
      area: Math.round(area(xyxy) * 1e4) / 1e4,
      segmentation: [],
      iscrowd: ignore ? 1 : 0,
    })),
  )
  // Python reads a file in the platform's own encoding, so only ASCII is safe.
  return toAsciiJson({
    info: {},
    licenses: [],
    categories: classes.map((name, index) => ({id: index + 1, name, supercategory: ''})),
    images: images.map(({path, width, height}, index) => ({
      id: index + 1,
      file_name: posix.basename(path),
      width,
      height,
    })),
    // pycocotools takes the id 0 for "no match".
    annotations: annotations.map((annotation, index) => ({id: index + 1, ...annotation})),
  })
}

export const cocoWriter: Writer = {
  keepsIgnore: true,
  folderFor: (image) => `images/${image.split ?? 'default'}`,
  *files({classes, images}) {
    for (const split of [...SPLITS, undefined]) {
      const own = images.filter((image) => image.split === split)
      if (own.length > 0) yield [`annotations/instances_${split ?? 'default'}.json`, `${cocoJson(own, classes)}\n`]
    }
  },
}
