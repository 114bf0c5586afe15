// The labels of a rendering, read from which mesh each pixel shows.
import type {Box} from '../../base/documents/manifest.js'
import {area, type Point, rounded, type Size, type Xyxy} from '../../base/geometry/box.js'
import {traceMask} from '../../base/geometry/mask.js'
import {boundsOf, moveBox, shifting} from '../../base/geometry/move.js'
import {blurAt} from './engine/lens.js'
import {project} from './engine/raster.js'
import {inPose, type Vector} from './engine/vector.js'
import {POINT_NAMES} from './garden/garden.js'
import type {Scene} from './render.js'

export const RENDERED_CLASSES = ['ripe', 'unripe']
/** The red share of the skin from which a fruit is ripe. */
export const RIPE_FROM = 0.7
/** People rarely label a fruit that shows less than this share, or fewer pixels across. Such a box is `ignore`. */
export const MIN_VISIBLE = 0.2
const MIN_SIDE = 8
/** A part of an outline this much smaller than the largest is a glimpse between sepals, and would only stretch the box. */
const SPECK = 0.04

interface Pass {
  /** The mesh at each pixel. Skins have the first numbers, and each fruit's greens the next. */
  seen: Int32Array
  /** The same with only the skins drawn. */
  skins: Int32Array
  /** The area of each skin in pixels, with nothing before it. */
  silhouettes: number[]
}

const roundTo = (value: number, digits: number) => Math.round(value * 10 ** digits) / 10 ** digits

export function labelFruit({garden: {fruit}, camera, lens}: Scene, {seen, skins, silhouettes}: Pass): Box[] {
  const owners = [...fruit.keys(), ...fruit.flatMap(({greens}, number) => greens.map(() => number))]
  const shown = new Int32Array(fruit.length)
  const bounds = fruit.map((): Xyxy => [camera.width, camera.height, 0, 0])
  for (let at = 0; at < skins.length; at++) {
    const number = skins[at]
    if (number < 0 || seen[at] >= owners.length || owners[seen[at]] !== number) continue
    shown[number]++
    if (seen[at] !== number) continue
    const box = bounds[number]
    const x = at % camera.width
    const y = (at - x) / camera.width
    box[0] = Math.min(box[0], x)
    box[1] = Math.min(box[1], y)
    box[2] = Math.max(box[2], x + 1)
    box[3] = y + 1
  }

  const inCamera = (point: Vector) => inPose(camera.pose, point).map((metres) => roundTo(metres, 4)) as Vector
  const inPicture = (point: Vector) => project(camera, point).map((pixels) => roundTo(pixels, 1)) as Point
  return fruit.flatMap(({centre, points, diameter, ripeness}, number): Box[] => {
    if (area(bounds[number]) === 0) return []
    const {xyxy, outline} = traceSkin(seen, camera, number, bounds[number])
    const visible = Math.min(1, shown[number] / silhouettes[number])
    const xyz = inCamera(centre)
    const isFaint = Math.sqrt(area(xyxy)) < Math.max(MIN_SIDE, 4 * blurAt(lens, 1 / xyz[2]))
    return [
      {
        class: RENDERED_CLASSES[ripeness >= RIPE_FROM ? 0 : 1],
        xyxy: rounded(xyxy),
        ...((visible < MIN_VISIBLE || isFaint) && {ignore: true}),
        id: number + 1,
        ripeness: roundTo(ripeness, 3),
        outline: outline.map((ring) => ring.map((pixels) => roundTo(pixels, 1))),
        points: Object.fromEntries(POINT_NAMES.map((name) => [name, inPicture(points[name])])),
        visible: roundTo(visible, 3),
        xyz,
        cutXyz: inCamera(points.cut),
        diameterMm: roundTo(1000 * diameter, 1),
      },
    ]
  })
}

function traceSkin(seen: Int32Array, picture: Size, number: number, [left, top, right, bottom]: Xyxy) {
  const [width, height] = [right - left, bottom - top]
  const data = new Uint8Array(width * height)
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) data[y * width + x] = seen[(top + y) * picture.width + left + x] === number ? 1 : 0
  }
  const rings = traceMask({data, width, height}, {tolerance: 0.7})
  const sizes = rings.map((ring) => area(boundsOf([ring])))
  const outline = rings.filter((_, index) => sizes[index] >= SPECK * Math.max(...sizes))
  return moveBox({xyxy: boundsOf(outline), outline}, shifting(left, top))
}
