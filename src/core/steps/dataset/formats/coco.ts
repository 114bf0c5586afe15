// COCO: one JSON file that lists photos, categories and boxes, joined by ids.
import {basename, posix} from 'node:path'
import {toAsciiJson} from '../../../base/documents/document.js'
import {allBoxes, type Box, type ImageEntry, SPLITS} from '../../../base/documents/manifest.js'
import {InputError} from '../../../base/errors.js'
import {area, rounded} from '../../../base/geometry/box.js'
import type {Located} from '../../../base/geometry/move.js'
import {type Annotations, attempt, createEntry, type Entry} from '../annotations.js'
import {cocoMask} from '../read/masks.js'
import {polygon, rectangle} from '../read/shapes.js'
import {fieldsOf, isSet, listOf, nameOf, numberOf, quoted, statedSize} from '../read/values.js'
import {attributesOf, type Writer} from './format.js'
import {keypointsOf, pointNames, readKeypoints} from './keypoints.js'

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

/** COCO's files for its other tasks lie beside the instances: captions, whole photos' classes, stuff and panoptic maps. */
export function isOtherCocoTask(file: string, json: unknown): boolean {
  const {annotations, categories} = fieldsOf(json)
  const all = Array.isArray(annotations) ? annotations.map(fieldsOf) : []
  const isOtherName = /^(captions|labels|image_info|stuff|panoptic)_/i.test(basename(file))
  if (all.some((each) => 'bbox' in each || 'segmentation' in each)) return /^stuff_/i.test(basename(file))
  if (all.length > 0) return isOtherName || all.every((each) => 'caption' in each || 'segments_info' in each)
  return isOtherName && Array.isArray(categories) && categories.length === 0
}

export function segmentationOf(value: unknown): Located | undefined {
  if (!Array.isArray(value)) return 'counts' in fieldsOf(value) ? cocoMask(fieldsOf(value)) : undefined
  // Converters also write one flat list, lists of pairs, and stand-ins that are too short to be a polygon.
  const lists = Array.isArray(value[0]) && value[0].length !== 2 ? value : [value]
  const rings = lists.map((ring) => [ring].flat(2)).filter(({length}) => length >= 6)
  return rings.length > 0 ? polygon(...rings) : undefined
}

function shapeOf({bbox, segmentation}: Fields): Located {
  const [values, traced] = [listOf(bbox, 'bbox'), segmentationOf(segmentation)]
  if (traced && values.every((value) => value === 0)) return traced
  if (values.length !== 4) throw new InputError(`bbox has ${values.length} values, but needs x, y, width and height`)
  const [x, y, width, height] = values.map((value) => numberOf(value, 'a value of bbox'))
  return {...traced, ...rectangle([x, y, x + width, y + height])}
}

function pointsOf({keypoints}: Fields, category: Fields): Pick<Box, 'points' | 'attributes'> {
  const values = listOf(keypoints, 'keypoints').map((value) => numberOf(value, 'a value of keypoints'))
  if (values.length % 3 > 0) throw new InputError(`keypoints has ${values.length} values, but needs three for each`)
  const names = listOf(category.keypoints, "the category's keypoints").map((name) => nameOf(name, "a keypoint's name"))
  return readKeypoints(values, names)
}

function boxOf(fields: Fields, category: Fields & {name: string}): Box {
  const {xyxy, outline} = shapeOf(fields)
  // CVAT, which alone writes `attributes`, sets iscrowd on every mask to say that it is stored as run lengths.
  const isCvatMask = 'attributes' in fields && 'counts' in fieldsOf(fields.segmentation)
  const ignore = (isSet(fields.iscrowd) && !isCvatMask) || isSet(fields.ignore)
  const box: Box = {class: category.name, xyxy, outline, ignore}
  if (fields.keypoints) Object.assign(box, pointsOf(fields, category))
  if (fields.attributes) box.attributes = {...fieldsOf(fields.attributes), ...box.attributes}
  return box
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
        const category = categories.get(id)
        if (!category) throw new InputError(`category_id ${id} is not among the categories`)
        used.add(id)
        entry.boxes.push(
          Object.assign(boxOf(fields, category), {score: isScored ? Number(fields.score) : undefined, at}),
        )
      })
    })
  }
  const classes = classesOf([...categories.values()], used)
  // COCO's own test sets list their photos and withhold the annotations.
  const unsubmitted = !('annotations' in fieldsOf(json))
  const supplement = /^(person_)?keypoints_/i.test(basename(file))
  for (const entry of entries.values()) Object.assign(entry, {classes, unsubmitted, supplement})
  return {entries: [...entries.values()], faults: whole.faults}
}

/** By the shoelace formula. */
function areaOf(ring: number[]): number {
  let sum = 0
  for (let at = 0, before = ring.length - 2; at < ring.length; before = at, at += 2)
    sum += ring[before] * ring[at + 1] - ring[at] * ring[before + 1]
  return Math.abs(sum) / 2
}

function annotationOf(box: Box, names: string[]) {
  const {xyxy, outline, points = {}, ignore} = box
  const attributes = attributesOf(box)
  return {
    bbox: rounded([xyxy[0], xyxy[1], xyxy[2] - xyxy[0], xyxy[3] - xyxy[1]]),
    area: Math.round((outline?.reduce((sum, ring) => sum + areaOf(ring), 0) ?? area(xyxy)) * 1e4) / 1e4,
    segmentation: outline ?? [],
    iscrowd: ignore ? 1 : 0,
    ...(names.length > 0 && {keypoints: keypointsOf(box, names).flat(), num_keypoints: Object.keys(points).length}),
    ...(attributes.length > 0 && {attributes: Object.fromEntries(attributes)}),
  }
}

function cocoJson(images: ImageEntry[], classes: string[], names: string[]): string {
  const annotations = images.flatMap(({boxes = []}, index) =>
    boxes.map((box) => ({
      image_id: index + 1,
      category_id: classes.indexOf(box.class) + 1,
      ...annotationOf(box, names),
    })),
  )
  const pose = names.length > 0 && {keypoints: names, skeleton: []}
  // Python reads a file in the platform's own encoding, so only ASCII is safe.
  return toAsciiJson({
    info: {},
    licenses: [],
    categories: classes.map((name, index) => ({id: index + 1, name, supercategory: '', ...pose})),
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
  fields: () => ['ignore', 'outline', 'points', 'attributes'],
  folderFor: (image) => `images/${image.split ?? 'default'}`,
  *files({classes, images}) {
    const names = pointNames(allBoxes(images))
    for (const split of [...SPLITS, undefined]) {
      const own = images.filter((image) => image.split === split)
      if (own.length > 0)
        yield [`annotations/instances_${split ?? 'default'}.json`, `${cocoJson(own, classes, names)}\n`]
    }
  },
}
