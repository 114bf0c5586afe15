// CVAT for images 1.1: one XML file for a task, in pixels.
import {posix} from 'node:path'
import type {Box, ImageEntry} from '../../../base/documents/manifest.js'
import {InputError} from '../../../base/errors.js'
import type {Xyxy} from '../../../base/geometry/box.js'
import {attempt, createEntry, type Entry, SyntaxFault} from '../annotations.js'
import {splitNamed} from '../naming.js'
import {boxAround, boxAroundEllipse, boxAroundTurned} from '../read/outline.js'
import {isSet, nameOf, numberOf, statedSize} from '../read/values.js'
import {childOf, type Element, forEachTopElement, textOf, xml} from '../xml.js'
import type {Writer} from './format.js'

const IGNORE_ATTRIBUTE = /^(ignore|difficult|(is_?)?crowd)$/i

function outlineOf({name, attributes}: Element): Xyxy | undefined {
  const numbers = (...keys: string[]) => keys.map((key) => numberOf(attributes[key], key))
  const degrees = numberOf(attributes.rotation ?? 0, 'rotation')
  if (name === 'box') {
    const box = boxAround(numbers('xtl', 'ytl', 'xbr', 'ybr'))
    return degrees ? boxAroundTurned(box, degrees, [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2]) : box
  }
  if (name === 'polygon') return boxAround((attributes.points ?? '').split(/[,;]/).filter((part) => part.trim()))
  if (name === 'ellipse') {
    const [x, y, radiusX, radiusY] = numbers('cx', 'cy', 'rx', 'ry')
    return boxAroundEllipse(x, y, radiusX, radiusY, degrees)
  }
  if (name !== 'mask') return undefined
  const [left, top, width, height] = numbers('left', 'top', 'width', 'height')
  return [left, top, left + width, top + height]
}

function entryOf(file: string, {attributes, children, line}: Element): Entry {
  const entry = createEntry({
    file,
    at: line,
    size: statedSize(attributes.width, attributes.height),
    split: splitNamed(attributes.subset ?? ''),
  })
  attempt(entry, line, () => {
    entry.reference = nameOf(attributes.name, "the image's name")
  })
  for (const shape of children) {
    attempt(entry, shape.line, () => {
      const xyxy = outlineOf(shape)
      if (!xyxy) return entry.boxless.push(shape.name)
      const ignore = shape.children.some(
        (part) => IGNORE_ATTRIBUTE.test(part.attributes.name ?? '') && isSet(part.text),
      )
      return entry.shapes.push({class: nameOf(shape.attributes.label, 'label'), xyxy, ignore, at: shape.line})
    })
  }
  return entry
}

/** The labels that a box can have. */
function classesOf(owner: Element | undefined): string[] | undefined {
  return childOf(owner, 'labels')
    ?.children.filter((label) => !/^(tag|points|polyline|skeleton|cuboid)$/.test(textOf(label, 'type') ?? ''))
    .map((label) => nameOf(textOf(label, 'name'), "a label's name"))
}

export function readCvat(file: string, text: string): Entry[] {
  const entries: Entry[] = []
  let owner: Element | undefined
  forEachTopElement(text, (element) => {
    if (element.name === 'meta') owner = element.children.find((child) => childOf(child, 'labels'))
    if (element.name === 'image') entries.push(entryOf(file, element))
    if (element.name === 'track')
      throw new SyntaxFault('tracks in a video cannot be read: export the task as "CVAT for images"', element.line)
  })
  if (entries.length === 0) throw new InputError('the file lists no images')
  const classes = classesOf(owner)
  const split = splitNamed(textOf(owner, 'subset') ?? '')
  return entries.map((entry) => ({
    ...entry,
    classes: classes?.length ? classes : undefined,
    split: entry.split ?? split,
  }))
}

function labelXml(name: string, hasIgnore: boolean): string {
  const checkbox =
    '<attribute><name>ignore</name><mutable>False</mutable><input_type>checkbox</input_type><default_value>false</default_value><values>false</values></attribute>'
  return xml`
        <label><name>${name}</name><type>rectangle</type><attributes>${hasIgnore ? [checkbox] : []}</attributes></label>`
}

function boxXml({class: name, xyxy: [left, top, right, bottom], ignore, score}: Box): string {
  const attributes = ignore ? ['<attribute name="ignore">true</attribute>'] : []
  return xml`
    <box label="${name}" source="${score === undefined ? 'manual' : 'auto'}" occluded="0" xtl="${left}" ytl="${top}" xbr="${right}" ybr="${bottom}" z_order="0">${attributes}</box>`
}

function imageXml({path, width, height, split, boxes = []}: ImageEntry, id: number): string {
  return xml`
  <image id="${id}" name="${posix.basename(path)}" subset="${split ?? 'default'}" width="${width}" height="${height}">${boxes.map(boxXml)}
  </image>`
}

export const cvatWriter: Writer = {
  keepsIgnore: true,
  // CVAT's own download has no split in its names, so the folders keep it while the boxes are corrected.
  folderFor: (image) => posix.join('images', image.split ?? ''),
  *files({classes, images}) {
    const hasIgnore = images.some((image) => image.boxes?.some((box) => box.ignore))
    yield [
      'annotations.xml',
      xml`<?xml version="1.0" encoding="utf-8"?>
<annotations>
  <version>1.1</version>
  <meta>
    <task>
      <size>${images.length}</size>
      <mode>annotation</mode>
      <labels>${classes.map((name) => labelXml(name, hasIgnore))}
      </labels>
    </task>
  </meta>${images.map(imageXml)}
</annotations>
`,
    ]
    // The text for CVAT's raw label editor, as a task needs its labels before it takes annotations.
    const attributes = hasIgnore ? [{name: 'ignore', input_type: 'checkbox', mutable: false, values: ['false']}] : []
    yield ['labels.json', `${JSON.stringify(classes.map((name) => ({name, type: 'rectangle', attributes})))}\n`]
  },
}
