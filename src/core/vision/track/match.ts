// Pairing the places where fruit is expected with the boxes that were found.
import {
  area,
  centreOf,
  clip,
  distanceBetween,
  intersectionArea,
  iou,
  type Point,
  type Size,
  type Xyxy,
} from '../../base/geometry/box.js'
import {moveBox, STILL, type Warp} from './warp.js'

export interface Pair {
  expected: number
  found: number
  likeness: number
}

/** Bounds the search for a shift in a crowded frame. */
const MOST_TRIED = 12

/** From 0 to 1. A fruit that is half hidden, or a little off its place, still has some. */
function likeness(expected: Xyxy, found: Xyxy): number {
  const [smaller, larger] = [Math.min(area(expected), area(found)), Math.max(area(expected), area(found))]
  if (smaller === 0) return 0
  const nearness = 1 - distanceBetween(centreOf(expected), centreOf(found)) / (1.5 * Math.sqrt(larger))
  return Math.max(
    iou(expected, found),
    (0.3 * intersectionArea(expected, found)) / smaller,
    (0.3 * nearness * smaller) / larger,
  )
}

/** Each place and each box at most once, the likest first. `least` gives the likeness that a place needs. */
export function pairUp(expected: Xyxy[], found: Xyxy[], frame: Size, least: (place: number) => number): Pair[] {
  const pairs: Pair[] = []
  for (const [place, whole] of expected.entries()) {
    const visible = clip(whole, frame)
    if (area(visible) === 0) continue
    const reach = visible[2] - visible[0] + visible[3] - visible[1]
    for (let box = 0; box < found.length; box++) {
      if (found[box][0] > visible[2] + reach || found[box][2] < visible[0] - reach) continue
      const pair = {expected: place, found: box, likeness: likeness(visible, found[box])}
      if (pair.likeness >= least(place)) pairs.push(pair)
    }
  }
  const [places, boxes] = [new Set<number>(), new Set<number>()]
  return pairs
    .sort((a, b) => b.likeness - a.likeness)
    .filter(
      (pair) =>
        !places.has(pair.expected) && !boxes.has(pair.found) && places.add(pair.expected) && boxes.add(pair.found),
    )
}

/** Of the motions, the first that lays the fruit that was seen on the found about as well as any. */
export function fittestMotion(motions: Warp[], seen: Xyxy[], found: Xyxy[], frame: Size): Warp | undefined {
  if (motions.length < 2) return motions[0]
  const fits = motions.map((motion) => {
    const pairs = pairUp(
      seen.map((box) => moveBox(motion, box)),
      found,
      frame,
      () => 0.3,
    )
    return pairs.reduce((sum, pair) => sum + pair.likeness, 0)
  })
  return motions[fits.findIndex((fit) => fit >= 0.97 * Math.max(...fits))]
}

/** The shift that lays the pattern of the expected fruit clearly better on the found, for when the picture misleads. */
export function patternShift(expected: Xyxy[], found: Xyxy[], frame: Size): Point | undefined {
  const fitOf = ([dx, dy]: Point) => {
    const shifted = expected.map((box) => moveBox({...STILL, dx, dy}, box))
    return pairUp(shifted, found, frame, () => 0.55).length
  }
  const unshifted = fitOf([0, 0])
  const most = Math.min(expected.length, found.length)
  if (2 * unshifted >= most) return undefined
  // Any one fruit can be laid on any other, and among many, a few more by chance.
  let best: {shift?: Point; fit: number} = {fit: Math.max(unshifted + 1, most / 3)}
  for (const [x, y] of found.slice(0, MOST_TRIED / 3).map(centreOf)) {
    const distance = (point: Point) => distanceBetween(point, [x, y])
    const nearest = expected.map(centreOf).sort((a, b) => distance(a) - distance(b))
    for (const from of nearest.slice(0, MOST_TRIED)) {
      const shift: Point = [x - from[0], y - from[1]]
      const fit = fitOf(shift)
      if (fit > best.fit) best = {shift, fit}
    }
  }
  return best.shift
}
