// Boxes, outlines, points and labels as an SVG to lay over a photo.
import stringWidth from 'string-width'
import {classColour} from '../../base/class-colours.js'
import type {Box} from '../../base/documents/manifest.js'
import {clamp, fromCentre, intersectionArea, type Size, type Xyxy} from '../../base/geometry/box.js'

/** Of a column of monospaced text, in font sizes. */
const COLUMN_WIDTH = 0.61
const LONGEST_NAME = 40

/** XML has no way to write most control characters. */
export function escaped(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' ').replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`)
}

function labelOf(box: Box): string {
  const letters = [...box.class]
  const name = letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME).join('')}…` : box.class
  const place = box.xyz && `${box.xyz[2].toFixed(2)}m`
  return [box.id === undefined ? '' : `#${box.id}`, name, box.score?.toFixed(2), place].filter(Boolean).join(' ')
}

/** The place at a corner of its box where a label hides least: other labels above all, then fruit. */
function placeLabel([left, top, right, bottom]: Xyxy, label: Size, photo: Size, taken: Xyxy[], fruit: Xyxy[]): Xyxy {
  const places = [top - label.height, bottom, top].flatMap((y) =>
    [left, right - label.width].map((x): Xyxy => {
      const [across, down] = [photo.width - label.width, photo.height - label.height].map((room) => Math.max(0, room))
      const corner = [clamp(x, 0, across), clamp(y, 0, down)]
      return [corner[0], corner[1], corner[0] + label.width, corner[1] + label.height]
    }),
  )
  const hidden = (place: Xyxy, boxes: Xyxy[]) => boxes.reduce((sum, box) => sum + intersectionArea(place, box), 0)
  const costs = places.map((place) => 10 * hidden(place, taken) + hidden(place, fruit))
  return places[costs.indexOf(Math.min(...costs))]
}

function rectangle([left, top, right, bottom]: Xyxy, style: string): string {
  return `<rect x="${left}" y="${top}" width="${right - left}" height="${bottom - top}" ${style}/>`
}

/** A shape in a colour, on a black edge that shows against any photo. */
function edged(shape: (style: string) => string, colour: string, stroke: number): string {
  return shape(`stroke="#000" stroke-width="${2 * stroke}"`) + shape(`stroke="${colour}" stroke-width="${stroke}"`)
}

/** The cut point is a cross, and any other a dot. The first dot of a fruit, the bundled model's tip, is hollow. */
function pointMarks({points = {}}: Box, colour: string, stroke: number): string[] {
  const size = 2.5 * stroke
  return Object.entries(points).map(([name, [x, y]], index) => {
    const cross = `M${x - size} ${y - size}l${2 * size} ${2 * size}m0 ${-2 * size}l${-2 * size} ${2 * size}`
    if (name === 'cut') return edged((style) => `<path d="${cross}" stroke-linecap="round" ${style}/>`, colour, stroke)
    const [fill, edge] = index === 0 ? ['#000', colour] : [colour, '#000']
    return `<circle cx="${x}" cy="${y}" r="${0.7 * size}" fill="${fill}" stroke="${edge}" stroke-width="${stroke / 2}"/>`
  })
}

/** A box with an outline is drawn thin, so that the outline stands out. */
function shapesOf(box: Box, colour: string, stroke: number): string {
  const dashes = box.ignore ? `stroke-dasharray="${3 * stroke}"` : ''
  const rings = box.outline ?? []
  return [
    edged((style) => rectangle(box.xyxy, `${style} ${dashes}`), colour, rings.length > 0 ? stroke / 3 : stroke),
    ...rings.map((ring) =>
      edged((style) => `<polygon points="${ring.join(' ')}" ${style} ${dashes}/>`, colour, 0.75 * stroke),
    ),
  ].join('')
}

/** Past this many, labels would hide the photo, so the later boxes are drawn without. */
export const MOST_LABELS = 300

/** A class's place in `classes` gives its colour. */
export function overlaySvg(boxes: Box[], classes: string[], photo: Size): string {
  const fontSize = Math.max(11, Math.round(Math.max(photo.width, photo.height) / 64))
  const stroke = Math.max(2, Math.round(fontSize / 8))
  const colourOf = (box: Box) => classColour(box.class, classes)
  const shapes = boxes.map((box) => shapesOf(box, colourOf(box), stroke))
  const marks = boxes.flatMap((box) => pointMarks(box, colourOf(box), stroke))
  const labelled = boxes.slice(0, MOST_LABELS)
  const fruit = labelled.map((box) => box.xyxy)
  // Labels keep clear of the points, as they do of each other.
  const taken = labelled.flatMap(({points = {}}) =>
    Object.values(points).map(([x, y]) => fromCentre(x, y, fontSize, fontSize)),
  )
  const labels = labelled.map((box) => {
    const text = labelOf(box)
    const size = {width: (stringWidth(text) * COLUMN_WIDTH + 0.5) * fontSize, height: 1.3 * fontSize}
    const place = placeLabel(box.xyxy, size, photo, taken, fruit)
    taken.push(place)
    const at = `x="${place[0] + fontSize / 4}" y="${place[1] + fontSize}"`
    return `${rectangle(place, `fill="${colourOf(box)}" stroke="#000"`)}<text ${at}>${escaped(text)}</text>`
  })
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${photo.width}" height="${photo.height}">
    <g fill="none" stroke-linejoin="round">${shapes.toReversed().join('')}</g>
    <g font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-weight="bold" font-size="${fontSize}">
    ${labels.toReversed().join('')}</g><g>${marks.join('')}</g></svg>`
}
