// Pascal VOC: an XML file for each photo, in pixels.
import {posix} from 'node:path'
import {type Box, type ImageEntry, SPLITS} from '../../../base/documents/manifest.js'
import {InputError} from '../../../base/errors.js'
import {fromCentre} from '../../../base/geometry/box.js'
import {type Located, moveBox, shifting} from '../../../base/geometry/move.js'
import {attempt, createEntry, type Entry} from '../annotations.js'
import {stemOf} from '../naming.js'
import {polygon, rectangle, turned} from '../read/shapes.js'
import {isSet, nameOf, numberOf, statedSize, typed} from '../read/values.js'
import {childOf, type Element, forEachTopElement, textOf, xml} from '../xml.js'
import {attributesOf, attributeText, textLines, type Writer} from './format.js'

const CORNERS = ['xmin', 'ymin', 'xmax', 'ymax']

/** Roboflow and the first LabelMe add these, each in its own way. */
function polygonOf(object: Element): Located | undefined {
  const points = childOf(object, 'polygon')?.children.flatMap((part) =>
    part.name === 'pt' ? [textOf(part, 'x'), textOf(part, 'y')] : /^[xy]\d+$/.test(part.name) ? [part.text] : [],
  )
  return points?.length ? polygon(points) : undefined
}

/** roLabelImg's, with an angle in radians. */
function turnedBoxOf(box: Element): Located {
  const [x, y, width, height, angle] = ['cx', 'cy', 'w', 'h', 'angle'].map((key) => numberOf(textOf(box, key), key))
  return turned({xyxy: fromCentre(x, y, width, height)}, (angle * 180) / Math.PI)
}

function shapeOf(object: Element, owner: Entry): Located | undefined {
  const [box, turnedBox, traced] = [childOf(object, 'bndbox'), childOf(object, 'robndbox'), polygonOf(object)]
  if (turnedBox) return turnedBoxOf(turnedBox)
  if (!box && !traced) throw new InputError('the object has no bndbox')
  if (!box) return textOf(object, 'type') === 'bounding_box' ? traced && {xyxy: traced.xyxy} : traced
  const corners: number[] = []
  for (const name of CORNERS) {
    const corner = childOf(box, name)
    attempt(owner, (corner ?? box).line, () => corners.push(numberOf(corner?.text.trim(), name)))
  }
  return corners.length === 4 ? {...traced, ...rectangle(corners)} : undefined
}

/** VOC's own, and CVAT's, which are elements in its VOC export and `name=value, …` in its LabelMe export. */
function statedAttributes(object: Element): Record<string, unknown> {
  const list = childOf(object, 'attributes')
  const pose = textOf(object, 'pose')
  const pairs = [
    ...(list?.children ?? []).map((each) => [textOf(each, 'name'), textOf(each, 'value')]),
    ...(list?.text.split(',') ?? []).map((each) => each.split('=').map((part) => part.trim())),
  ]
  return Object.fromEntries([
    ...['difficult', 'truncated', 'occluded'].map((name) => [name, isSet(textOf(object, name))]),
    ['pose', /^unspecified$/i.test(pose ?? '') ? undefined : pose],
    ...pairs.flatMap(([name, value]) => (name && value ? [[name, typed(value)]] : [])),
  ])
}

function addObject(entry: Entry, object: Element, firstPixel: number): void {
  if (isSet(textOf(object, 'deleted'))) return
  const name = nameOf(textOf(object, 'name'), "the object's name")
  const shape = shapeOf(object, entry)
  if (!shape) return
  const placed = moveBox(shape, shifting(-firstPixel, -firstPixel))
  entry.boxes.push({class: name, ...placed, attributes: statedAttributes(object), at: object.line})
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
    attempt(entry, object.line, () => addObject(entry, object, firstPixel))
  return entry
}

function objectXml(box: Box): string {
  const [left, top, right, bottom] = box.xyxy
  const {pose = 'Unspecified', ...attributes} = Object.fromEntries(attributesOf(box))
  const others = Object.entries(attributes)
    .filter(([name, value]) => !(value === true && (name === 'truncated' || name === 'occluded')))
    .map(([name, value]) => xml`<attribute><name>${name}</name><value>${attributeText(value)}</value></attribute>`)
  const extras = [
    ...(attributes.occluded === true ? ['\n    <occluded>1</occluded>'] : []),
    ...(others.length > 0 ? [xml`\n    <attributes>${others}</attributes>`] : []),
  ]
  return xml`
  <object>
    <name>${box.class}</name>
    <pose>${attributeText(pose)}</pose>
    <truncated>${attributes.truncated === true ? 1 : 0}</truncated>
    <difficult>${box.ignore ? 1 : 0}</difficult>
    <bndbox><xmin>${left}</xmin><ymin>${top}</ymin><xmax>${right}</xmax><ymax>${bottom}</ymax></bndbox>${extras}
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
  fields: () => ['ignore', 'attributes'],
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
