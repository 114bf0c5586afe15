// How a box looks. Lines and tags keep their size on the screen at any zoom.
import Konva from 'konva'
import type {Box} from '../../core/base/documents/manifest.js'
import type {Point, Xyxy} from '../../core/base/geometry/box.js'
import {classes, colourOf} from './state.js'
import {scale} from './viewport.js'

export function rectOf([left, top, right, bottom]: Xyxy) {
  return {x: left, y: top, width: right - left, height: bottom - top}
}

export const pinnedAt = ([x, y]: Point) => ({x, y, scaleX: 1 / scale(), scaleY: 1 / scale()})

/** On a dark edge, so that it shows on any photo. */
function frame(xyxy: Xyxy, style: Konva.RectConfig): Konva.Rect[] {
  const rect = {...rectOf(xyxy), strokeScaleEnabled: false}
  return [
    new Konva.Rect({...rect, stroke: '#000a', strokeWidth: 4}),
    new Konva.Rect({...rect, strokeWidth: 2, ...style}),
  ]
}

/** It stands above the point. */
function tag(point: Point, text: string, fill: string): Konva.Label {
  const words = new Konva.Text({text, fontSize: 13, fontStyle: 'bold', fontFamily: 'system-ui, sans-serif', padding: 2})
  const label = new Konva.Label({...pinnedAt(point), offsetX: 1, offsetY: words.height() + 1})
  return label.add(new Konva.Tag({fill, cornerRadius: 2}), words)
}

export function boxShape(box: Box, {isGuess = false, isSelected = false, isCrowded = false} = {}): Konva.Group {
  const {xyxy, outline = [], points = {}} = box
  const stroke = box.ignore ? '#bbbbbb' : colourOf(box.class)
  const group = new Konva.Group()
  for (const ring of outline)
    group.add(new Konva.Line({points: ring, closed: true, stroke, strokeWidth: 1.5, strokeScaleEnabled: false}))
  group.add(...frame(xyxy, {stroke, dash: isGuess ? [6, 4] : [], fill: isSelected ? `${stroke}30` : undefined}))
  for (const [name, point] of Object.entries(points)) {
    group.add(
      new Konva.Circle({
        ...pinnedAt(point),
        radius: isSelected ? 6 : 3.5,
        fill: stroke,
        stroke: '#000',
        strokeWidth: 1,
      }),
    )
    if (isSelected) group.add(tag([point[0] + 8 / scale(), point[1]], name, stroke))
  }
  // Where a name would hide the neighbours, the class's number stands for it.
  const name = box.ignore ? `${box.class} (ignored)` : box.class
  const fits = isSelected || (isCrowded ? 20 : 6.5) * name.length <= (xyxy[2] - xyxy[0]) * scale()
  return group.add(tag([xyxy[0], xyxy[1]], fits ? name : String(classes().indexOf(box.class) + 1), stroke))
}

/** A ring about the place that a question is about. */
export function doubtShape([left, top, right, bottom]: Xyxy): Konva.Group {
  const radius = (Math.hypot(right - left, bottom - top) * scale()) / 2 + 12
  const group = new Konva.Group(pinnedAt([(left + right) / 2, (top + bottom) / 2]))
  return group.add(
    new Konva.Circle({radius, stroke: '#000', strokeWidth: 7}),
    new Konva.Circle({radius, stroke: '#fff', strokeWidth: 4}),
    new Konva.Circle({y: radius, radius: 13, fill: '#fff', stroke: '#000', strokeWidth: 1.5}),
    new Konva.Text({x: -13, y: radius - 9, width: 26, align: 'center', text: '?', fontSize: 20, fontStyle: 'bold'}),
  )
}
