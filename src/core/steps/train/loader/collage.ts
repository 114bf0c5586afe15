// Our augmentation. A mosaic of wide photos is nearly half grey padding; here nearly every pixel is photo, and most tiles
// hold a fruit. Each tile has its own scale and light, and colours change too little to turn ripe into unripe.
import {area, clamp, intersectionArea, type Xyxy} from '../../../base/geometry/box.js'
import type {Random} from '../../../base/random.js'
import {scaledToLongSide} from '../../../media/image/photo.js'
import {randomColouring} from './colouring.js'
import type {TrainingPhoto} from './photos.js'
import {type Augmentation, coveredBy, onCanvas, type Placement, type Scene} from './placement.js'

const COLOURS = {hue: 0.015, saturation: 0.4, value: 0.4, whiteBalance: 0.08}
const SCALES = [0.45, 1.5]
const AIM_AT_FRUIT = 0.6
/** How often an image is one fruit from close by, which few sets of photos have, and how far a photo is enlarged for it. */
const CLOSE_UP = {chance: 0.05, canvasShare: [0.45, 1], maxScale: 7}
/** How often the canvas is one tile. Small tiles seldom hold a large fruit whole. */
const UNCUT = 0.35
const UPSIDE_DOWN = 0.15
/** How often a tile without fruit takes any hue at all. Red leaves teach that not all that is red is ripe. */
const FALSE_COLOUR = 0.5

/** Two strips, side by side or one above the other, each cut in two at its own place or left whole. */
function tiles(canvas: number, random: Random): Xyxy[] {
  const cut = () => Math.round(canvas * random.uniform(0.3, 0.7))
  const middle = cut()
  const strips: Xyxy[] = [
    [0, 0, canvas, middle],
    [0, middle, canvas, canvas],
  ]
  const pieces = strips.flatMap((strip) => {
    const at = cut()
    return (random.chance(0.7) ? [strip.with(2, at), strip.with(0, at)] : [strip]) as Xyxy[]
  })
  return random.chance(0.5) ? pieces : pieces.map(([left, top, right, bottom]) => [top, left, bottom, right])
}

/** Where a photo of this length starts. It covers the tile if it can, with the share `aim` of itself in view. */
function offsetIn(start: number, end: number, length: number, random: Random, aim?: number): number {
  if (length <= end - start) return start
  if (aim === undefined) return random.uniform(end - length, start)
  return clamp(start + (end - start) * random.uniform(0.15, 0.85) - aim * length, end - length, start)
}

/** How a photo is shown: its long side in pixels, and the fruit to have in view. */
interface View {
  longSide: number
  fruit?: Xyxy
}

function usualView({size, random}: Scene, {labels}: TrainingPhoto): View {
  return {
    longSide: size * Math.exp(random.uniform(...SCALES.map(Math.log))),
    fruit: random.chance(AIM_AT_FRUIT) ? labels[random.index(labels.length)]?.xyxy : undefined,
  }
}

function closeView({size, canvas, random}: Scene, {labels, width, height}: TrainingPhoto): View {
  const fruit = labels.reduce((largest, label) => (area(label.xyxy) > area(largest.xyxy) ? label : largest)).xyxy
  const share = Math.max((fruit[2] - fruit[0]) * width, (fruit[3] - fruit[1]) * height) / Math.max(width, height)
  const longSide = (canvas * random.uniform(...CLOSE_UP.canvasShare)) / share
  return {longSide: Math.min(longSide, CLOSE_UP.maxScale * size), fruit}
}

function placeIn(scene: Scene, photo: number, region: Xyxy, chooseView = usualView): Placement {
  const {photos, random} = scene
  const {labels, unlabelled} = photos[photo]
  const {longSide, fruit} = chooseView(scene, photos[photo])
  const stretch = Math.exp(random.uniform(-0.1, 0.1))
  const {width, height} = scaledToLongSide(photos[photo], longSide)

  const [across, down] = [width * stretch, height / stretch].map((length, axis) => {
    const isFlipped = random.chance(axis === 0 ? 0.5 : UPSIDE_DOWN)
    const centre = fruit && (fruit[axis] + fruit[axis + 2]) / 2
    const offset = offsetIn(region[axis], region[axis + 2], length, random, centre && isFlipped ? 1 - centre : centre)
    return isFlipped ? [offset + length, offset] : [offset, offset + length]
  })
  const frame: Xyxy = [across[0], down[0], across[1], down[1]]
  const isEmpty =
    unlabelled.length === 0 && labels.every(({xyxy}) => intersectionArea(onCanvas(frame, xyxy), region) === 0)
  const colours = isEmpty && random.chance(FALSE_COLOUR) ? {...COLOURS, hue: 0.5} : COLOURS
  return {photo, region, frame, colouring: randomColouring(random, colours)}
}

/** What a photo leaves bare of its tile, to its right and below it. */
function remainders(placement: Placement): Xyxy[] {
  const [left, top, right, bottom] = placement.region
  const [, , coveredRight, coveredBottom] = coveredBy(placement)
  return [
    [coveredRight, top, right, coveredBottom],
    [left, coveredBottom, right, bottom],
  ]
}

export const collage: Augmentation = {
  cachedScales: [0.72, 1.3],
  minVisible: 0.3,
  place(scene, first) {
    const {photos, canvas, random} = scene
    const whole: Xyxy = [0, 0, canvas, canvas]
    if (photos[first].labels.length > 0 && random.chance(CLOSE_UP.chance))
      return [placeIn(scene, first, whole, closeView)]
    const regions = random.chance(UNCUT) ? [whole] : random.shuffled(tiles(canvas, random))
    const placements: Placement[] = []
    for (const region of regions) {
      const placement = placeIn(scene, placements.length === 0 ? first : random.index(photos.length), region)
      placements.push(placement)
      // Thin strips stay grey, like the padding that detection adds.
      regions.push(
        ...remainders(placement).filter(
          ([left, top, right, bottom]) => Math.min(right - left, bottom - top) > canvas / 8,
        ),
      )
    }
    return placements
  },
}
