// Pascal VOC: an XML file for each photo, in pixels.
import {posix} from 'node:path'
import {type Box, type ImageEntry, SPLITS} from '../../../base/documents/manifest.js'
import {InputError} from '../../../base/errors.js'
import type {Xyxy} from '../../../base/geometry/box.js'
import {attempt, createEntry, type Entry, type Shape} from '../annotations.js'
import {stemOf} from '../naming.js'
import {boxAround} from '../read/outline.js'
import {isSet, nameOf, numberOf, statedSize} from '../read/values.js'
import {childOf, type Element, forEachTopElement, textOf, xml} from '../xml.js'
import {textLines, type Writer} from './format.js'

const CORNERS = ['xmin', 'ymin', 'xmax', 'ymax']

function outlineOf(object: Element, owner: Entry): Xyxy | undefined {
  const box = childOf(object, 'bndbox')
  if (!box) {
    const points = childOf(object, 'polygon')?.children.flatMap((part) =>
      part.name === 'pt' ? [textOf(part, 'x'), textOf(part, 'y')] : /^[xy]\d+$/.test(part.name) ? [part.text] : [],
    )
    if (!points) throw new InputError('the object has no bndbox')
    return boxAround(points)
  }
  const corners: number[] = []
  for (const name of CORNERS) {
    const corner = childOf(box, name)
    attempt(owner, (corner ?? box).line, () => corners.push(numberOf(corner?.text.trim(), name)))
  }
  return corners.length === 4 ? boxAround(corners) : undefined
}

function shapesOf(object: Element, owner: Entry, firstPixel: number): Shape[] {
  const name = nameOf(textOf(object, 'name'), "the object's name")
  const xyxy = outlineOf(object, owner)?.map((value) => value - firstPixel) as Xyxy | undefined
  return xyxy ? [{class: name, xyxy, ignore: isSet(textOf(object, 'difficult')), at: object.line}] : []
}

export function readVoc(file: string, text: string): Entry {
  const root: Element = {name: 'annotation', attributes: {}, children: [], text: '', line: 1}
  forEachTopElement(text, (element) => root.children.push(element))
  const size = childOf(root, 'size')
  const entry = createEntry({
    file,
    sidecar: true,
    reference: textOf(root, 'filename') || textOf(root, 'path') || undefined,
    size: statedSize(textOf(size, 'width'), textOf(size, 'height')),
  })
  // Roboflow adds 1 to all four values. Most tools write them as they were drawn.
  const firstPixel = textOf(childOf(root, 'source'), 'database') === 'roboflow.com' ? 1 : 0
  for (const object of root.children.filter(({name}) => name === 'object'))
    attempt(entry, object.line, () => entry.shapes.push(...shapesOf(object, entry, firstPixel)))
  return entry
}

function objectXml({class: name, xyxy: [left, top, right, bottom], ignore}: Box): string {
  return xml`
  <object>
    <name>${name}</name>
    <pose>Unspecified</pose>
    <truncated>0</truncated>
    <difficult>${ignore ? 1 : 0}</difficult>
    <bndbox><xmin>${left}</xmin><ymin>${top}</ymin><xmax>${right}</xmax><ymax>${bottom}</ymax></bndbox>
  </object>`
}

function annotationXml({path, width, height, boxes = []}: ImageEntry): string {
  return xml`<annotation>
  <folder>JPEGImages</folder>
  <filename>${posix.basename(path)}</filename>
  <size><width>${width}</width><height>${height}</height><depth>3</depth></size>
  <segmented>0</segmented>${boxes.map(objectXml)}
</annotation>
`
}

export const vocWriter: Writer = {
  keepsIgnore: true,
  folderFor: () => 'JPEGImages',
  *files({classes, images}) {
    for (const image of images) yield [`Annotations/${stemOf(image.path)}.xml`, annotationXml(image)]
    for (const split of [...SPLITS, undefined]) {
      const stems = images.filter((image) => image.split === split).map((image) => stemOf(image.path))
      if (stems.length > 0) yield [`ImageSets/Main/${split ?? 'default'}.txt`, textLines(stems)]
    }
    yield ['classes.txt', textLines(classes)]
  },
}
