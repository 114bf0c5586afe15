// CVAT 1.1, for images or for video: one XML file for a task, in pixels.
import {InputError} from '../../../base/errors.js'
import type {Point} from '../../../base/geometry/box.js'
import {type Located, moveBox, shifting} from '../../../base/geometry/move.js'
import {attempt, createEntry, type Entry, type StatedPoints, SyntaxFault} from '../annotations.js'
import {splitNamed} from '../naming.js'
import {runLengthMask} from '../read/masks.js'
import {ellipse, polygon, rectangle, ringOf, turned} from '../read/shapes.js'
import {fieldsOf, groupOf, isSet, nameOf, numberOf, statedSize, typed} from '../read/values.js'
import {childOf, type Element, forEachTopElement, textOf} from '../xml.js'
import {unnamedPoint} from './keypoints.js'

/** Over five hours of video. Each frame is an entry, whether or not the file has a shape on it. */
const MAX_FRAMES = 500_000
const MAX_INTERPOLATED = 1_000_000
const CORNERS = ['xtl', 'ytl', 'xbr', 'ybr']

const listIn = (text = '') => text.split(/[,;]/).filter((part) => part.trim())

function shapeOf({name, attributes}: Element): Located | undefined {
  const number = (key: string) => numberOf(attributes[key], key)
  const degrees = numberOf(attributes.rotation ?? 0, 'rotation')
  if (name === 'box') {
    const box = rectangle(CORNERS.map(number))
    return degrees ? turned(box, degrees) : box
  }
  if (name === 'polygon') return polygon(listIn(attributes.points))
  if (name === 'ellipse') return ellipse(number('cx'), number('cy'), number('rx'), number('ry'), degrees)
  if (name !== 'mask') return undefined
  const [left, top, width, height] = ['left', 'top', 'width', 'height'].map(number)
  const mask = attributes.rle ? runLengthMask(listIn(attributes.rle), width, height) : rectangle([0, 0, width, height])
  return moveBox(mask, shifting(left, top))
}

/** A skeleton's points each have a name. Several in one shape are numbered. */
function pointsOf(shape: Element): Omit<StatedPoints, 'group'> {
  const parts = shape.name === 'skeleton' ? shape.children.filter(({name}) => name === 'points') : [shape]
  const points: [string, Point][] = []
  const occluded: string[] = []
  for (const {attributes} of parts.filter((part) => !isSet(part.attributes.outside))) {
    const values = ringOf(listIn(attributes.points))
    for (let at = 0; at < values.length; at += 2) {
      const name = values.length === 2 ? nameOf(attributes.label, 'label') : unnamedPoint(at / 2)
      points.push([name, [values[at], values[at + 1]]])
      if (isSet(attributes.occluded)) occluded.push(name)
    }
  }
  return {points: Object.fromEntries(points), occluded}
}

function addShape(entry: Entry, shape: Element, id?: number): void {
  const {label, occluded, source, group_id} = shape.attributes
  const group = group_id === '0' ? undefined : groupOf(group_id)
  if (shape.name === 'points' || shape.name === 'skeleton') return void entry.points.push({...pointsOf(shape), group})
  const located = shapeOf(shape)
  if (!located) return void entry.boxless.push(shape.name)
  const stated = shape.children.flatMap(({attributes: {name}, text}) => (name ? [[name, typed(text.trim())]] : []))
  const attributes = Object.fromEntries([['occluded', isSet(occluded)], ...stated])
  // An imported shape's source is `file`, which says nothing of who drew it.
  if (source === 'manual' || source === 'semi-auto') entry.drawnBy = 'person'
  else if (entry.boxes.length === 0 && source === 'auto') entry.drawnBy = 'model'
  else if (entry.drawnBy === 'model' && source !== 'auto') entry.drawnBy = undefined
  entry.boxes.push({class: nameOf(label, 'label'), ...located, attributes, id, group, at: shape.line})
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
  for (const shape of children) attempt(entry, shape.line, () => addShape(entry, shape))
  return entry
}

/** A box at a share of its way from one key frame to the next. */
function between(from: Element, to: Element, share: number): Element {
  if (from.name !== 'box') throw new InputError(`the track's ${from.name} skips frames`)
  const corners = CORNERS.map((key) => {
    const [start, end] = [from, to].map(({attributes}) => numberOf(attributes[key], key))
    return [key, String(start + share * (end - start))]
  })
  return {...from, attributes: {...from.attributes, ...Object.fromEntries(corners)}}
}

/** The frames of a video, under the names that CVAT gives their photos. */
function videoFrames(file: string, meta: Element | undefined) {
  const task = childOf(meta, 'task') ?? childOf(meta, 'job')
  const original = childOf(task, 'original_size') ?? childOf(meta, 'original_size')
  const size = statedSize(textOf(original, 'width'), textOf(original, 'height'))
  const step = Number(/step=([1-9]\d*)/.exec(textOf(task, 'frame_filter') ?? '')?.[1] ?? 1)
  const entries = new Map<string, Entry>()
  let interpolated = 0

  function frameAt(frame: number, subset?: string): Entry {
    const [split, reference] = [splitNamed(subset ?? ''), `frame_${String(frame).padStart(6, '0')}`]
    // Only a project has several videos, and they are told apart by their subsets.
    const key = task ? reference : `${split} ${reference}`
    const entry = entries.get(key) ?? createEntry({file, reference, size, split, isFrame: true})
    if (entries.set(key, entry).size > MAX_FRAMES)
      throw new InputError(`the video is over the limit of ${MAX_FRAMES} frames`)
    return entry
  }

  function addTrack({attributes: track, children}: Element): void {
    const id = Number.isInteger(Number(track.id)) ? Number(track.id) : undefined
    const frames = children.map(({attributes}) => numberOf(attributes.frame, 'frame'))
    for (const [index, shape] of children.entries()) {
      if (isSet(shape.attributes.outside)) continue
      const [start, end = start + 1] = [frames[index], frames[index + 1]]
      for (let frame = start; frame === start || frame < end; frame += step) {
        if (frame > start && ++interpolated > MAX_INTERPOLATED)
          throw new InputError(`the tracks are over the limit of ${MAX_INTERPOLATED} boxes between key frames`)
        const entry = frameAt(frame, track.subset)
        attempt(entry, shape.line, () => {
          const own = frame === start ? shape : between(shape, children[index + 1], (frame - start) / (end - start))
          addShape(entry, {...own, attributes: {...track, ...own.attributes}}, id)
        })
      }
    }
  }

  const [first, count] = [Number(textOf(task, 'start_frame') ?? 0), Number(textOf(task, 'size') ?? 0)]
  for (let index = 0; index < Math.min(count, MAX_FRAMES + 1); index++) frameAt(first + index * step)
  return {entries, addTrack}
}

/** The labels that a box can have. */
function classesOf(owner: Element | undefined): string[] | undefined {
  return childOf(owner, 'labels')
    ?.children.filter((label) => !/^(tag|points|polyline|skeleton|cuboid)$/.test(textOf(label, 'type') ?? ''))
    .map((label) => nameOf(textOf(label, 'name'), "a label's name"))
}

/** The text of CVAT's raw label editor, which our export has beside the annotations. */
export function isCvatLabelList(json: unknown): boolean {
  return (
    Array.isArray(json) &&
    json.length > 0 &&
    json.every((label) => Object.keys(fieldsOf(label)).join() === 'name,type,attributes')
  )
}

export function readCvat(file: string, text: string): Entry[] {
  const images: Entry[] = []
  let meta: Element | undefined
  let video: ReturnType<typeof videoFrames> | undefined
  forEachTopElement(text, (element) => {
    if (element.name === 'meta') meta = element
    if (element.name === 'image') images.push(entryOf(file, element))
    if (element.name !== 'track') return
    try {
      video ??= videoFrames(file, meta)
      video.addTrack(element)
    } catch (error) {
      throw error instanceof InputError ? new SyntaxFault(error.message, element.line) : error
    }
  })
  const entries = [...images, ...(video?.entries.values() ?? [])]
  if (entries.length === 0) throw new InputError('the file lists no images')
  const owner = meta?.children.find((child) => childOf(child, 'labels'))
  const classes = classesOf(owner)
  const split = splitNamed(textOf(owner, 'subset') ?? '')
  return entries.map((entry) => ({
    ...entry,
    classes: classes?.length ? classes : undefined,
    split: entry.split ?? split,
  }))
}
