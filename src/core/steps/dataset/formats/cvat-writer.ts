// Writing CVAT for images 1.1. A fruit's box, polygons and points are shapes of one group.
import {posix} from 'node:path'
import {allBoxes, type Box, type ImageEntry} from '../../../base/documents/manifest.js'
import {boundsOf} from '../../../base/geometry/move.js'
import {xml} from '../xml.js'
import {attributesOf, attributeText, type Writer} from './format.js'
import {isOccluded, pointNames} from './keypoints.js'

/** `occluded` is a property of every shape, and not an attribute that a label declares. */
function declaredAttributes(box: Box): [string, unknown][] {
  const own = attributesOf(box).filter(([name]) => name !== 'occluded')
  return box.ignore ? [['ignore', true], ...own] : own
}

/** As CVAT's raw label editor takes them. */
function labelsOf(classes: string[], boxes: Box[]) {
  const isCheckbox = new Map<string, boolean>()
  for (const [name, value] of boxes.flatMap(declaredAttributes))
    isCheckbox.set(name, typeof value === 'boolean' && (isCheckbox.get(name) ?? true))
  const attributes = [...isCheckbox].map(([name, checkbox]) => ({
    name,
    input_type: checkbox ? 'checkbox' : 'text',
    mutable: false,
    values: [checkbox ? 'false' : ''],
  }))
  const names = pointNames(boxes)
  const type = boxes.some(({outline}) => outline) || names.length > 0 ? 'any' : 'rectangle'
  return [
    ...classes.map((name) => ({name, type, attributes})),
    ...names.filter((name) => !classes.includes(name)).map((name) => ({name, type: 'points', attributes: []})),
  ]
}

function labelXml({name, type, attributes}: ReturnType<typeof labelsOf>[number]): string {
  const declared = attributes.map(
    ({name, input_type, values: [value]}) =>
      xml`<attribute><name>${name}</name><mutable>False</mutable><input_type>${input_type}</input_type><default_value>${value}</default_value><values>${value}</values></attribute>`,
  )
  return xml`
        <label><name>${name}</name><type>${type}</type><attributes>${declared}</attributes></label>`
}

function shapesXml(box: Box, index: number): string {
  const {xyxy, outline = [], points = {}, score} = box
  // Where the outline gives the box, a person has one shape to correct, and not two.
  const needsBox = boundsOf(outline).some((side, at) => Math.abs(side - xyxy[at]) > 0.01)
  const isGroup = Number(needsBox) + outline.length + Object.keys(points).length > 1
  const shape = (tag: string, label: string, occluded: boolean, place: string, attributes: string[] = []) => xml`
    <${tag} label="${label}" source="${score === undefined ? 'manual' : 'auto'}" occluded="${Number(occluded)}" ${[place]} z_order="0"${isGroup ? [` group_id="${index + 1}"`] : []}>${attributes}</${tag}>`
  const attributes = declaredAttributes(box).map(
    ([name, value]) => xml`<attribute name="${name}">${attributeText(value)}</attribute>`,
  )
  const part = (tag: string, place: string) =>
    shape(tag, box.class, Boolean(box.attributes?.occluded), place, attributes)
  const listed = (ring: number[]) =>
    `points="${ring.map((value, at) => (at ? `${at % 2 ? ',' : ';'}${value}` : value)).join('')}"`
  return [
    needsBox ? part('box', `xtl="${xyxy[0]}" ytl="${xyxy[1]}" xbr="${xyxy[2]}" ybr="${xyxy[3]}"`) : '',
    ...outline.map((ring) => part('polygon', listed(ring))),
    ...Object.entries(points).map(([name, point]) => shape('points', name, isOccluded(box, name), listed(point))),
  ].join('')
}

/** CVAT finds a photo by its path in the uploaded archive, which is that of `images`. */
function imageXml({path, width, height, boxes = []}: ImageEntry, id: number): string {
  return xml`
  <image id="${id}" name="${posix.relative('images', path)}" width="${width}" height="${height}">${boxes.map(shapesXml)}
  </image>`
}

/** Photos that are uploaded loose lose their folders. CVAT then goes by the id, and numbers them in this order. */
function inUploadOrder(images: ImageEntry[]): ImageEntry[] {
  const named = images.map((image) => ({image, name: Buffer.from(posix.basename(image.path))}))
  return named.sort((a, b) => Buffer.compare(a.name, b.name)).map(({image}) => image)
}

export const cvatWriter: Writer = {
  fields: () => ['ignore', 'outline', 'points', 'attributes'],
  // A task has no splits, and Datumaro passes over an image that names one, so the folders keep them.
  folderFor: (image) => posix.join('images', image.split ?? ''),
  keepsFolders: true,
  *files({classes, images}) {
    const labels = labelsOf(classes, allBoxes(images))
    yield [
      'annotations.xml',
      xml`<?xml version="1.0" encoding="utf-8"?>
<annotations>
  <version>1.1</version>
  <meta>
    <task>
      <size>${images.length}</size>
      <mode>annotation</mode>
      <labels>${labels.map(labelXml)}
      </labels>
    </task>
  </meta>${inUploadOrder(images).map(imageXml)}
</annotations>
`,
    ]
    // A task needs its labels before it takes annotations.
    yield ['labels.json', `${JSON.stringify(labels)}\n`]
  },
}
