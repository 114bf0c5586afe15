// From the marks that a tool stores to one box for each fruit, with its parts, points and attributes.
import {InputError} from '../../../base/errors.js'
import {area, centreOf, intersectionArea, iou} from '../../../base/geometry/box.js'
import {boundsOf} from '../../../base/geometry/move.js'
import {grouped} from '../../../base/grouped.js'
import {attempt, type Entry, type StatedBox, type StatedPoints} from '../annotations.js'
import {folded} from '../naming.js'
import {turned} from './shapes.js'
import {isSet, numberOf} from './values.js'

const IGNORE = /^(ignore|difficult|(is_?)?crowd|isgroupof)$/i
/** Tools write these for every box, so they are kept only where they are set. */
const SWITCH = /^(occluded|truncated)$/i
const MAX_DEPTH = 16

function isShallow(value: unknown, depth = MAX_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return true
  return depth > 0 && Object.values(value).every((part) => isShallow(part, depth - 1))
}

/** Acts on the attributes that say where a box is or whether it counts, and keeps the rest. */
function interpreted({attributes, ...box}: StatedBox): StatedBox {
  if (!isShallow(attributes)) throw new InputError(`the attributes are nested more than ${MAX_DEPTH} deep`)
  const kept: [string, unknown][] = []
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === undefined || value === null || value === '') continue
    if (IGNORE.test(name)) {
      box.ignore ||= isSet(value)
    } else if (SWITCH.test(name) && /^([01]|true|false)$/i.test(JSON.stringify(value))) {
      if (isSet(value)) kept.push([name.toLowerCase(), true])
    } else if (name === 'rotation') {
      // CVAT gives a box as it was before it was turned, in every format, and a mask as it lies.
      const degrees = numberOf(value, name)
      if (degrees && !box.outline) box.xyxy = turned(box, degrees).xyxy
    } else kept.push([name, value])
  }
  return kept.length > 0 ? {...box, attributes: Object.fromEntries(kept)} : box
}

/** Tools also group the fruit of one truss. No fruit has two rectangles, so such a group is taken apart. */
function fruitsAmong(group: StatedBox[]): StatedBox[][] {
  const isTruss = group.filter(({outline}) => !outline).length > 1
  return isTruss ? group.map((shape) => [{...shape, isPart: true}]) : [group]
}

/** A rectangle among the parts is the fruit's box, and the others are its outline. */
function joinedParts(parts: StatedBox[]): StatedBox {
  if (parts.length === 1) return parts[0]
  const rectangle = parts.find(({outline}) => !outline)
  const attributes = parts.toReversed().flatMap((part) => Object.entries(part.attributes ?? {}))
  return {
    ...parts[0],
    xyxy: rectangle?.xyxy ?? boundsOf(parts.map(({xyxy}) => xyxy)),
    outline: parts.flatMap(({outline}) => outline ?? []),
    ignore: parts.some(({ignore}) => ignore),
    attributes: attributes.length > 0 ? Object.fromEntries(attributes) : undefined,
  }
}

/** A polygon whose bounds overlap a rectangle by more than this is drawn on the same fruit. */
const SAME_FRUIT_IOU = 0.8

/** Moves each polygon that stands alone to the rectangle of its fruit, if there is one. */
function withPolygonsJoined(fruits: StatedBox[][]): StatedBox[][] {
  const bare = fruits.filter((parts) => parts.every(({outline}) => !outline))
  return fruits.filter(([shape, other]) => {
    if (other || !shape.outline) return true
    let [owner, most]: [StatedBox[] | undefined, number] = [undefined, shape.isPart ? 0 : SAME_FRUIT_IOU]
    for (const parts of bare) {
      const [{class: name, xyxy}] = parts
      const holds = name === shape.class && intersectionArea(xyxy, shape.xyxy) > SAME_FRUIT_IOU * area(shape.xyxy)
      const overlap = holds ? iou(xyxy, shape.xyxy) : 0
      if (overlap > most) [owner, most] = [parts, overlap]
    }
    return !owner?.push(shape)
  })
}

/** The boxes around the middle of some points. A point named after a class stands for a fruit of its own. */
function boxesAround({points}: StatedPoints, boxes: StatedBox[]): StatedBox[] {
  const [x, y] = centreOf(boundsOf(Object.values(points)))
  return boxes.filter(
    ({class: name, xyxy: [left, top, right, bottom]}) =>
      left <= x && x <= right && top <= y && y <= bottom && !Object.hasOwn(points, name),
  )
}

/** Points go to the one box of their group, or else to the one box around them. Others are left out. */
function attachPoints(entry: Entry, boxes: StatedBox[]): void {
  const groups = grouped(boxes, ({group}) => group)
  for (const mark of entry.points) {
    const members = mark.group === undefined ? undefined : groups.get(mark.group)
    const [box, rival] = members?.length === 1 ? members : boxesAround(mark, members ?? boxes)
    if (!box || rival || Object.keys(mark.points).some((name) => Object.hasOwn(box.points ?? {}, name))) {
      entry.boxless.push('point')
      continue
    }
    box.points = {...box.points, ...mark.points}
    const occludedPoints = [box.attributes?.occludedPoints ?? [], mark.occluded ?? []].flat()
    if (occludedPoints.length > 0) box.attributes = {...box.attributes, occludedPoints}
  }
}

/** One box for each fruit. Faults are added to the entry. */
export function instancesOf(entry: Entry): StatedBox[] {
  const parts: StatedBox[] = []
  for (const box of entry.boxes) attempt(entry, box.at, () => parts.push(box.attributes ? interpreted(box) : box))
  const keyOf = (box: StatedBox) => (box.group === undefined ? box : `${box.group} ${folded(box.class)}`)
  const mayJoin = parts.some(({group, outline}) => group !== undefined || outline)
  const boxes = mayJoin
    ? withPolygonsJoined([...grouped(parts, keyOf).values()].flatMap(fruitsAmong)).map(joinedParts)
    : parts
  if (entry.points.length > 0) attachPoints(entry, boxes)
  return boxes
}
