// Create ML: a JSON list of photos, with each box by its centre, in pixels.
import {fromCentre} from '../../../base/geometry/box.js'
import {attempt, createEntry, type Entry} from '../annotations.js'
import {stemOf} from '../naming.js'
import {rectangle} from '../read/shapes.js'
import {fieldsOf, listOf, nameOf, numberOf} from '../read/values.js'

/** Apple's own examples differ in both keys. */
function partsOf(item: unknown) {
  const {image, imagefilename, imageFilename, imageURL, annotations, annotation} = fieldsOf(item)
  const key = annotations === undefined ? 'annotation' : 'annotations'
  return {photo: image ?? imagefilename ?? imageFilename ?? imageURL, key, boxes: annotations ?? annotation}
}

export function isCreateMl(json: unknown): boolean {
  const items = Array.isArray(json) ? json.map(partsOf) : []
  const first = items.find(({boxes}) => Array.isArray(boxes) && boxes.length > 0) ?? items[0]
  if (typeof first?.photo !== 'string' || !Array.isArray(first.boxes)) return false
  return first.boxes.length === 0 || 'coordinates' in fieldsOf(first.boxes[0])
}

export function readCreateMl(file: string, json: unknown): Entry[] {
  const items = listOf(json, 'the file').map(partsOf)
  return items.map(({photo, key, boxes}, index) => {
    const entry = createEntry({file, at: [index]})
    attempt(entry, entry.at, () => {
      entry.reference = nameOf(photo, 'image')
      // LabelImg writes a file for each photo.
      entry.sidecar = items.length === 1 && stemOf(file) === stemOf(entry.reference)
      for (const [number, box] of listOf(boxes, key).map(fieldsOf).entries()) {
        const at = [index, key, number]
        attempt(entry, at, () => {
          const side = (name: string) => numberOf(fieldsOf(box.coordinates)[name], name)
          const shape = rectangle(fromCentre(side('x'), side('y'), side('width'), side('height')))
          entry.boxes.push({class: nameOf(box.label, 'label'), ...shape, at})
        })
      }
    })
    return entry
  })
}
